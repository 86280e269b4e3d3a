import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.review.explorer.words import PartWords, spans_of, terms_of

TEXTS = [
    "The cystic duct was stapled.",
    "Cystic\n  duct: clipped (no drain)",
    "A duct, cystic",
    "duct ½ Ménière’s",
    "",
    "2-0 Vicryl",
]


def found(texts, query):
    return np.flatnonzero(PartWords(texts).matching(terms_of(query), np.ones(len(texts), bool))).tolist()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cystic DUCT", [0, 1, 2]),
        ('"cystic duct"', [0, 1]),
        ("“cystic duct” -drain", [0]),
        ("stapl", []),
        ("stapl*", [0]),
        ('"duct cl*"', [1]),
        ("MÉNIÈRE", [3]),
        ("2-0", [5]),
        ("-duct", [4, 5]),
        ('"stapled cystic"', []),
    ],
)
def test_words_phrases_prefixes_and_exclusions(query, expected):
    assert found(TEXTS, query) == expected


@pytest.mark.parametrize("query", ["*", '""', "- ?", "a " * 13])
def test_a_search_with_no_words_or_too_many_is_refused(query):
    with pytest.raises(SitusError):
        terms_of(query)


@given(
    st.lists(st.text("abAé1 \n.,_’\xa0\0", max_size=12), max_size=8),
    st.from_regex(r'"[abé1]{1,2}( [abé1])?\*?"', fullmatch=True),
)
def test_the_index_finds_the_texts_in_which_the_words_are_marked(texts, query):
    assert found(texts, query) == [number for number, text in enumerate(texts) if list(spans_of(query, text))]
