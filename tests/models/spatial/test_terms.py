"""The vocabulary in use is evidence for mentions."""

import pytest

from situs.models import SpatialExtractor
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry, Release, Source

TERMS = {
    "collywobble": "disorder",
    "Monday blues": "any",
    "sugar crash": "disorder",
    "foot slap": "disorder",
    "knee pain": "disorder",
    "cold": "disorder",
    "snuffbox": "any",
}


@pytest.fixture(scope="module")
def with_terms(extractor, tmp_path_factory):
    entries = [Entry(f"LOCAL:{number}", term, group) for number, (term, group) in enumerate(TERMS.items())]
    folder = tmp_path_factory.mktemp("terms") / "vocabulary"
    build_vocabulary([Source((Release("ours"),), entries, own=True)], folder)
    return SpatialExtractor(extractor.model, parser=extractor.parser, vocabulary=folder)


@pytest.mark.parametrize(
    "marked",
    [
        "Is tea good for {collywobbles?}?",
        "I have the {monday blues} again.",
        "I did not have a {sugar crash!}.",
        "I have {pain} <in> my [snuffbox].",
        "I have [left knee] {pain:1}.",
        "Is it safe to drink cold water?",
    ],
)
def test_a_users_terms_are_found(marked, with_terms, check):
    check(marked, with_terms, flags=True)


def test_the_words_of_a_term_must_be_in_order(with_terms):
    assert "slap on the foot" not in [mention.text for mention in with_terms("It was a slap on the foot.").mentions]
