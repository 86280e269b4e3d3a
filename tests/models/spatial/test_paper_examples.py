"""The numbered examples of Roberts, Rodriguez, Shooshan and Demner-Fushman. The starter is not trained on them."""

from pathlib import Path

import pytest

from situs.models.extraction import Document, GivenMention
from situs.models.labels.markup import read_marked_questions, unmark_question

EXAMPLES = [
    "I am experiencing {pain} <in> my [left leg].",
    "They measured his blood pressure and found it to be above acceptable levels.",
    "During the accident I sustained an {injury} <to> the [back] <of 2:3,4> my [head] and [neck].",
    "i had got {sunburn} effect before 3 year <on> my both [hands].",
    "i have {pain} <on> ma [left side] <under 1:3> the [ribis] n difficult on urinating seeming as if threz something "
    "blocking is it connected to the [kidneys]",
    "... she developed {water} <behind> her [eye balls]...",
    "The {cancer cells} are <in> the [fluid], <around 1:3> the [lung], and <in 1:4> the [trachea lymph nodes]...",
    "Is matastatic non small cell [lung] {cancer:1} able to spread <to 2:3,4> the [spine] and [brain] in as little as "
    "1 month?",
]


@pytest.mark.parametrize("marked", [EXAMPLES[0], *EXAMPLES[2:]])
def test_from_raw_text(marked, check):
    check(marked)


def test_example_2_has_no_place(extractor):
    """Its "above" is not spatial. The high blood pressure may be found as a complaint."""
    question = extractor(EXAMPLES[1])
    assert not question.relations
    assert all(mention.kind != "anatomy" for mention in question.mentions)


def test_example_8_with_the_papers_own_mentions(extractor):
    text = unmark_question(EXAMPLES[7]).document.text
    spans = {"non small cell lung cancer": "disorder", "able": "disorder", "spine": "anatomy", "brain": "anatomy"}
    given = [GivenMention(text.index(words), text.index(words) + len(words), kind) for words, kind in spans.items()]
    phrases = extractor(Document.of(text, mentions=given)).phrases
    sites = {phrase.text: [(site.text, site.role) for site in phrase.sites] for phrase in phrases}
    assert sites["non small cell lung cancer"][-2:] == [("spine", "radiates_to"), ("brain", "radiates_to")]


def test_none_is_among_the_synthetic_training_sentences():
    training = read_marked_questions(Path(__file__).parents[3] / "recipes/relations" / "synthetic")
    written = "\n".join(example.document.text.lower() for example in training)
    assert len(training) > 500
    assert not [
        marked for marked in EXAMPLES if unmark_question(marked).document.text.lower().strip(". ")[:30] in written
    ]
