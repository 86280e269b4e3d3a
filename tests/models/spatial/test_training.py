from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from situs.models.errors import SitusError
from situs.models.labels.markup import read_marked_questions, unmark_question
from situs.models.labels.records import Marks
from situs.models.learning.card import Card
from situs.models.spatial import SpatialExtractor
from situs.models.spatial.gold import Gold
from situs.models.spatial.links import Pairs
from situs.models.spatial.paper import Roles, add_coords, no_arg_filter
from situs.models.spatial.training import adapt, train

FORUM = read_marked_questions(Path(__file__).parents[3] / "recipes/relations" / "synthetic" / "forum.txt")


@pytest.mark.parametrize("features", ["situs", "paper"])
def test_a_model_from_scratch_works_and_is_the_same_once_stored(features, extractor, check):
    model = train(FORUM, extractor.model.lexicon, extractor.parser, features)
    fresh, stored = (SpatialExtractor(each, parser=extractor.parser) for each in (model, model.store(Card())))
    check("I have a {rash} <on 1:2,3> my [chest] and [arms].", stored)
    texts = [example.document.text for example in FORUM[:60]]
    assert fresh(texts) == stored(texts)


def test_one_sentence_is_enough_to_train_and_labels_without_relations_are_not(extractor, check):
    lexicon, parser = extractor.model.lexicon, extractor.parser
    model = train([unmark_question("a {rash} <on> my [chest]")], lexicon, parser)
    check("a {rash} <on> my [chest]", SpatialExtractor(model, parser=parser))
    with pytest.raises(SitusError, match="no relation with an indicator"):
        train([unmark_question("a {rash}")], lexicon, parser)


def test_building_on_the_starter_learns_a_new_word_and_keeps_the_rest(extractor, check):
    lines = ["I have the {collywobbles} again.", "My {collywobbles} are worse at night.", "It gave me {collywobbles}."]
    model = adapt([unmark_question(line) for line in lines], extractor.model, extractor.parser)
    adapted = SpatialExtractor(model.store(Card()), parser=extractor.parser)
    assert extractor("Is tea good for collywobbles?").mentions == []
    check("Is tea good for {collywobbles}?", adapted)
    check("I have no {pain!} <in> the [back] <of> my [head], but my [leg] *hurts:4*.", adapted, flags=True)


def test_labels_that_mark_no_predicates_do_not_unteach_them(extractor, check):
    silent = [replace(unmark_question("my [leg] hurts"), marks=Marks.SITES | Marks.KINDS)] * 30
    check("my [leg] *hurts:1*", SpatialExtractor(adapt(silent, extractor.model, extractor.parser)))


def test_labels_of_complaints_alone_do_not_unteach_sites(extractor, check):
    silent = [replace(unmark_question("a {rash} on my chest"), marks=Marks.COMPLAINTS)] * 30
    check("a {rash} <on> my [chest]", SpatialExtractor(adapt(silent, extractor.model, extractor.parser)))


def test_a_status_is_learned_from_labels(extractor, check):
    lines = [f"My {{{complaint}~}} is kaput." for complaint in ("rash", "cough", "fever", "headache", "cold", "acne")]
    assert extractor("My nausea is kaput.").mentions[0].status == "current"
    model = adapt([unmark_question(line) for line in lines * 2], extractor.model, extractor.parser)
    check("My {nausea~} is kaput.", SpatialExtractor(model), flags=True)


def test_the_papers_post_processors(extractor):
    gold = Gold([unmark_question("{pain} in my [head] and my [neck], [hip] for a week")], extractor.model.lexicon)
    indicators = gold.mentions.at(np.flatnonzero(np.isin(gold.batch.words, ["in", "for"])))
    roles = Roles(indicators, Pairs(np.array([0]), np.array([0])), Pairs(np.array([0]), np.array([1])))
    assert [gold.batch.words[at] for at in no_arg_filter(roles).indicators.first] == ["in"]
    widened = add_coords(roles, gold.batch, gold.mentions)
    assert (widened.trajectors.right.tolist(), widened.landmarks.right.tolist()) == ([0], [1, 2])
