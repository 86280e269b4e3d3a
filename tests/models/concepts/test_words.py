import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.concepts import lexicon
from situs.models.concepts.words import Thesaurus, split
from situs.models.text.plurals import singular

THESAURUS = Thesaurus(lexicon.word_lists("equivalents"))


@pytest.mark.parametrize(
    "pair", ["rashes rash", "headaches headache", "sinuses sinus", "arteries artery", "noses nose", "oedema edema"]
)
def test_forms_of_a_word_meet(pair):
    assert len(set(map(singular, pair.split()))) == 1


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Renal calculi", "stones in the kidneys", True),
        ("Sjögren’s disease", "sjogren disorder", True),
        ("hepatitis A", "hepatitis", False),
        ("left to right shunt", "right to left shunt", False),
        ("hives", "HIV", False),
    ],
)
def test_keys(a, b, same):
    assert (THESAURUS.key(a) == THESAURUS.key(b)) == same


@given(st.text())
def test_words_hold_nothing_that_an_expression_would_have_to_escape(text):
    assert all(word and not set(word) & set(' "|\\\n') for word in split(text))


@pytest.mark.parametrize(
    "marked",
    ["stomack → stomach", "bac k → back", "kneepain → knee pain", "waist → waist", "endometrioma → endometrioma"],
)
def test_spelling(normalizer, marked):
    text, expected = marked.split(" → ")
    assert normalizer.spell(text) == expected


def test_spelling_never_turns_a_word_into_its_opposite(normalizer):
    assert normalizer.spell("hypothyriodism hyperthyriodism") == "hypothyroidism hyperthyroidism"


@pytest.mark.parametrize("space", ["disorder", "anatomy"])
def test_every_lay_meaning_is_in_the_default_vocabulary(normalizer, space):
    def is_known(heading):
        return any(normalizer.vocabulary.find(space, THESAURUS.key(name)) for name in heading.split(" | "))

    assert [heading for heading in lexicon.word_lists(f"lay_{space}") if not is_known(heading)] == []


def test_every_sense_that_is_a_complaint_has_a_concept(normalizer):
    meanings = [heading.split(" = ")[1] for heading in lexicon.word_lists("senses")]
    assert [meaning for meaning, coding in zip(meanings, normalizer.normalize(meanings)) if not coding.concept] == [
        "emergency department",
        "level of consciousness",
        "calcium",
        "menstrual period",
    ]
