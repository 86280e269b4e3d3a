import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.concepts import Normalizer
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry, Release, Source
from situs.models.concepts.meaning.encoder import to_unit
from situs.models.concepts.padding import without_padding
from situs.models.phrase import Node

UNLISTED = [
    "my heart rate is excessive → tachycardia",
    "blood sugar is too high → hyperglycemia",
    "immune system is deficient → immunodeficiency",
    "fused vertebrae → vertebral fusion",
]


@pytest.mark.parametrize("marked", UNLISTED)
def test_a_wording_that_no_list_has_finds_its_concept(normalizer, marked):
    text, expected = marked.split(" → ")
    (coding,) = normalizer.normalize([text])
    assert expected in coding.concept.name.lower() and coding.broader is None and 0.5 <= coding.score <= 1


@pytest.mark.parametrize(
    "marked",
    [
        "headache → name",
        "throwing up → lay",
        "pain in my left knee joint → composed",
        "terrible headache → reworded",
        "diarhea → respelled",
        "LOC → sense",
        "immune system is deficient → reworded",
        "erratic heart rate → meaning",
        "numbness in hands → broader",
        "page → None",
    ],
)
def test_match_says_how_a_concept_was_found(normalizer, marked):
    text, expected = marked.split(" → ")
    assert str(normalizer.normalize([text])[0].match) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "can't breathe → dyspnea",
        "want to kill myself → suicid",
        "passed out → syncope",
        "coughed up blood → hemoptysis",
        "threw up → vomiting",
        "can't sleep → insomnia",
        "dizzy → dizziness",
        "lost 30 pounds → weight loss",
        "tsh gone up → elevated",
        "no appetite → anorexia",
        "cortisol is low → cortisol",
    ],
)
def test_a_complaint_need_not_be_a_noun(normalizer, marked):
    text, expected = marked.split(" → ")
    assert expected in normalizer.code(Node(text, "predicate")).concept.name.lower()


@pytest.mark.parametrize(
    "text",
    [
        "puffy swollen left eyelid",  # a side
        "thinning of the hair of the armpit and leg",  # a site
        "tachycardia caused by coffee",  # a cause
        "heart rate is not excessive",  # a denial
        "immune system is not deficient",
        "blood pressure",  # no direction
        "headache from caffeine",
        "family history of diabetes",
        "cannot lose weight",
        "not gaining weight",
        "no trouble sleeping",
        "can't stop sleeping",
        "tiredness and weakness",
        "noncancerous melanoma",
    ],
)
def test_a_match_by_meaning_adds_and_loses_nothing(normalizer, text):
    assert normalizer.normalize([text])[0].concept is None


@pytest.mark.parametrize(
    "marked",
    [
        "numbness in hands → Hypoesthesia",
        "stone in my left kidney → Nephrolithiasis",
        "pain in the back of my hand → Hand pain",
        "pain under my breast → Pain",
        "shrimp allergy → Allergy",
        "cyst → Cyst",
        "bump on my elbow → Lump",
        "brown discharge → Discharge",
        "overdose → Overdose",
        "left knee → knee",
        "weird thing on my knee → Abnormality of the knee",
        "no pain → None",
        "pain relief → None",
        "cannot lose weight → None",
        "can not hold a cup → Impaired function",
        "page → None",
    ],
)
def test_the_broader_concept_is_the_nearest_true_one(normalizer, marked):
    text, expected = marked.split(" → ")
    (coding,) = normalizer.normalize([text])
    assert coding.concept is None and str(coding.broader and coding.broader.name) == expected


def test_a_high_level_is_no_deficiency(normalizer):
    (coding,) = normalizer.normalize(["high level of vitamin D"])
    assert not any("decreased" in concept.name.lower() for concept in (coding.concept, coding.broader) if concept)


def test_a_depression_in_a_part_is_no_low_mood(normalizer):
    coding = normalizer.code(Node("depression", "disorder", sites=(Node("thigh", "anatomy", indicator="in"),)))
    assert coding.broader is None or coding.broader.name != "Depression"


def test_any_vocabulary_is_searched_by_meaning(tmp_path):
    entries = [Entry("MY:1", "Vertebral fusion", "disorder"), Entry("MY:2", "Swelling of the eyelid", "disorder")]
    normalizer = Normalizer(build_vocabulary([Source((Release("test"),), entries)], tmp_path / "v"))
    near, far = normalizer.normalize(["vertebrae fused together", "broken leg"])
    assert (near.concept.id, near.match, far.concept) == ("MY:1", "meaning", None)


def test_no_result_depends_on_its_batch(normalizer):
    texts = [marked.split(" → ")[0] for marked in UNLISTED] + [f"odd {part} noise" for part in ("hip", "jaw", "ear")]
    alone = Normalizer(normalizer.vocabulary)
    assert [alone.normalize([text])[0] for text in texts] == Normalizer(normalizer.vocabulary).normalize(texts)


def test_the_index_finds_its_own_names(normalizer):
    index = normalizer.vocabulary.meanings
    names = np.arange(0, len(index.name_rows), 500)
    found = index.nearest(to_unit(index.terms.take(index.name_terms[names]).sums()), 16)
    assert (found == names[:, None]).any(1).all()


@pytest.mark.parametrize(
    "marked",
    [
        "nausea for the first two weeks → nausea",
        "at first and a little dizzy → dizzy",
        "gained about 20 lbs → gained weight",
        "first degree burn → first degree burn",
        "pain in the second toe → pain in the second toe",
        "night sweats → night sweats",
    ],
)
def test_padding_tells_when_and_how_much(marked):
    text, expected = marked.split(" → ")
    assert " ".join(without_padding(tuple(text.split()))) == expected


@given(st.lists(st.sampled_from("for the first 2 two weeks a day of pain and lbs little at".split()), max_size=40))
def test_padding_never_takes_the_complaint(words):
    kept = without_padding(tuple(words))
    assert kept.count("pain") == words.count("pain") and all(re.fullmatch(r"\w+", word) for word in kept)
