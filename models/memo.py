"""Remember what a function gave for each word."""

from collections.abc import Callable
from typing import TypeVar

V = TypeVar("V")

_MOST_WORDS, _LONGEST_WORD = 100_000, 100


class _Results(dict[str, V]):
    def __init__(self, function: Callable[[str], V]) -> None:
        self.function = function

    def __missing__(self, word: str) -> V:
        result = self.function(word)
        if len(self) >= _MOST_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = result
        return result


def by_word(function: Callable[[str], V]) -> Callable[[str], V]:
    """Like `lru_cache`, for a function that is mapped over every word: a repeat costs only a dictionary's look-up."""
    return _Results(function).__getitem__
