"""Features and answers for each of the joint method's classifiers."""

from collections.abc import Iterator

import numpy as np

from ..text.parsing import Parser
from . import attachments, context, indicators, recognizer
from .batch import ANATOMY
from .classifier import TrainingSet
from .gold import Gold
from .layout import MentionLayout
from .noise import with_decoys


def training_sets(gold: Gold, parser: Parser) -> Iterator[tuple[str, TrainingSet]]:
    """Each classifier's name, and what it learns from."""
    batch, mentions = gold.batch, gold.mentions
    at = recognizer.candidates(batch)
    at = at[gold.labelled[at]]
    yield "mention", TrainingSet(recognizer.features(batch, at), recognizer.tags(batch, mentions)[at], recognizer.TAGS)

    yield from _indicator_sets(gold, MentionLayout(batch, with_decoys(batch, mentions, gold.labelled)), parser)

    layout = MentionLayout(batch, mentions)
    pairs = attachments.compound_candidates(layout)
    answers = gold.answers(gold.direct, mentions, mentions, pairs)
    yield "compound", TrainingSet(attachments.compound_features(layout, pairs), answers)

    words = attachments.predicate_words(layout)
    words = words[gold.marks_predicates[words.first]]
    pairs = attachments.predicate_candidates(layout, words)
    answers = gold.answers(gold.direct, words, mentions, pairs)
    yield "predicate", TrainingSet(attachments.predicate_features(layout, words, pairs), answers)

    layout = MentionLayout(batch, gold.spans)
    for name in context.FLAGS:
        flags = [getattr(label, name) for label in gold.labels]
        known = np.array([flag is not None for flag in flags], bool) & (gold.spans.kind != ANATOMY)
        yield name, TrainingSet(context.features(layout, gold.spans[known])[name], np.array(flags, bool)[known])


def _indicator_sets(gold: Gold, layout: MentionLayout, parser: Parser) -> Iterator[tuple[str, TrainingSet]]:
    found = indicators.candidates(layout)
    sentences = found.sentences(gold.batch)
    trees = gold.batch.parsed(parser(gold.batch.sentences[number].words for number in sentences), sentences)
    answers = gold.answers(gold.trajectors, found.indicators, layout.mentions, found.trajectors)
    yield "trajector", TrainingSet(indicators.trajector_features(layout, trees, found, found.trajectors), answers)
    # The trajectors' classifier decides whether a word is an indicator, so the next learns from true ones alone.
    pairs = found.landmarks[np.isin(found.landmarks.left, found.trajectors.left[answers])]
    answers = gold.answers(gold.landmarks, found.indicators, layout.mentions, pairs)
    yield "landmark", TrainingSet(indicators.landmark_features(layout, trees, found, pairs), answers)
