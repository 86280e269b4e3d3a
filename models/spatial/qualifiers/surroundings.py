"""Find the complaints that a word at some place may be said of."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import compress
from pathlib import Path

import numpy as np

from ...learning.features import among
from ...text.wordlists import word_lists
from ..batch import ANATOMY
from ..layout import MentionLayout

WORDS = word_lists(Path(__file__).with_name("words.toml"))
_FUNCTION_WORDS = """
of locative directional preposition writer person pronoun be have modal do asking contrast clause feeling causing
article my their your negator
"""
_WIDEST_JOINT = 8


class Surroundings:
    """A batch's complaints, each known by its row among the mentions."""

    def __init__(self, layout: MentionLayout) -> None:
        self.batch, self.words, self._layout = layout.batch, layout.batch.lowered, layout
        self.first, self.last = layout.mentions.first.tolist(), layout.mentions.last.tolist()
        self.sentence_of: Callable[[int], int] = self.batch.sentence.item
        self._document: Callable[[int], int] = self.batch.owners.item
        self.kinds = layout.mentions.kind
        self._rows = np.flatnonzero(self.kinds != ANATOMY).tolist()
        self._firsts = [self.first[row] for row in self._rows]
        self._is_function_word = layout.outside & self.batch.has(_FUNCTION_WORDS)
        self._ends_list = layout.outside & self.batch.has("writer person pronoun be modal do asking contrast causing")

    def places_of(self, words: frozenset[str]) -> list[int]:
        return np.flatnonzero(among(self.batch.form, words)).tolist()

    def before(self, place: int, sentences_back: int = 0) -> int | None:
        """The last complaint that begins before a place, in its sentence or so many earlier ones of its document."""
        at, sentence = bisect_left(self._firsts, place) - 1, self.sentence_of(place)
        if at < 0:
            return None
        home = self.sentence_of(self._firsts[at])
        is_near = sentence - home <= sentences_back and self._document(home) == self._document(sentence)
        return self._rows[at] if is_near else None

    def after(self, place: int) -> int | None:
        """The first complaint that begins after a place, in its sentence."""
        at = bisect_right(self._firsts, place)
        is_near = at < len(self._rows) and self.sentence_of(self._firsts[at]) == self.sentence_of(place)
        return self._rows[at] if is_near else None

    def plain_words(self, start: int, stop: int) -> list[str]:
        """The words of a range that are in no mention."""
        return list(compress(self.words[start:stop], self._layout.outside[start:stop].tolist()))

    def is_in_mention(self, place: int) -> bool:
        return not self._layout.outside[place]

    def has_function_word(self, start: int, stop: int) -> bool:
        return bool(self._is_function_word[start:stop].any())

    def listed_with(self, row: int, *, onward: bool) -> list[int]:
        """A complaint and those of its list, on one side of it: "cough, fever and pain in my chest"."""
        found = [row]
        while (other := (self.after if onward else self.before)(self.first[found[-1]])) is not None:
            left, right = sorted((other, found[-1]))
            start, stop = self.last[left] + 1, self.first[right]
            if stop - start > _WIDEST_JOINT or self._ends_list[start:stop].any():
                break
            joint = self.plain_words(start, stop)
            if joint and {",", "and", "&", "/", "with", "+"}.isdisjoint(joint):
                break
            if not WORDS["other_matter"].isdisjoint(joint) or any(word.isdigit() for word in joint):
                break
            found.append(other)
        return found
