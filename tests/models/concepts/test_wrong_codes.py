"""A code says nothing that the text did not."""

import re
from pathlib import Path

import pytest

from situs.models.concepts import Normalizer, Vocabulary
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.sources import read_obo, read_umls
from situs.models.phrase import Node

ROOT = Path(__file__).parents[3]
OBO = """[Term]
id: HP:1
name: Fracture of femur
synonym: "Snapped thigh" EXACT []
synonym: "Thigh mishap" EXACT obsolete_synonym []
xref: UMLS:C0000001
xref: UMLS:C0000002
"""


def names(coding):
    return " ".join(concept.name.lower() for concept in (coding.concept, coding.broader) if concept)


@pytest.mark.parametrize(
    ("text", "cui"),
    [("seizure", "C0036572"), ("tumor", "C0027651"), ("vertigo", "C0042571"), ("scoliosis", None)],
)
def test_a_cui_is_the_concepts_own_or_none(normalizer, text, cui):
    assert normalizer.normalize([text])[0].concept.cui == cui


def test_the_names_in_umls_choose_among_several_cuis(umls, tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    source = read_obo(tmp_path / "a.obo")
    alone = build_vocabulary([source], tmp_path / "alone")
    together = build_vocabulary([read_umls(umls)], tmp_path / "together", base=alone)
    cuis = [Normalizer(vocabulary).normalize(["snapped thigh"])[0].concept.cui for vocabulary in (alone, together)]
    assert cuis == [None, "C0000002"]


def test_a_discarded_synonym_is_kept_and_never_matched(tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    vocabulary = build_vocabulary([read_obo(tmp_path / "a.obo")], tmp_path / "v")
    assert "Thigh mishap" in vocabulary.as_source().entries[0].synonyms
    assert not vocabulary.find("disorder", vocabulary.thesaurus.key("thigh mishap"))


def test_hpo_is_whole_and_its_exclusions_hold_in_matching(normalizer):
    ids = [id_ for id_, _, _ in normalizer.vocabulary.codes()]
    assert sum(id_.startswith("HP:") for id_ in ids) == 19_034
    assert "Psoriasis" in normalizer.vocabulary.entry(ids.index("HP:0003765"), ids).synonyms
    psoriasis, modifier = normalizer.normalize(["psoriasis", "autosomal dominant inheritance"])
    assert psoriasis.concept.id != "HP:0003765" and modifier.concept is None


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "NOTICE",
        "models/concepts/licenses/HPO.txt",
        "review/pages/templates/parts.html",
        "review/labelling/page/sentence.js",
    ],
)
def test_hpo_is_acknowledged_with_its_version(path):
    release = Vocabulary.open().sources[0].release
    assert f"uses the Human Phenotype Ontology (version {release})" in (ROOT / path).read_text()


@pytest.mark.parametrize(
    "marked",
    [
        "I was in the [ED] last night . → ",
        "I take viagra for [ED] . → erectile",
        "I have had [ED] for years . → erectile",
        "I soaked a [pad] in an hour . → ",
        "I was told I have [PAD] . → peripheral arter",
        "WHICH [PAD] IS BEST → ",
        "I have [severe PAD] . → peripheral arter",
        "[pls] help me → ",
        "[PLS] help me → ",
        "two [drs] saw it → ",
        "it is 3 [cms] wide → ",
        "Seen for [AMS] . → altered mental",
        "[AMS] at high altitude → mountain|altitude",
        "Fell , with [LOC] . → loss of consciousness",
        "My son has [MLC] . → ",
        "My son has [MLC] , a leukoencephalopathy . → leukoencephalopathy",
        "My son has [MSUD] . → maple syrup",
        "I wore a [dress] . → ",
        "[N] / V / D x 2 days → nausea",
        "N / V / [D] x 2 days → diarrhea",
        "I take vitamin [D] . → ",
    ],
)
def test_an_abbreviation_needs_its_case_its_sentence_and_a_common_sense(normalizer, marked):
    sentence, expected = marked.split(" → ")
    mention = re.search(r"\[(.*)]", sentence)[1]
    found = names(normalizer.code(Node(mention, "disorder"), re.sub(r"[][]", "", sentence)))
    assert re.search(expected, found) if expected else not found


@pytest.mark.parametrize(
    "text", ["pls", "drs", "cms", "pacs", "PADS", "HAE", "crp", "pad", "the ED", "let", "right", "mend", "cocaine"]
)
def test_an_everyday_word_is_no_disease(normalizer, text):
    assert normalizer.normalize([text])[0].concept is None


@pytest.mark.parametrize(
    "marked",
    ["tenseness → tenseness", "spaciness → spaciness", "weekness → weakness", "stifness → stiffness", "dont → dont"],
)
def test_a_good_word_is_not_respelled(normalizer, marked):
    written, meant = marked.split(" → ")
    assert normalizer.spell(written) == meant


@pytest.mark.parametrize("marked", ["chrones disease → crohn", "Guillain-Barré → guillain", "Bardet-Biedl → bardet"])
def test_an_eponym_is_found(normalizer, marked):
    text, expected = marked.split(" → ")
    assert expected in normalizer.normalize([text])[0].concept.name.lower()


@pytest.mark.parametrize("text", ["cut on my hand", "laceration of scalp", "puncture wound of foot", "type 2 diabetes"])
def test_a_code_denies_nothing_that_the_text_leaves_open(normalizer, text):
    found = names(normalizer.normalize([text])[0])
    assert found and "without" not in found


@pytest.mark.parametrize(
    "marked",
    [
        "My hand feels as if it is being [crushed] . → abnormal sensation",
        "My hand was [crushed] in a door . → crushing injury",
        "It feels like my hand has been [burned] . → burning sensation",
        "I would like advice , since I [burned] my hand . → burn of",
        "My hand looks as if it was [burned] . → burn of",
        "I get a [shock] through my hand . → abnormal sensation",
    ],
)
def test_a_figure_of_speech_is_a_sensation(normalizer, marked):
    sentence, expected = marked.split(" → ")
    node = Node(re.search(r"\[(.*)]", sentence)[1], "predicate", sites=(Node("hand", "anatomy"),))
    assert expected in names(normalizer.code(node, re.sub(r"[][]", "", sentence)))


@pytest.mark.parametrize(
    "marked",
    [
        "chest feels like it is on fire → burning sensation",
        "like a knife in my side → abnormal sensation",
        "worn out knee → degeneration",
        "heart rate keeps fluctuating → abnormal test result",
        "isn't crawling → impaired function",
        "blood sugar of 140 → ",
        "blood pressure 120/80 → ",
        "thick blood → ",
        "asthma-like attacks → ",
        "pulse rate → ",
        "big stomach → ",
    ],
)
def test_a_word_in_another_sense_gives_no_code(normalizer, marked):
    text, expected = marked.split(" → ")
    assert names(normalizer.normalize([text])[0]) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "can no longer swallow → dysphagia",
        "cannot hear properly → hearing impairment",
        "haven't had my period → amenorrhea",
        "potassium is lower than normal → hypokalemia",
        "trouble with my liver → liver disorder",
        "atrophic cerebellum → cerebellar atrophy",
        "vertebral defects → abnormal vertebral morphology",
    ],
)
def test_another_wording_has_the_same_concept(normalizer, marked):
    text, expected = marked.split(" → ")
    (coding,) = normalizer.normalize([text])
    assert coding.concept.name.lower() == expected and coding.match != "meaning"
