"""From text to the keys that the index is searched by.

Names and queries pass through the same functions, so a change here needs a new vocabulary format version.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, filterfalse

from ..memo import by_word
from ..text.plurals import singular

Words = tuple[str, ...]

LINKS = frozenset({"of", "in", "on", "at", "to", "into", "onto"})
NESTING = frozenset({"of", "in", "on"})
DETERMINERS = frozenset({"the", "an", "my", "his", "her", "their", "your", "our", "its"})
STOP_WORDS = LINKS | DETERMINERS

_WORD = re.compile(r"[^\W_]+")
_SILENT = re.compile(r"(?:['‘’`]|&#39;)(?:s\b)?|[\u0300-\u036f]")


def split(text: str) -> Words:
    """The words of a text in lower case, without accents, possessives or punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    elif text.replace(" ", "").isalnum():
        return tuple(text.lower().split())
    return tuple(_WORD.findall(_SILENT.sub("", text.lower())))


def content(words: Sequence[str]) -> Words:
    """The singular of each word that is no stop word. "A" is an article unless it follows a name, as in hepatitis A."""
    if "a" not in words:
        return tuple(map(singular, filterfalse(STOP_WORDS.__contains__, words)))
    return tuple(
        singular(word)
        for i, word in enumerate(words)
        if word not in STOP_WORDS and (word != "a" or (i > 0 and words[i - 1] not in STOP_WORDS))
    )


def literal(words: Sequence[str]) -> str:
    """The key of a name as it is written."""
    return " ".join(content(words))


def key_of(terms: Sequence[str]) -> str:
    """Word order and repetition say nothing, except between two sides: a left to right shunt."""
    if len(terms) == 1:
        return terms[0]
    distinct = set(terms)
    return " ".join(terms if "left" in distinct and "right" in distinct else sorted(distinct))


class Thesaurus:
    """Rewrites words that are interchangeable in every name: "renal calculi" and "stones in the kidneys" become one."""

    def __init__(self, equivalents: Mapping[str, Iterable[str]]) -> None:
        pairs = [(content(split(v)), content(split(to))) for to, variants in equivalents.items() for v in variants]
        self._words = {variant[0]: to for variant, to in pairs if len(variant) == 1}
        self._phrases = {self._by_word(variant): to for variant, to in pairs if len(variant) > 1}
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(self._phrases, key=len)}
        self._openings = frozenset(self._longest)
        self._alone = by_word(self._terms_of_word)

    def terms(self, words: Sequence[str]) -> Words:
        # Only "a" is read by its neighbor.
        found = self._by_word(content(words)) if "a" in words else tuple(chain.from_iterable(map(self._alone, words)))
        if len(found) < 2 or self._openings.isdisjoint(found):
            return found
        terms: list[str] = []
        start = 0
        while start < len(found):
            ends = range(min(start + self._longest.get(found[start], 0), len(found)), start + 1, -1)
            end = next((end for end in ends if found[start:end] in self._phrases), start + 1)
            terms += self._phrases.get(found[start:end], found[start:end])
            start = end
        return tuple(terms)

    def key(self, text: str) -> str:
        return key_of(self.terms(split(text)))

    def _terms_of_word(self, word: str) -> Words:
        return () if word in STOP_WORDS else self._words.get(singular(word), (singular(word),))

    def _by_word(self, words: Words) -> Words:
        if self._words.keys().isdisjoint(words):
            return words
        return tuple(term for word in words for term in self._words.get(word, (word,)))
