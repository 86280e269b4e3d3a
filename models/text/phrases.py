"""Find listed phrases among words."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from ..memo import by_word
from .parsing.tokens import split_words
from .plurals import plurals


class Match(NamedTuple):
    first: int
    last: int
    name: str


_lower = by_word(str.lower)


def lower(words: Iterable[str]) -> list[str]:
    return list(map(_lower, words))


class Phrases:
    """Finds the longest phrases, singular or plural, in lower-case words. Each phrase stands for a name."""

    def __init__(self, named: Mapping[str, Iterable[str]]) -> None:
        names: dict[tuple[str, ...], str] = {}
        for name, phrases in named.items():
            for phrase in phrases:
                if words := split_words(phrase.lower()):
                    names[words] = name
                    for plural in plurals(words[-1]):
                        names.setdefault((*words[:-1], plural), name)
        self._single = {words[0]: name for words, name in names.items() if len(words) == 1}
        # Many phrases open with a frequent word, such as "a" or "of", and few of those go on as the text does.
        self._by_opening: dict[str, dict[str, list[tuple[list[str], str]]]] = {}
        for words in sorted(names, key=len, reverse=True):
            if len(words) > 1:
                by_second = self._by_opening.setdefault(words[0], {})
                by_second.setdefault(words[1], []).append((list(words), names[words]))
        self.first_words, self.single_words = frozenset(words[0] for words in names), frozenset(self._single)
        self.second_words = frozenset(words[1] for words in names if len(words) > 1)

    def find(self, words: list[str], places: Iterable[int] | None = None) -> Iterator[Match]:
        """`places` are those where a phrase may begin, if they are known already."""
        if places is None:
            places = compress(count(), map(self.first_words.__contains__, words))
        done, last = 0, len(words) - 1
        for first in places:
            if first < done:
                continue
            by_second = self._by_opening.get(words[first])
            for phrase, name in by_second.get(words[first + 1], ()) if by_second and first < last else ():
                if words[first : first + len(phrase)] == phrase:
                    done = first + len(phrase)
                    yield Match(first, done - 1, name)
                    break
            else:
                if words[first] in self._single:
                    yield Match(first, first, self._single[words[first]])

    def names(self, words: list[str]) -> list[str]:
        return [match.name for match in self.find(words)]


@lru_cache(1024)
def phrases_of(phrases: tuple[str, ...]) -> Phrases:
    """Each stands for itself."""
    return Phrases({phrase: [phrase] for phrase in phrases})
