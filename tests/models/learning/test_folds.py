import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.labels.records import LabelledText
from situs.models.learning.folds import splits

COPIES = {"My knee hurts.": 0, "my  knee hurts": 0, "A rash.": 1, "A RASH!": 1, "A cough.": 2, "A cold.": 3}
texts = st.lists(st.sampled_from(list(COPIES)), max_size=8)


def labelled(strings, folds=False):
    return [LabelledText(id=str(n), text=text, fold=n % 3 if folds else None) for n, text in enumerate(strings)]


@given(texts, texts, st.booleans())
def test_each_text_is_tested_once_and_trains_only_where_no_copy_is_tested(own, more, folds):
    own, extra = labelled(["A cough.", "A cold.", *own], folds), labelled(more)
    parts = list(splits(own, extra))
    assert sorted(each.id for _, tested in parts for each in tested) == sorted(each.id for each in own)
    for training, tested in parts:
        copies = {COPIES[each.text] for each in tested}
        assert training == [each for each in own + extra if COPIES[each.text] not in copies]


def test_copies_of_one_text_cannot_be_cross_validated():
    with pytest.raises(SitusError, match="two folds"):
        list(splits(labelled(["A rash.", "A RASH!"])))
