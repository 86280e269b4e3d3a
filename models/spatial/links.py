"""Candidate pairs and chosen relations, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, ranges
from ..learning.linear import Scores
from ..text.parsing import Parses
from .batch import Spans


@dataclass(frozen=True, slots=True)
class Pairs:
    left: Indices
    right: Indices

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> Self:
        return type(self)(self.left[chosen], self.right[chosen])

    def among(self, kept: Flags) -> Self:
        """The pairs whose left is kept, ordered by it, and with its position among the kept as their left."""
        pairs = self[kept[self.left]]
        pairs = pairs[pairs.left.argsort(kind="stable")]
        return type(self)(kept.cumsum()[pairs.left] - 1, pairs.right)


@dataclass(frozen=True, slots=True)
class Links:
    """Relations between mentions. The indicator runs from place `first` to `last`, which are 0 if there is none."""

    trajector: Indices
    landmark: Indices
    first: Indices
    last: Indices
    confidence: Scores

    @classmethod
    def direct(cls, pairs: Pairs, margins: Scores) -> Self:
        nowhere = np.zeros_like(pairs.left)
        return cls(pairs.left, pairs.right, nowhere, nowhere, probability(margins))

    @classmethod
    def through(
        cls, indicators: Spans, trajectors: Pairs, trajector_margins: Scores, landmarks: Pairs, landmark_margins: Scores
    ) -> Self:
        """Every trajector of an indicator with every landmark of it. The pairs are ordered by indicator."""
        at = trajectors.left
        rows, sites = ranges(landmarks.left.searchsorted(at), landmarks.left.searchsorted(at, "right"))
        confidence = probability(trajector_margins[rows]) * probability(landmark_margins[sites])
        words = indicators[at[rows]]
        links = cls(trajectors.right[rows], landmarks.right[sites], words.first, words.last, confidence)
        return links[links.trajector != links.landmark]

    def __getitem__(self, chosen: NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, part.name)[chosen] for part in fields(self)))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(np.append(getattr(self, part.name), getattr(other, part.name)) for part in fields(self)))


class Linker(NamedTuple):
    """What a method has made of a batch's mentions before any parse."""

    to_parse: Indices
    """The sentences whose parses `links` needs."""
    links: Callable[[Parses], Links]


_NO_ROWS = np.empty(0, np.intp)
NO_LINKS = Linker(_NO_ROWS, lambda _: Links(_NO_ROWS, _NO_ROWS, _NO_ROWS, _NO_ROWS, np.empty(0, np.float32)))


def marked(positions: Indices, size: int) -> Flags:
    return np.bincount(positions, minlength=size) > 0


def probability(margins: Scores) -> Scores:
    return np.exp(-np.logaddexp(0, -margins))


def best_for_each(groups: Indices, scores: Scores) -> Indices:
    """For each row, the position of the highest score in its group."""
    best = best_of_each(groups, scores)
    return best[groups[best].searchsorted(groups)]


def best_of_each(groups: Indices, scores: Scores) -> Indices:
    """The position of the highest score in each group, in the groups' order."""
    order = np.lexsort((-scores, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]
