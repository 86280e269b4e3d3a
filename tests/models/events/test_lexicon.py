"""A model's results do not depend on the word lists of the Situs that opens it."""

from dataclasses import replace

import pytest

from situs.models.errors import SitusError
from situs.models.events import EventExtractor, adapt
from situs.models.events.lexicon import Lexicon
from situs.models.fingerprints import fingerprint
from situs.models.text.vectors import check_vectors, vectors_fingerprint


def test_a_model_keeps_its_lists_through_storing_and_adapting(extractor, synthetic):
    lexicon = Lexicon(extractor.model.lexicon.lists | {"instruments": {"widget": ["gizmo"]}})
    stored = replace(extractor.model, lexicon=lexicon).store(extractor.stored.card)
    for model in (stored, adapt(stored, synthetic[:1], parser=extractor.parser)):
        note = EventExtractor(model, parser=extractor.parser)(
            "PROCEDURE: Appendectomy.\nThe appendix was divided with a gizmo."
        )
        assert [event.instrument for event in note.events] == ["widget"]


def test_a_model_without_lists_has_those_of_version_1_unchanged():
    assert fingerprint(str(Lexicon.from_arrays({}).lists)) == "34560836fc126a85"


def test_other_word_vectors_are_refused():
    check_vectors(vectors_fingerprint())
    with pytest.raises(SitusError, match="other word vectors"):
        check_vectors("0")
