"""A sentence's label comes out of the model that was trained on it."""

from dataclasses import replace

import pytest
from msgspec import structs

from situs.models.extraction import Document, GivenMention
from situs.models.labels.markup import unmark_question
from situs.models.labels.records import Marks
from situs.models.learning.card import Card
from situs.models.spatial import SpatialExtractor
from situs.models.spatial.model import Model
from situs.models.spatial.training import adapt
from situs.models.text.parsing import Parser
from situs.pipelines.training.recall import recall_of_questions

MARKED = [
    "I went to the cancer clinic with a fever nurse.",
    "My [back] *went out:1* again.",
    "I have a {rash?} <on> my [arm] and a {cough~}.",
    "No {headache} but a {zorp^} <behind> the [ear].",
]


@pytest.fixture(scope="module")
def labels():
    questions = [unmark_question(line, str(number)) for number, line in enumerate(MARKED)]
    questions[2] = replace(questions[2], relations=[structs.replace(questions[2].relations[0], role="radiates_to")])
    return questions


@pytest.fixture(scope="module")
def stored(labels):
    return adapt(labels, Model.read(), Parser()).store(Card())


def test_every_label_comes_out_and_the_starter_had_them_wrong(labels, stored):
    assert len(recall_of_questions(SpatialExtractor(), labels).mistakes) >= 3
    recall = recall_of_questions(SpatialExtractor(stored), labels)
    assert (recall.checked["sentence"], recall.mistakes) == (4, [])


def test_a_label_holds_in_another_message_and_in_any_spacing(stored):
    text = "My knee hurts. I have a RASH  on my arm and a cough. I have no fever."
    question = SpatialExtractor(stored)(["Hello.", text])[1]
    statuses = [(text[each.start : each.end], each.status) for each in question.mentions if each.status]
    assert statuses == [("hurts", "current"), ("RASH", "hypothetical"), ("cough", "past"), ("fever", "denied")]
    assert [site.role for phrase in question.phrases for site in phrase.sites if site.text == "arm"] == ["radiates_to"]


def test_given_mentions_stay_as_they_were_given(stored):
    spans = [GivenMention(9, 13, "disorder"), GivenMention(17, 23, "anatomy")]
    question = SpatialExtractor(stored)(Document.of("I have a rash on my arm and a cough.", mentions=spans))
    assert [(each.text, each.status) for each in question.mentions] == [("rash", "hypothetical"), ("my arm", None)]


def test_labels_that_mark_no_predicates_leave_those_to_the_model():
    label = replace(unmark_question("I feel dizzy with a {zorp}."), marks=Marks.SITES | Marks.KINDS)
    question = SpatialExtractor(adapt([label], Model.read(), Parser()))(label.text)
    assert [each.text for each in question.mentions] == ["dizzy", "zorp"]


def test_other_wordings_keep_their_status(stored):
    texts = ["I have a headache.", "I have a lump on my leg.", "I have a sore throat and a fever.", "I have a cold."]
    assert {each.status for question in SpatialExtractor(stored)(texts) for each in question.phrases} == {"current"}


def test_the_model_holds_no_text(stored):
    assert not any(word in stored.arrays()["remembered"].tobytes() for word in (b"zorp", b"clinic"))


def test_copies_of_a_sentence_teach_no_more_than_one(labels):
    one, many = (adapt([labels[2]] * count, Model.read(), Parser()).store(Card()) for count in (1, 15))
    assert one.npz == many.npz
