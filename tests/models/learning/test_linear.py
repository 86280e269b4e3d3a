import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from situs.models.learning.features import Features, combine, hashes
from situs.models.learning.linear import KeyIndex, Linear
from situs.models.learning.templates import Templates

keys = st.lists(st.integers(0, 2**32 - 2) | st.integers(0, 20), max_size=40)


@given(keys, keys)
def test_keys_are_found_and_others_are_not(known, wanted):
    known = sorted(set(known))
    found = KeyIndex(np.array(known, np.uint32))(np.array(known + wanted, np.uint32))
    assert found.tolist() == [known.index(key) if key in known else len(known) for key in known + wanted]


def test_a_template_depends_on_its_name_and_the_order_of_its_columns():
    a, b = hashes(["clip"]), hashes(["duct"])
    assert len({int(key[0]) for key in (combine("x", a, b), combine("x", b, a), combine("y", a, b))}) == 3


@pytest.mark.parametrize("labels", [["a", "a", "a"], ["a", "b", "b"], ["a", "b", "c"]])
def test_a_classifier_survives_storage(labels):
    features = Features.of_columns([hashes(["prepped", "draped", "closed"]), hashes(["", "was", "was"])])
    model = Linear.fit(LinearSVC(), features, labels)
    restored = Linear.from_arrays(model.to_arrays("m"), "m")
    assert restored.classes[restored.scores(features).argmax(1)].tolist() == labels
    assert np.array_equal(restored.scores(features), model.scores(features))


@pytest.mark.parametrize("rows", [0, 1, 25_000])
def test_templates_score_as_their_features_do(rows):
    random, templates = np.random.default_rng(0), Templates("a b a+b")
    columns, more = (
        {name: random.integers(9, size=rows) for name in "ab"},
        random.integers(9, size=(rows, 2), dtype="u4"),
    )
    evidence = columns, random.random((rows, 2), np.float32), more
    known = np.unique(templates(*evidence).keys)[::2]
    model = Linear.of(np.arange(3), known, random.random((len(known) + 2, 3)), random.random(3))
    np.testing.assert_allclose(templates.scores(model, *evidence), model.scores(templates(*evidence)), rtol=1e-5)
