"""Situs's own method: a learned recognizer, relations chosen jointly, compounds and predicates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..labels.records import Marks
from ..learning.features import Features
from ..learning.linear import Linear, Scores
from ..learning.softmax import fit_softmax
from ..text.parsing import Parser, Parses
from . import attachments, indicators, recognizer, screen
from .batch import ANATOMY, PREDICATE, Batch, Spans
from .classifier import adapt, fit, pieces
from .gold import Gold
from .layout import MentionLayout
from .links import NO_LINKS, Linker, Links, Pairs, best_for_each
from .training_sets import labelled_candidates, mention_set, relation_sets

PENALTIES = {
    "trajector": 0.02,
    "landmark": 0.05,
    "unparsed_trajector": 0.02,
    "unparsed_landmark": 0.05,
    "compound": 0.05,
    "predicate": 0.02,
    "apposition": 0.1,
}
"""Each classifier of relations, with its SVM's C."""
_LEANINGS = {"predicate": 0.3, "compound": 0.3}
"""Log odds added where a classifier's recall lags its precision."""
_SHORTCUTS = ("screen", "unparsed_trajector", "unparsed_landmark")
"""The classifiers that only save time. Version 1 has none of them."""
_MARGIN = 1.5
"""In log odds. A sentence is parsed if a score without the parse is this near to its threshold."""


class _Unparsed(NamedTuple):
    """The possible indicators, and the scores that their pairs have without a parse."""

    found: indicators.Candidates
    trajectors: Scores
    landmarks: Scores


@dataclass(frozen=True)
class JointMethod:
    classifiers: Mapping[str, Linear]
    """The tagger of mentions, the screen before it, and those of `PENALTIES`."""

    def mentions(self, batch: Batch, within: Flags | None = None) -> Spans:
        at = recognizer.candidates(batch)
        at = at if within is None else at[within[at]]
        if "screen" in self.classifiers:
            at = screen.passed(self.classifiers["screen"], batch, at)
        scores = recognizer.scores(self.classifiers["mention"], batch, at)
        tagged = recognizer.join_sides(batch, recognizer.decode(at, scores))
        if ANATOMY in tagged.kind:
            tagged = tagged.merge(self._untagged_predicates(batch, tagged))
        return recognizer.without_attributes(batch, tagged)

    def _untagged_predicates(self, batch: Batch, tagged: Spans) -> Spans:
        layout = MentionLayout(batch, tagged[tagged.kind != PREDICATE])
        words = attachments.predicate_words(layout)
        words = words[~batch.unfilled[words.first] & (tagged.kinds_by_place(batch)[words.first] == 0)]
        pairs, _ = self._predicate_sites(layout, words)
        return words[np.unique(pairs.left)]

    def linker(self, batch: Batch, mentions: Spans) -> Linker:
        if ANATOMY not in mentions.kind:
            return NO_LINKS
        layout = MentionLayout(batch, mentions[mentions.kind != PREDICATE])
        unparsed = self._without_parse(layout)
        # A little wider, so that no rounding in another batch can leave `_links` without a parse.
        to_parse = self._doubtful(batch, unparsed, _MARGIN + 0.001)
        return Linker(to_parse, partial(self._links, layout, mentions, unparsed))

    def _links(self, layout: MentionLayout, mentions: Spans, unparsed: _Unparsed, parses: Parses) -> Links:
        nouns, predicates = np.flatnonzero(mentions.kind != PREDICATE), np.flatnonzero(mentions.kind == PREDICATE)
        links = self._indicated(layout, unparsed, parses) + Links.direct(*self._compounds(layout))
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

    def _without_parse(self, layout: MentionLayout) -> _Unparsed:
        found = indicators.candidates(layout)

        def score(name: str, pairs: Pairs, features: Callable[..., Features]) -> Scores:
            if name not in self.classifiers:
                return np.zeros(len(pairs), np.float32)
            return self._score(name, pairs, partial(features, layout, layout.batch, found))

        return _Unparsed(
            found,
            trajectors=score("unparsed_trajector", found.trajectors, indicators.trajector_features),
            landmarks=score("unparsed_landmark", found.landmarks, indicators.landmark_features),
        )

    def _doubtful(self, batch: Batch, unparsed: _Unparsed, margin: float) -> Indices:
        """The sentences that need a parse. In the others, the scores without one hold."""
        if "unparsed_trajector" not in self.classifiers:
            return unparsed.found.sentences(batch)
        return indicators.doubtful(batch, *unparsed, margin)

    def _indicated(self, layout: MentionLayout, unparsed: _Unparsed, parses: Parses) -> Links:
        found, trajectors, landmarks = unparsed.found, unparsed.trajectors.copy(), unparsed.landmarks.copy()
        sentences = self._doubtful(layout.batch, unparsed, _MARGIN)
        trees = layout.batch.parsed(parses, sentences)
        is_parsed = np.isin(layout.batch.sentence[found.indicators.first], sentences)
        for name, pairs, scores, features in (
            ("trajector", found.trajectors, trajectors, indicators.trajector_features),
            ("landmark", found.landmarks, landmarks, indicators.landmark_features),
        ):
            again = is_parsed[pairs.left]
            scores[again] = self._score(name, pairs[again], partial(features, layout, trees, found))
        return indicators.choose(found, trajectors, landmarks)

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
        return cls(fit_recognizer(gold) | of_relations)

    def adapted(self, gold: Gold, parser: Parser) -> Self:
        sets = [("mention", mention_set(gold)), *relation_sets(gold, parser)]
        changed = {name: adapt(name, self.classifiers[name], each) for name, each in sets if name in self.classifiers}
        if "screen" in self.classifiers:
            marked = np.flatnonzero(gold.spans.kinds_by_place(gold.batch))
            changed["screen"] = screen.opened(self.classifiers["screen"], gold.batch, marked)
        return type(self)(changed)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {key: array for name, part in self.classifiers.items() for key, array in part.to_arrays(name).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        lacking = () if "screen.keys" in arrays else _SHORTCUTS
        names = [name for name in ("mention", "screen", *PENALTIES) if name not in lacking]
        return cls({name: Linear.from_arrays(arrays, name) for name in names})


def fit_recognizer(gold: Gold) -> dict[str, Linear]:
    """The tagger and its screen."""
    words = mention_set(gold)
    if not gold.marks(Marks.ALL_PREDICATES).any():
        # With no text that says where predicates are not, every unmarked word would become one.
        words.allowed[np.ix_(words.allowed[:, 0], recognizer.TAG_KINDS == PREDICATE)] = False
    tagger = fit_softmax(words.features, words.allowed, epochs=5, rate=0.1, dropout=0.3, least=4)
    scores, is_marked = tagger.scores(words.features), ~words.allowed[:, 0]
    return {"mention": tagger, "screen": screen.fit(gold.batch, labelled_candidates(gold), scores, is_marked)}
