"""Sparse features as arrays of hashes: quick to build for a whole batch, and a model keeps no readable text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, totals
from ..memo import by_word

Keys = NDArray[np.uint32]

ABSENT = 0
"""The key of a slot that holds no feature. It is the hash of the empty string."""
_FEW = 8
"""Up to this many comparisons are quicker than a look-up."""
_MULTIPLIER, _SHIFT = np.array(0x9E3779B1, np.uint32), np.array(15, np.uint32)


def hashes(strings: Iterable[str]) -> Keys:
    return np.fromiter(map(_hash, strings), np.uint32)


def hashes_of_distinct(strings: Iterable[str]) -> Keys:
    """The same, where too few strings repeat to be worth remembering."""
    return np.fromiter(map(crc32, map(str.encode, strings)), np.uint32)


@by_word
def _hash(string: str) -> int:
    return crc32(string.encode())


def combine(name: str, *columns: NDArray[np.generic]) -> Keys:
    """One feature template over a batch: `combine("lemma+tag", lemmas, tags)`, from hashes, integers or flags."""
    key = np.full(np.broadcast(*columns).shape, _hash(name), np.uint32)
    for column in columns:
        key ^= column.astype(np.uint32, copy=False)
        key *= _MULTIPLIER
        key ^= key >> _SHIFT
    return key


def among(column: Keys, strings: str | frozenset[str]) -> Flags:
    """Where a column of hashes holds one of a set of words, or of those that a string lists."""
    wanted = _sorted_hashes(strings)
    if len(wanted) <= _FEW:
        return reduce(np.logical_or, (column == key for key in wanted), np.zeros(column.shape, bool))
    found = _short_hashes(strings).take(column.astype(np.uint16))
    possible = column[found]
    found[found] = wanted.take(wanted.searchsorted(possible), mode="clip") == possible
    return found


@cache
def _sorted_hashes(strings: str | Collection[str]) -> Keys:
    return np.sort(hashes(strings.split() if isinstance(strings, str) else strings))


@cache
def _short_hashes(strings: str | Collection[str]) -> Flags:
    """For each value of a hash's last 16 bits, whether one of the strings has it. That rules out most words at once."""
    flags = np.zeros(1 << 16, bool)
    flags[_sorted_hashes(strings).astype(np.uint16)] = True
    return flags


@dataclass(frozen=True, slots=True)
class Features:
    """Row i has the features `keys[bounds[i]:bounds[i + 1]]`, and the real values `dense[i]`."""

    keys: Keys
    bounds: NDArray[np.int64]
    dense: NDArray[np.float32] | None = None

    @classmethod
    def of_columns(cls, columns: Sequence[Keys], dense: NDArray[np.float32] | None = None) -> Self:
        """Each column has a key a row or, if it has two dimensions, several."""
        table = columns[0] if len(columns) == 1 and columns[0].ndim == 2 else np.column_stack(columns)
        return cls(table.ravel(), np.arange(len(table) + 1) * table.shape[1], dense)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def between(self, start: int, stop: int) -> Self:
        """Some rows that follow one another."""
        bounds, dense = self.bounds[start : stop + 1], None if self.dense is None else self.dense[start:stop]
        return type(self)(self.keys[bounds[0] : bounds[-1]], bounds - bounds[0], dense)

    def __getitem__(self, chosen: Flags) -> Self:
        sizes = np.diff(self.bounds)
        dense = None if self.dense is None else self.dense[chosen]
        return type(self)(self.keys[np.repeat(chosen, sizes)], totals(sizes[chosen], np.int64), dense)
