"""Find listed phrases among words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from typing import NamedTuple

from .parsing.tokens import tokenize
from .plurals import plurals


class Match(NamedTuple):
    first: int
    last: int
    name: str


def lower(words: Sequence[str]) -> list[str]:
    return " ".join(words).lower().split(" ")


class Phrases:
    """Finds the longest phrases, singular or plural, in lower-case words. Each phrase stands for a name."""

    def __init__(self, named: Mapping[str, Iterable[str]]) -> None:
        names: dict[tuple[str, ...], str] = {}
        for name, phrases in named.items():
            for phrase in phrases:
                if words := tokenize(phrase.lower()).words:
                    names[words] = name
                    for plural in plurals(words[-1]):
                        names.setdefault((*words[:-1], plural), name)
        by_first_word = defaultdict(list)
        for words in sorted(names, key=len, reverse=True):
            by_first_word[words[0]].append((list(words), names[words]))
        self._by_first_word = dict(by_first_word)

    def find(self, words: list[str]) -> Iterator[Match]:
        done = 0
        for first in compress(count(), map(self._by_first_word.__contains__, words)):
            if first >= done:
                for phrase, name in self._by_first_word[words[first]]:
                    if len(phrase) == 1 or words[first : first + len(phrase)] == phrase:
                        done = first + len(phrase)
                        yield Match(first, done - 1, name)
                        break

    @property
    def first_words(self) -> frozenset[str]:
        return frozenset(self._by_first_word)

    def names(self, words: list[str]) -> list[str]:
        return [match.name for match in self.find(words)]
