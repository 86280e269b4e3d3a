import pytest

from situs.models.concepts import Normalizer
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry, Release, Source

BASE = [
    Entry("A:1", "Gout", "disorder", ("podagra",), cui="C0018099"),
    Entry("A:2", "Knee", "anatomy"),
    Entry("A:3", "Common cold", "disorder"),
    Entry("A:4", "Pyrexia", "disorder", cui="C0015967"),
    Entry("A:5", "Pain", "disorder"),
    Entry("B:1", "pyrexia", "disorder", ("febrility",)),
    *(Entry(f"C:{number}", f"Filler {number}", "disorder") for number in range(41)),  # so that new rows start a block
]
OWN = [
    Entry("MY:1", "gout", "any", ("kings complaint",)),
    Entry("MY:2", "Frozen knee", "disorder", ("stuck knee",)),
    Entry("MY:3", "Twinge", "disorder", parents=("MY:2",)),
    Entry("MY:4", "Chilly", "any", ("cold",)),
    Entry("A:2", "hinge", "any"),
    Entry("B:1", "running hot", "any"),
]
TEXTS = "podagra; kings complaint; stuck knees; twinge; cold; head cold; hinge; pain in hinge; running hot; pyrexia"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabularies")
    base, own = Source((Release("base"),), BASE), Source((Release("own"),), OWN, own=True)
    extended = build_vocabulary([own], folder / "extended", base=build_vocabulary([base], folder / "base"))
    return extended, build_vocabulary([own, base], folder / "whole")


def test_an_extension_codes_as_a_whole_build_does(both):
    extended, whole = (Normalizer(vocabulary).normalize(TEXTS.split("; ")) for vocabulary in both)
    assert extended == whole
    assert [(coding.concept.id, coding.region) for coding in extended[:4:3]] == [("MY:1", None), ("MY:3", "lower limb")]


def test_an_extension_holds_every_concept_once(both):
    extended, whole = (sorted(id_ for id_, _, _ in vocabulary.codes()) for vocabulary in both)
    assert extended == whole and both[0].sources == both[1].sources


def test_new_terms_are_searched_by_word_and_by_meaning(both):
    normalizer = Normalizer(both[0])
    assert normalizer.normalize(["stuck"], "words")[0].concept.id == "MY:2"
    assert len(both[0].meanings.name_rows) >= len(both[1].meanings.name_rows)
