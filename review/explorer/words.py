"""Find words and phrases in every text of a run. A part's texts are kept as the numbers of their words."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import Flags, Indices
from ...models.errors import SitusError

MOST_WORDS = 10

_WORD = re.compile(r"[^\W_]+")
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')
_OTHER_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_END = b" ."
"""Follows each text as a word that no search has, so that no phrase runs on into the next text."""


class Term(NamedTuple):
    """Words that must stand together."""

    words: tuple[str, ...]
    is_prefix: bool = False
    """The last word may go on."""
    is_unwanted: bool = False


def words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def terms_of(query: str) -> list[Term]:
    """As in `bile "cystic duct" stapl* -drain`."""
    terms = [
        Term(tuple(words), is_prefix=(quoted or bare).endswith("*"), is_unwanted=bool(minus))
        for minus, quoted, bare in _TERM.findall(query)
        if (words := words_of(quoted or bare))
    ]
    if not terms:
        raise SitusError("Only letters and digits are searched, and these words have none.")
    if sum(len(term.words) for term in terms) > MOST_WORDS:
        raise SitusError(f"A search may have up to {MOST_WORDS} words. Leave some out.")
    return terms


def spans_of(query: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the wanted terms stand in one text."""
    for term in terms_of(query):
        if not term.is_unwanted:
            phrase = r"[\W_]+".join(map(re.escape, term.words)) + r"[^\W_]*" * term.is_prefix
            yield from (found.span() for found in re.finditer(rf"(?i)(?<![^\W_]){phrase}(?![^\W_])", text))


class PartWords:
    """The vocabulary is sorted, so the words with one prefix are a range of numbers."""

    def __init__(self, texts: Sequence[str]) -> None:
        split = pc.ascii_split_whitespace(pa.array([_spaced(text) + _END for text in texts], pa.string()))
        coded = split.flatten().dictionary_encode()
        order = pc.sort_indices(coded.dictionary).to_numpy()
        self._vocabulary = coded.dictionary.take(order)
        self._words = order.argsort().astype(np.min_scalar_type(len(order)))[coded.indices.to_numpy()]
        self._starts = split.offsets.to_numpy().copy()

    def matching(self, terms: Sequence[Term], among: Flags) -> Flags:
        """Those of some texts that have every wanted term, and no unwanted one."""
        for term in terms:
            if among.any():
                among = among & (self._having(term) != term.is_unwanted)
        return among

    def _having(self, term: Term) -> Flags:
        ranges = [self._range(word) for word in term.words[:-1]] + [self._range(term.words[-1], term.is_prefix)]
        if not all(ranges):
            return np.zeros(len(self._starts) - 1, bool)
        opens = _within(self._words, ranges[0])
        if len(ranges) == 1:
            return np.logical_or.reduceat(opens, self._starts[:-1])
        places = np.flatnonzero(opens)
        for distance, numbers in enumerate(ranges[1:], 1):
            places = places[_within(self._words[places + distance], numbers)]
        return np.diff(places.searchsorted(self._starts)) > 0

    def _range(self, word: str, is_prefix: bool = False) -> range:
        after = word + ("\U0010ffff" if is_prefix else " ")
        return range(*(bisect_left(self._vocabulary, each, key=pa.StringScalar.as_py) for each in (word, after)))


def _spaced(text: str) -> bytes:
    return (text if text.isascii() else _OTHER_PUNCTUATION.sub(" ", text)).lower().encode().translate(_SPACED)


def _within(words: Indices, numbers: range) -> Flags:
    return words == numbers.start if len(numbers) == 1 else (words >= numbers.start) & (words < numbers.stop)
