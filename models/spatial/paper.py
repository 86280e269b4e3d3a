"""The baseline: the method of Roberts, Rodriguez, Shooshan and Demner-Fushman, with mentions from a lexicon."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, ranges
from ..learning.features import Features, among, combine
from ..learning.linear import Linear, Scores
from ..learning.templates import Runs, bucket
from ..text.parsing import Parser, Parses
from ..text.routes import find_route
from .batch import ANATOMY, Batch, Spans
from .gold import Gold
from .layout import MentionLayout
from .links import Linker, Links, Pairs, marked
from .lookup import Lookup

# Prepositions, adverbs and participles.
_CANDIDATE_TAGS = "IN TO RP RB VBG VBN"
_CLASSIFIERS = ("indicator", "trajector", "landmark")


@dataclass(frozen=True, slots=True)
class Roles:
    """Indicators, and pairs of one of them and a mention."""

    indicators: Spans
    trajectors: Pairs
    landmarks: Pairs


class _ParsedBatch:
    """A parsed batch, and the features of the paper's Table 2."""

    def __init__(self, batch: Batch, mentions: Spans, parses: Parses) -> None:
        self.layout = MentionLayout(batch, mentions)
        self.trees = batch.parsed(parses, _with_two_mentions(batch, mentions))
        self.is_candidate = among(self.trees.tag, _CANDIDATE_TAGS) & self.layout.outside
        self.words, self.tags = Runs(batch.word["form"], ~batch.empty), Runs(self.trees.tag, ~batch.empty)

    def candidates(self) -> Spans:
        return Spans.at(np.flatnonzero(self.is_candidate))

    def arguments(self, indicators: Spans) -> Pairs:
        pairs = Pairs(*self.layout.around(indicators))
        return pairs[np.lexsort((pairs.right, pairs.left))]

    def indicator_features(self, indicators: Spans) -> Features:
        """fI1 to fI12."""
        at, layout, batch = indicators.first, self.layout, self.layout.batch
        left, right = batch.previous(~layout.outside), batch.following(~layout.outside)
        columns = [batch.word["form"][at], self.trees.tag[at], self.is_candidate[at + 1]]
        for ends in (layout.sites, layout.disorders):
            before, after = batch.previous(ends)[at], batch.following(ends)[at]
            after_is_nearer = ends[after] & (~ends[before] | (after - at <= at - before))
            last = np.where(after_is_nearer, after, before)
            first = np.where(ends[last], batch.previous(layout.outside | layout.ends)[last] + 1, last)
            columns += [column * ends[last] for column in self._between(at, first, last)]
        columns.append(combine("kinds", layout.kinds[left[at]], batch.word["form"][at], layout.kinds[right[at]]))
        return _numbered(columns)

    def argument_features(self, role: str, indicators: Spans, pairs: Pairs) -> Features:
        """fT1 to fT5, or fL1 to fL5."""
        mentions = self.layout.mentions[pairs.right]
        own = (self.words if role == "trajector" else self.tags).key(mentions.first, mentions.last + 1)
        return _numbered([own, *self._between(indicators.first[pairs.left], mentions.first, mentions.last)])

    def _between(self, at: Indices, first: Indices, last: Indices) -> list[NDArray[Any]]:
        """The word distance, the dependency distance, the words and the dependency path to a mention."""
        near, route = np.where(last < at, last, first), find_route(self.trees, at, last)
        words = combine("side", self.words.key(np.minimum(at, near) + 1, np.maximum(at, near)), near < at)
        return [bucket(near - at), route.length, words, route.path]


