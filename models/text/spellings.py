"""The distinct words of a table, so that whatever depends on the word alone is worked out once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..arrays import Flags, Indices, numbered
from ..learning.features import Keys, hashes_of_distinct
from .vectors import word_vectors


class Spellings:
    """Each array has an entry a word, in the order of `numbers`."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers = numbers
        self._hashed: dict[Callable[[str], str], Keys] = {}
        self._listed: dict[frozenset[str], Flags] = {}

    @cached_property
    def lowered(self) -> list[str]:
        return list(map(str.lower, self.numbers))

    @cached_property
    def form(self) -> Keys:
        return hashes_of_distinct(self.lowered)

    @cached_property
    def vector(self) -> Indices:
        return word_vectors().rows(self.lowered)

    def hashed(self, part: Callable[[str], str]) -> Keys:
        """Some part or property of each word in lower case."""
        if part not in self._hashed:
            self._hashed[part] = hashes_of_distinct(map(part, self.lowered))
        return self._hashed[part]

    def listed(self, words: frozenset[str]) -> Flags:
        """Whether each word, in lower case, is one of these."""
        if words not in self._listed:
            known, rows, numbers = self._in_lower_case
            flags = np.zeros(len(numbers), bool)
            flags[[rows[word] for word in known & words]] = True
            self._listed[words] = flags[numbers]
        return self._listed[words]

    @cached_property
    def _in_lower_case(self) -> tuple[frozenset[str], dict[str, int], Indices]:
        rows, numbers = numbered(self.lowered)
        return frozenset(rows), rows, numbers
