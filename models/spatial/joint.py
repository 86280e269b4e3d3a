"""Situs's own method: a learned recognizer, relations chosen jointly, compounds and predicates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..labels.records import Marks
from ..learning.features import Features
from ..learning.linear import Linear, Scores
from ..learning.softmax import fit_softmax
from ..text.parsing import Parser, Parses
from . import attachments, indicators, recognizer
from .batch import PREDICATE, Batch, Spans
from .classifier import adapt, fit, pieces
from .gold import Gold
from .layout import MentionLayout
from .links import Links, Pairs, best_for_each
from .training_sets import mention_set, relation_sets

PENALTIES = {
    "trajector": 0.02,
    "landmark": 0.05,
    "compound": 0.05,
    "predicate": 0.02,
    "apposition": 0.1,
}
"""Each classifier of relations, with its SVM's C."""
_LEANINGS = {"predicate": 0.3}
"""Log odds added where a classifier's recall lags its precision."""


@dataclass(frozen=True)
class JointMethod:
    classifiers: Mapping[str, Linear]

    def mentions(self, batch: Batch, within: Flags | None = None) -> Spans:
        at = recognizer.candidates(batch)
        at = at if within is None else at[within[at]]
        scores = [self.classifiers["mention"].scores(recognizer.features(batch, piece)) for piece in pieces(at)]
        tagged = recognizer.join_sides(batch, recognizer.decode(at, np.concatenate(scores)))
        layout = MentionLayout(batch, tagged[tagged.kind != PREDICATE])
        words = attachments.predicate_words(layout)
        words = words[~batch.unfilled[words.first] & (tagged.kinds_by_place(batch)[words.first] == 0)]
        pairs, _ = self._predicate_sites(layout, words)
        return tagged.merge(words[np.unique(pairs.left)])

    def to_parse(self, batch: Batch, mentions: Spans) -> Indices:
        return indicators.candidates(MentionLayout(batch, mentions[mentions.kind != PREDICATE])).sentences(batch)

    def links(self, batch: Batch, mentions: Spans, parses: Parses) -> Links:
        nouns, predicates = np.flatnonzero(mentions.kind != PREDICATE), np.flatnonzero(mentions.kind == PREDICATE)
        layout = MentionLayout(batch, mentions[nouns])
        links = self._indicated(layout, parses) + Links.direct(*self._compounds(layout))
        # In "pain in my hip and back stiffness", a site is a landmark or part of a compound, and never both.
        is_direct = links.first == 0
        links = links[is_direct == is_direct[best_for_each(links.landmark, links.confidence)]]
        links += self._appositions(layout, links)
        links = replace(links, trajector=nouns[links.trajector], landmark=nouns[links.landmark])
        pairs, scores = self._predicate_sites(layout, mentions[predicates])
        return links + Links.direct(Pairs(predicates[pairs.left], nouns[pairs.right]), scores)

    def _margins(self, name: str, features: Features) -> Scores:
        return self.classifiers[name].log_odds(features) + _LEANINGS.get(name, 0)

    def _score(self, name: str, pairs: Pairs, features: Callable[[Pairs], Features]) -> Scores:
        if not len(pairs):
            return np.empty(0, np.float32)
        return np.concatenate([self._margins(name, features(piece)) for piece in pieces(pairs)])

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

    def _appositions(self, layout: MentionLayout, links: Links) -> Links:
        """Among the sites that nothing else has taken."""
        pairs = attachments.apposition_candidates(layout)
        pairs = pairs[~np.isin(pairs.right, links.landmark)]
        scores = self._score("apposition", pairs, partial(attachments.apposition_features, layout))
        return Links.direct(pairs[scores > 0], scores[scores > 0])

    def _predicate_sites(self, layout: MentionLayout, words: Spans) -> tuple[Pairs, Scores]:
        pairs = attachments.predicate_candidates(layout, words)
        scores = self._score("predicate", pairs, partial(attachments.predicate_features, layout, words))
        kept = (scores > 0) & attachments.within_clause(layout, words, pairs, scores)
        return pairs[kept], scores[kept]

    @classmethod
    def fit(cls, gold: Gold, parser: Parser) -> Self:
        of_relations = {name: fit(each, PENALTIES[name]) for name, each in relation_sets(gold, parser)}
        return cls({"mention": fit_tagger(gold), **of_relations})

    def adapted(self, gold: Gold, parser: Parser) -> Self:
        sets = [("mention", mention_set(gold)), *relation_sets(gold, parser)]
        return type(self)({name: adapt(name, self.classifiers[name], each) for name, each in sets})

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {key: array for name, part in self.classifiers.items() for key, array in part.to_arrays(name).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls({name: Linear.from_arrays(arrays, name) for name in ("mention", *PENALTIES)})


def fit_tagger(gold: Gold) -> Linear:
    words = mention_set(gold)
    if not gold.marks(Marks.ALL_PREDICATES).any():
        # With no text that says where predicates are not, every unmarked word would become one.
        words.allowed[np.ix_(words.allowed[:, 0], recognizer.TAG_KINDS == PREDICATE)] = False
    return fit_softmax(words.features, words.allowed, epochs=5, rate=0.1, dropout=0.3, least=4)
