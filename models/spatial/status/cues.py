"""Where the phrases of cues.toml stand in a batch."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...arrays import Indices, ranges
from ...learning.features import Keys, combine, hashes
from ...text.phrases import Phrases
from ...text.wordlists import phrase_lists
from ..batch import Batch

_LISTS = phrase_lists(Path(__file__).with_name("cues.toml"))["cues"]
_PHRASES = Phrases(_LISTS)
_NAMES = [*_LISTS, "year"]
_NUMBERS = {name: number for number, name in enumerate(_NAMES)}
_KEYS = hashes(_NAMES)
_BITS = np.uint64(1) << np.arange(len(_NAMES), dtype=np.uint64)

Kinds = NDArray[np.uint64]
"""Sets of kinds of cue, with a bit for each."""


class Cues:
    def __init__(self, batch: Batch) -> None:
        found = [(first, last, _NUMBERS[name]) for first, last, name in batch.find(_PHRASES)]
        first, last, kinds = np.array(found, np.intp).reshape(-1, 3).T
        owners, places = ranges(first, last + 1)
        is_year = np.array([len(word) == 4 and word[:2] in ("19", "20") and word.isdigit() for word in batch.distinct])
        self.kind = np.where(is_year[batch.numbers], _KEYS[-1], np.uint32(0))
        """The hash of the kind of cue that each word is part of, or 0."""
        self.kind[places] = _KEYS[kinds[owners]]
        self._bits = is_year[batch.numbers] * _BITS[-1]
        self._bits[places] = _BITS[kinds[owners]]
        self._bits[self.of("episode lasting")] = 0
        self.is_cue = self._bits != 0
        """False for the words that are complaints themselves."""

    def of(self, names: str) -> NDArray[np.bool_]:
        """Whether each word is part of a cue of the kinds named."""
        return self._bits & _BITS[[_NUMBERS[name] for name in names.split()]].sum() != 0

    def between(self, start: Indices, stop: Indices) -> Kinds:
        """The kinds in each run of places, which must not be empty."""
        return np.bitwise_or.reduceat(self._bits, np.column_stack([start, stop]).ravel())[::2]


def kind_keys(name: str, kinds: Kinds, *beside: NDArray[np.generic], most: int = 4) -> Keys:
    """A row for each set: a feature for each of its first few kinds, joined with the columns `beside`, and zeros."""
    lowest = np.empty((most, len(kinds)), np.uint64)
    for turn in range(most):
        lowest[turn] = kinds & -kinds
        kinds = kinds ^ lowest[turn]
    return (combine(name, _KEYS[_BITS.searchsorted(lowest)], *beside) * (lowest != 0)).T
