"""Feature templates: each names the columns whose values together make one feature."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, totals
from .features import Features, Keys, combine, hashes
from .linear import Linear, Scores

Columns = Mapping[str, NDArray[Any]]

_CHUNK = 1 << 15
"""So many keys are hashed at a time, which keeps the work in the processor's cache."""
_BUCKETS = np.array([0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 9, 10])
_BASES = np.array([[0x01000193], [pow(0x01000193, -1, 1 << 32)]], np.uint32)
"""A polynomial hash's base, and its inverse in 32-bit arithmetic."""


def template_keys(templates: Mapping[str, tuple[NDArray[Any], ...]]) -> Keys:
    """A column of keys for each template, which is given as a name and its columns."""
    return np.array([combine(name, *columns) for name, columns in templates.items()]).T


class Templates:
    """Written as `word tag word+tag`. All are hashed in one pass, which keeps a call on one question quick."""

    def __init__(self, text: str) -> None:
        templates = [template.split("+") for template in text.split()]
        self.names = sorted({name for template in templates for name in template})
        self.seeds = hashes(text.split())[:, None]
        width = max(map(len, templates))
        # A narrow template repeats its columns, so that all have one width.
        padded = [(names * width)[:width] for names in templates]
        self.slots = np.array([[self.names.index(name) for name in names] for names in padded]).T

    def __call__(self, columns: Columns, dense: Scores | None = None, *more: Keys) -> Features:
        """`more` are keys made in another way, with a row for each row of the columns."""
        keys = np.empty((len(columns[self.names[0]]), len(self.seeds)), np.uint32)
        for rows, by_template in self._chunks(columns):
            keys[rows] = by_template.T
        return Features.of_columns([keys, *more], dense)

    def scores(self, classifier: Linear, columns: Columns, dense: Scores | None = None, *more: Keys) -> Scores:
        """The classifier's for those features, of which only a chunk is in memory at a time."""
        scores = np.empty((len(columns[self.names[0]]), len(classifier.bias)), np.float32)
        for rows, keys in self._chunks(columns):
            keys = np.vstack([keys, *(each[rows].T for each in more)]) if more else keys
            scores[rows] = classifier.scores_by_template(keys)
        if dense is not None:
            scores += dense @ classifier.dense_weights
        return scores

    def _chunks(self, columns: Columns) -> Iterator[tuple[slice, Keys]]:
        """Some of the rows, and their keys with a row a template."""
        table = np.array([columns[name] for name in self.names], np.uint32)
        size = _CHUNK // len(self.seeds)
        for start in range(0, table.shape[1], size):
            chunk = table[:, start : start + size]
            yield slice(start, start + size), combine("", self.seeds, *(chunk[slot] for slot in self.slots))


class Runs:
    """Hashes and counts the kept values between any two places, in constant time."""

    def __init__(self, values: NDArray[Any], kept: Flags) -> None:
        self.before = totals(kept)
        size = self.before.item(-1)
        powers, self.inverses = _powers(size.bit_length())
        self.sums = totals(combine("run", values.compress(kept)) * powers[:size], np.uint32)

    def key(self, start: Indices, stop: Indices, longest: int = 1000) -> Keys:
        """Runs longer than `longest` all get the same key."""
        start, stop = self.before[start], self.before[np.maximum(start, stop)]
        return np.where(stop - start > longest, 1, (self.sums[stop] - self.sums[start]) * self.inverses[start])


@cache
def _powers(bits: int) -> Keys:
    return _BASES.repeat(1 << bits, 1).cumprod(1, np.uint32)


def count(before: Indices, start: Indices, stop: Indices) -> Indices:
    """None, one or more, from `totals` of flags."""
    return np.minimum(before[..., np.maximum(start, stop)] - before[..., start], 2)


def bucket(distance: Indices) -> Indices:
    """Exact when short and coarser when long, with a separate range for negative distances."""
    return _BUCKETS[np.minimum(np.abs(distance), len(_BUCKETS) - 1)] + 16 * (distance < 0)
