"""Situs's own method: a learned recognizer, relations chosen jointly, compounds, predicates and context."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..learning.features import Features
from ..learning.linear import Linear, Scores
from ..text.parsing import Parser, Parses
from . import attachments, context, indicators, recognizer
from .batch import PREDICATE, Batch, Spans
from .classifier import adapt, fit
from .gold import Gold
from .layout import MentionLayout
from .links import Links, Pairs, best_for_each
from .training_sets import training_sets

PENALTIES = {
    "mention": 0.04,
    "trajector": 0.02,
    "landmark": 0.05,
    "compound": 0.05,
    "predicate": 0.02,
    "negated": 0.05,
    "hypothetical": 0.02,
    "other": 0.03,
}
"""Each classifier, with its SVM's C."""
_LEANINGS = {"predicate": 0.3, "hypothetical": 0.4}
"""Log odds added where a classifier's recall lags its precision."""
_PIECE = 30_000
"""The most rows whose features are in memory at once."""

Rows = TypeVar("Rows", Indices, Spans, Pairs)


@dataclass(frozen=True)
class JointMethod:
    classifiers: Mapping[str, Linear]

    def mentions(self, batch: Batch) -> Spans:
        at = recognizer.candidates(batch)
        scores = [self.classifiers["mention"].scores(recognizer.features(batch, piece)) for piece in _pieces(at)]
        nouns = recognizer.join_sides(batch, recognizer.decode(at, np.concatenate(scores)))
        layout = MentionLayout(batch, nouns)
        words = attachments.predicate_words(layout)
        words = words[~batch.unfilled[words.first]]
        pairs, _ = self._predicate_sites(layout, words)
        return nouns.merge(words[np.unique(pairs.left)])

    def to_parse(self, batch: Batch, mentions: Spans) -> Indices:
        return indicators.candidates(MentionLayout(batch, mentions[mentions.kind != PREDICATE])).sentences(batch)

    def links(self, batch: Batch, mentions: Spans, parses: Parses) -> Links:
        nouns, predicates = np.flatnonzero(mentions.kind != PREDICATE), np.flatnonzero(mentions.kind == PREDICATE)
        layout = MentionLayout(batch, mentions[nouns])
        links = self._indicated(layout, parses) + Links.direct(*self._compounds(layout))
        # In "pain in my hip and back stiffness", a site is a landmark or part of a compound, and never both.
        is_direct = links.first == 0
        links = links[is_direct == is_direct[best_for_each(links.landmark, links.confidence)]]
        links = replace(links, trajector=nouns[links.trajector], landmark=nouns[links.landmark])
        pairs, scores = self._predicate_sites(layout, mentions[predicates])
        return links + Links.direct(Pairs(predicates[pairs.left], nouns[pairs.right]), scores)

    def flags(self, layout: MentionLayout) -> dict[str, Flags]:
        pieces = [
            [self._margins(name, features) > 0 for name, features in context.features(layout, mentions).items()]
            for mentions in _pieces(layout.mentions)
        ]
        return dict(zip(context.FLAGS, np.hstack(pieces)))

    def _margins(self, name: str, features: Features) -> Scores:
        return self.classifiers[name].log_odds(features) + _LEANINGS.get(name, 0)

    def _score(self, name: str, pairs: Pairs, features: Callable[[Pairs], Features]) -> Scores:
        if not len(pairs):
            return np.empty(0, np.float32)
        return np.concatenate([self._margins(name, features(piece)) for piece in _pieces(pairs)])

    def _indicated(self, layout: MentionLayout, parses: Parses) -> Links:
        found = indicators.candidates(layout)
        trees = layout.batch.parsed(parses, found.sentences(layout.batch))
        return indicators.choose(
            found,
            self._score("trajector", found.trajectors, partial(indicators.trajector_features, layout, trees, found)),
            self._score("landmark", found.landmarks, partial(indicators.landmark_features, layout, trees, found)),
        )

    def _compounds(self, layout: MentionLayout) -> tuple[Pairs, Scores]:
        pairs = attachments.compound_candidates(layout)
        scores = self._score("compound", pairs, partial(attachments.compound_features, layout))
        return pairs[scores > 0], scores[scores > 0]

    def _predicate_sites(self, layout: MentionLayout, words: Spans) -> tuple[Pairs, Scores]:
        pairs = attachments.predicate_candidates(layout, words)
        scores = self._score("predicate", pairs, partial(attachments.predicate_features, layout, words))
        kept = (scores > 0) & attachments.within_clause(layout, words, pairs, scores)
        return pairs[kept], scores[kept]

    @classmethod
    def fit(cls, gold: Gold, parser: Parser) -> Self:
        return cls({name: fit(training_set, PENALTIES[name]) for name, training_set in training_sets(gold, parser)})

    def adapted(self, gold: Gold, parser: Parser) -> Self:
        return type(self)(
            {name: adapt(self.classifiers[name], training_set) for name, training_set in training_sets(gold, parser)}
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {key: array for name, part in self.classifiers.items() for key, array in part.to_arrays(name).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls({name: Linear.from_arrays(arrays, name) for name in PENALTIES})


def _pieces(rows: Rows) -> list[Rows]:
    return [rows[start : start + _PIECE] for start in range(0, max(len(rows), 1), _PIECE)]
