"""Features and answers for each of the joint method's classifiers."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Flags, Indices
from ..labels.records import Marks
from ..text.parsing import Parser
from . import attachments, indicators, recognizer
from .batch import ANATOMY, DISORDER, PREDICATE
from .classifier import TrainingSet
from .gold import Gold
from .layout import MentionLayout
from .noise import with_decoys


def labelled_candidates(gold: Gold) -> Indices:
    at = recognizer.candidates(gold.batch)
    return at[gold.labelled[at]]


def mention_set(gold: Gold) -> TrainingSet:
    at = labelled_candidates(gold)
    return TrainingSet(recognizer.features(gold.batch, at), _allowed_tags(gold, at))


def _allowed_tags(gold: Gold, at: Indices) -> Flags:
    """An unmarked word may be of any kind that its labels do not mark."""
    tags, kinds = recognizer.tags(gold.batch, gold.spans)[at, None], recognizer.TAG_KINDS
    allowed = tags == np.arange(recognizer.TAGS)
    allowed |= (tags == 0) & (kinds == ANATOMY) & ~gold.marks(Marks.SITES)[at, None]
    allowed |= (tags == 0) & (kinds == PREDICATE) & ~gold.marks(Marks.ALL_PREDICATES)[at, None]
    is_same_position = recognizer.TAG_POSITIONS[tags] == recognizer.TAG_POSITIONS
    is_of_either_kind = (kinds[tags] == DISORDER) & ~gold.marks(Marks.KINDS)[at, None]
    return allowed | (is_of_either_kind & is_same_position & (kinds == PREDICATE))


def relation_sets(gold: Gold, parser: Parser) -> Iterator[tuple[str, TrainingSet]]:
    """The name of each classifier of relations, and what it learns from."""
    batch, has_sites = gold.batch, gold.marks(Marks.SITES)
    mentions = gold.mentions[has_sites[gold.mentions.first]]
    yield from _indicator_sets(gold, MentionLayout(batch, with_decoys(batch, mentions, has_sites)), parser)

    layout = MentionLayout(batch, mentions)
    pairs = attachments.compound_candidates(layout)
    answers = gold.answers(gold.direct, mentions, mentions, pairs)
    yield "compound", TrainingSet.of(attachments.compound_features(layout, pairs), answers)

    pairs = attachments.apposition_candidates(layout)
    answers = gold.answers(gold.direct, mentions, mentions, pairs)
    yield "apposition", TrainingSet.of(attachments.apposition_features(layout, pairs), answers)

    marked, words = gold.spans[gold.spans.kind == PREDICATE], attachments.predicate_words(layout)
    words = marked.merge(words[marked.kinds_by_place(batch)[words.first] == 0])
    words = words[gold.marks(Marks.SITED_PREDICATES)[words.first]]
    pairs = attachments.predicate_candidates(layout, words)
    answers = gold.answers(gold.direct, words, mentions, pairs)
    yield "predicate", TrainingSet.of(attachments.predicate_features(layout, words, pairs), answers)


def _indicator_sets(gold: Gold, layout: MentionLayout, parser: Parser) -> Iterator[tuple[str, TrainingSet]]:
    found = indicators.candidates(layout)
    sentences = found.sentences(gold.batch)
    trees = gold.batch.parsed(parser(gold.batch.sentences[number].words for number in sentences), sentences)
    are_trajectors = gold.answers(gold.trajectors, found.indicators, layout.mentions, found.trajectors)
    # The trajectors' classifier decides whether a word is an indicator, so the next learns from true ones alone.
    pairs = found.landmarks[np.isin(found.landmarks.left, found.trajectors.left[are_trajectors])]
    are_landmarks = gold.answers(gold.landmarks, found.indicators, layout.mentions, pairs)
    for prefix, table in (("", trees), ("unparsed_", gold.batch)):
        features = indicators.trajector_features(layout, table, found, found.trajectors)
        yield f"{prefix}trajector", TrainingSet.of(features, are_trajectors)
        features = indicators.landmark_features(layout, table, found, pairs)
        yield f"{prefix}landmark", TrainingSet.of(features, are_landmarks)