@dataclass(frozen=True)
class PaperMethod:
    """It finds no compounds or predicates, which the paper leaves out."""

    lookup: Lookup
    classifiers: Mapping[str, Linear]

    def mentions(self, batch: Batch) -> Spans:
        return self.lookup(batch)

    def to_parse(self, batch: Batch, mentions: Spans) -> Indices:
        return _with_two_mentions(batch, mentions)

    def linker(self, batch: Batch, mentions: Spans) -> Linker:
        return Linker(self.to_parse(batch, mentions), partial(self._links, batch, mentions))

    def roles(self, batch: Batch, mentions: Spans, parses: Parses) -> Roles:
        """What the three classifiers say, before any post-processing."""
        view = _ParsedBatch(batch, mentions, parses)
        found = view.candidates()
        found = found[self._margins("indicator", view.indicator_features(found)) > 0]
        pairs = view.arguments(found)
        chosen = (self._margins(role, view.argument_features(role, found, pairs)) > 0 for role in _CLASSIFIERS[1:])
        return Roles(found, *(pairs[rows] for rows in chosen))

    def _links(self, batch: Batch, mentions: Spans, parses: Parses) -> Links:
        roles = add_coords(no_arg_filter(self.roles(batch, mentions, parses)), batch, mentions)
        # These classifiers give no probabilities, so every relation is as sure as the next.
        sure = [np.full(len(pairs.left), np.inf, np.float32) for pairs in (roles.trajectors, roles.landmarks)]
        links = Links.through(roles.indicators, roles.trajectors, sure[0], roles.landmarks, sure[1])
        # Chains run from a complaint into sites, and on from left to right, which rules out cycles.
        forward = (mentions.kind[links.trajector] != ANATOMY) | (links.trajector < links.landmark)
        return links[forward & (mentions.kind[links.landmark] == ANATOMY)]

    def _margins(self, name: str, features: Features) -> Scores:
        classifier = self.classifiers[name]
        return classifier.scores(features) @ np.where(classifier.classes, 1, -1).astype(np.float32)

    @classmethod
    def fit(cls, gold: Gold, parser: Parser) -> Self:
        from sklearn.svm import LinearSVC

        batch, mentions = gold.batch, gold.mentions
        parses = parser(batch.sentences[number].words for number in _with_two_mentions(batch, mentions))
        view = _ParsedBatch(batch, mentions, parses)
        found = view.candidates()
        found = found[gold.labelled[found.first]]
        # An indicator of several words is learned by its last.
        places = {place for place, _ in gold.landmarks}
        true = np.array([place in places and place + 1 not in places for place in found.first.tolist()], bool)
        training_sets = {"indicator": (view.indicator_features(found), true)}
        found = found[true]
        pairs = view.arguments(found)
        for role, known in (("trajector", gold.trajectors), ("landmark", gold.landmarks)):
            training_sets[role] = (
                view.argument_features(role, found, pairs),
                gold.answers(known, found, mentions, pairs),
            )
        svm = LinearSVC(C=0.3, random_state=0)
        return cls(Lookup.fit(gold), {name: Linear.fit(svm, *rows) for name, rows in training_sets.items()})

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {key: array for name, part in self.classifiers.items() for key, array in part.to_arrays(name).items()}
        return arrays | {"lookup.keys": self.lookup.keys, "lookup.kinds": self.lookup.kinds}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        lookup = Lookup(arrays["lookup.keys"], arrays["lookup.kinds"])
        return cls(lookup, {name: Linear.from_arrays(arrays, name) for name in _CLASSIFIERS})


def no_arg_filter(roles: Roles) -> Roles:
    """NoArgFilter: drop the indicators for which neither classifier found an argument."""
    kept = marked(np.append(roles.trajectors.left, roles.landmarks.left), len(roles.indicators))
    return Roles(roles.indicators[kept], roles.trajectors.among(kept), roles.landmarks.among(kept))


def add_coords(roles: Roles, batch: Batch, mentions: Spans) -> Roles:
    """AddCoords: a mention that "and" or "or" joins to an argument of its own kind is an argument too."""
    layout = MentionLayout(batch, mentions)
    joiner = layout.salient_after[mentions.last[:-1]]
    joined = among(batch.stem[joiner], "and or") & (mentions.kind[:-1] == mentions.kind[1:])
    joined &= layout.salient_after[joiner] == mentions.last[1:]
    lists = np.cumsum(~np.append(False, joined))

    def widen(pairs: Pairs) -> Pairs:
        own = lists[pairs.right]
        rows, members = ranges(lists.searchsorted(own), lists.searchsorted(own, "right"))
        return Pairs(*np.unique([pairs.left[rows], members], axis=1))

    return replace(roles, trajectors=widen(roles.trajectors), landmarks=widen(roles.landmarks))


def _with_two_mentions(batch: Batch, mentions: Spans) -> Indices:
    return np.flatnonzero(np.bincount(batch.sentence[mentions.first]) >= 2)


def _numbered(columns: list[NDArray[Any]]) -> Features:
    return Features.of_columns([combine(str(number), column) for number, column in enumerate(columns)])
