import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.facts.answers import value_of
from situs.models.facts.numbers import quantity_of
from situs.models.facts.variables import common_variables
from situs.models.text.parsing.tokens import split_words
from situs.models.text.phrases import Phrases

CHOICES = Phrases(common_variables()["blood_loss"].choices)


def read(text, unit="mL"):
    words = list(split_words(text.lower()))
    found = quantity_of(words, words.index("term"), words.index("term"), unit, CHOICES)
    return found and found.value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("TERM: <25cc", 25),
        ("TERM 50-100 mL", 100),
        ("TERM was 1,200 mL", 1200),
        ("TERM was about 1.5 liters", 1500),
        ("TERM was two hundred and fifty cc", 250),
        ("TERM: minimal, less than 10 mL", 10),
        ("TERM minimal, IV fluids 1000 cc", "minimal"),
        ("TERM minimal, 1000 cc crystalloid given", "minimal"),
        ("TERM: no more than 50", 50),
        ("with 75 cc of estimated TERM", 75),
        ("no significant TERM", "minimal"),
        ("TERM: see the anesthesia record; urine 300 mL", None),
        ("TERM was replaced with 2 units", None),
    ],
)
def test_a_volume_is_read_beside_its_term(text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("TERM: 1 hour and 5 minutes", 65),
        ("TERM 1:20", 80),
        ("TERM at 250 mmHg was 45 min", 45),
        ("TERM 250 mmHg", None),
    ],
)
def test_a_time_is_converted_and_other_units_are_passed_over(text, minutes):
    assert read(text, "min") == minutes


@given(st.integers(0, 99_999), st.sampled_from(["{} mL", "{:,} cc", "<{}", "approximately {}ml", "{}.0"]))
def test_any_number_comes_back_as_written(number, form):
    assert value_of(form.format(number), common_variables()["blood_loss"]) == str(number)


@given(st.lists(st.sampled_from("term 1 2.5 - to and one hundred hour min , minimal between : 1:20 ml".split())))
def test_any_words_give_a_quantity_within_them_or_none(words):
    words = [*words[:4], "term", *words[4:]]
    found = quantity_of(words, words.index("term"), words.index("term"), "min", CHOICES)
    assert found is None or 0 <= found.first <= found.last < len(words)
