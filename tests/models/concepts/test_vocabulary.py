import json

import pytest

from situs.models.concepts import Normalizer, Vocabulary, lexicon
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry, Release, Source
from situs.models.concepts.sources import read_umls
from situs.models.errors import SitusError


def source(*entries, own=False):
    return Source((Release("test"),), list(entries), own)


def ids(vocabulary, *texts):
    return [coding.concept and coding.concept.id for coding in Normalizer(vocabulary).normalize(texts)]


def test_the_default_is_small_credited_and_current():
    vocabulary = Vocabulary.open()
    assert sum(path.stat().st_size for path in vocabulary.folder.iterdir()) < 15_000_000
    assert [s.name for s in vocabulary.sources if s.release and s.credit][:4] == ["HPO", "Mondo", "Uberon", "ICD-10-CM"]
    assert lexicon.read_lists(vocabulary.folder / "equivalents.txt") == lexicon.word_lists("equivalents")
    assert ids(vocabulary, "dorsal fin", "feather", "cattle disease", "spine") == [None, None, None, "UBERON:0001130"]


def test_umls_gives_english_unsuppressed_disorders_and_anatomy(umls, tmp_path):
    vocabulary = build_vocabulary([read_umls(umls)], tmp_path / "v")
    assert ids(vocabulary, "aches", "leg", "dolor", "dolorosity", "aspirin") == [
        *("UMLS:C0000003", "UMLS:C0000004"),
        *(None, None, None),
    ]
    assert vocabulary.sources[0].release == "2025AB"


def test_links_rule_out_what_says_too_much_and_give_regions(umls, tmp_path):
    normalizer = Normalizer(build_vocabulary([read_umls(umls)], tmp_path / "v"))
    fracture, part, disorder = normalizer.normalize(["fracture on his thigh bone", "fabella", "gonagra"])
    assert fracture.concept.cui == "C0000002"
    assert part.region == disorder.region == "lower limb"


def test_sources_that_share_a_title_or_a_cui_share_an_id(tmp_path):
    first = source(Entry("A:1", "Gout", "disorder"), Entry("A:2", "Pyrexia", "disorder", cui="C0015967"))
    second = source(
        Entry("B:1", "gout", "disorder", ("podagra",), cui="C0018099"),
        Entry("B:2", "Febrility", "disorder", cui="C0015967"),
    )
    vocabulary = build_vocabulary([first, second], tmp_path / "v")
    assert ids(vocabulary, "podagra", "febrility") == ["A:1", "A:2"]
    assert Normalizer(vocabulary).normalize(["gout"])[0].concept.cui == "C0018099"


def test_a_synonym_that_hides_a_cause_or_is_an_acronym_does_not_answer(tmp_path):
    entries = (
        Entry("A:1", "Pathological fracture", "disorder", ("fracture",)),
        Entry("A:2", "Xy", "disorder", ("MASS",)),
    )
    assert ids(build_vocabulary([source(*entries)], tmp_path / "v"), "fracture", "mass") == [None, None]


def test_own_terms_outrank_other_sources_and_the_lay_words(tmp_path):
    others = source(Entry("A:1", "Common cold", "disorder"), Entry("A:2", "Knee", "anatomy"))
    own = source(Entry("MY:1", "Chilly", "any", ("cold",)), Entry("A:2", "hinge", "any"), own=True)
    vocabulary = build_vocabulary([others, own], tmp_path / "v")
    assert ids(vocabulary, "cold", "head cold") == ["MY:1", "A:1"]
    assert Normalizer(vocabulary).normalize(["hinge"])[0].concept.name == "Knee"


def test_a_build_is_repeatable_and_can_be_a_source(umls, tmp_path):
    first, again = (build_vocabulary([read_umls(umls)], tmp_path / name) for name in "ab")
    extended = build_vocabulary([source(Entry("MY:1", "Twinge", "any")), first.as_source()], tmp_path / "c")
    assert first.fingerprint == again.fingerprint != extended.fingerprint
    assert ids(extended, "twinge", "broken femur") == ["MY:1", "UMLS:C0000002"]


def test_a_folder_in_use_is_left_alone(umls):
    with pytest.raises(SitusError, match="already exists"):
        build_vocabulary([read_umls(umls)], umls)


@pytest.mark.parametrize("name", ["vocabulary.json", "concepts.arrow", "hashes.npy", "equivalents.txt"])
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_a_damaged_folder_is_refused(umls, tmp_path, name, harm):
    harm(build_vocabulary([read_umls(umls)], tmp_path / "v").folder / name)
    with pytest.raises(SitusError, match="situs vocab build"):
        Vocabulary.open(tmp_path / "v")


def test_another_format_version_is_refused(tmp_path):
    (tmp_path / "vocabulary.json").write_text(json.dumps({"format_version": 0}))
    with pytest.raises(SitusError, match="format"):
        Vocabulary.open(tmp_path)
