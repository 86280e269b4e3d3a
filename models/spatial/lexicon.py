"""What is known of words and names before any label: evidence for the classifiers, kept inside the model."""

from collections.abc import Mapping, Sequence
from enum import IntFlag
from functools import cached_property, lru_cache
from itertools import compress
from struct import Struct
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from ..learning.features import Keys, combine
from ..learning.linear import KeyIndex
from ..memo import by_word
from ..text.plurals import singular
from ..text.sides import ABBREVIATIONS
from ..text.spelling import Speller
from ..text.vectors import word_vectors

LONGEST_NAME = 5
"""In words."""
_COMMONEST = 64
"""A word of rarity n is about this times 2ⁿ in English's order of frequency."""
_FAMILIAR = "anatomy disorder finding predicate"

WORD_COLUMNS = ("form", "stem", "prefix", "ending", "suffix", "long_suffix", "row", "vector", "edits", "shape")
"""The hashes and small numbers that describe a written form.

The stem is the singular, after any correction of spelling, and `edits` is how many letters were corrected.
"""
_WORD = Struct(f"{len(WORD_COLUMNS)}I")


class Name(IntFlag):
    """The lists that hold a run of words."""

    DISORDER = 1
    ANATOMY = 2
    LAY_DISORDER = 4
    LAY_ANATOMY = 8
    FIXED = 16
    INDICATOR = 32
    PREDICATE = 64
    LAY_WORDING = 128
    """One that the normalizer has a concept for."""


def name_key(stems: Sequence[Keys]) -> Keys:
    """The hash of each name, from a column of stems for each of its words."""
    return combine("name", *stems)


class Lexicon:
    """Row 0 stands for unknown words."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = {name: array for name, array in arrays.items() if name.startswith("lexicon.")}
        self.words: list[str] = arrays["lexicon.words"].tobytes().decode().split("\n")
        self.groups: NDArray[np.uint64] = arrays["lexicon.groups"]
        """For each word, a bit for each group of recipes/relations/groups.toml."""
        self.traits: NDArray[np.uint8] = arrays["lexicon.traits"]
        """For each word: its main group, how rare it is in English, and four counts of its uses in names, as the
        head and as another word, of disorders and of anatomy. All but the first are logarithms."""
        self._bits = {str(name): 1 << bit for bit, name in enumerate(arrays["lexicon.group_names"])}
        self._names = KeyIndex(np.cumsum(arrays["lexicon.name_gaps"], dtype=np.uint32))
        self._name_lists = np.append(arrays["lexicon.name_lists"], np.uint8(0))
        self._rows = dict(zip(self.words, range(len(self.words))))
        self._common, self._correctable = arrays["lexicon.common"], arrays["lexicon.correctable"]
        self._vectors = word_vectors().index
        self._described = by_word(self._describe)
        self.mask = lru_cache(None)(self._mask)

    def describe(self, words: Sequence[str]) -> Keys:
        """A row for each of `WORD_COLUMNS`, and a column a word."""
        return np.frombuffer(b"".join(map(self._described, words)), np.uint32).reshape(len(words), -1).T.copy()

    def lists(self, keys: Keys) -> NDArray[np.uint8]:
        """The `Name` flags of each `name_key`."""
        return self._name_lists[self._names(keys)]

    def _mask(self, groups: str) -> np.uint64:
        return np.uint64(sum(self._bits[name] for name in groups.split()))

    def _describe(self, written: str) -> bytes:
        form = written.lower()
        form = ABBREVIATIONS.get(form, form)
        known, edits = form if form in self._rows else singular(form), 0
        # A short word in capitals is an abbreviation, and one edit away from many others.
        if known not in self._rows and not (written.isupper() and len(form) < 5):
            known, edits = self._corrected(form) or (known, 0)
        row = self._rows.get(known, 0)
        # Rare words get no vector even if there is one, since in a user's text most of them would have none.
        vector = self._vectors.get(known, 0) if self._common[row] else 0
        shape = 2 * _case(written) + (len(form) < 5)
        parts = form, singular(known), form[:4], form[-2:], form[-3:], form[-5:]
        return _WORD.pack(*map(crc32, map(str.encode, parts)), row, vector, edits, shape)

    def _corrected(self, form: str) -> tuple[str, int] | None:
        """The word that was likeliest meant, and its distance. Any unknown word gets here, so few edits are allowed."""
        for meant, *rest in self._speller.suggest(form, 1 if len(form) < 7 else 2):
            if not rest:
                return meant, OSA.distance(form, meant)
        return None

    @cached_property
    def _speller(self) -> Speller:
        """It knows this lexicon's words alone, so that the vocabulary in use never changes a feature."""
        rows = np.flatnonzero(self._correctable)
        words = [self.words[row] for row in rows.tolist()]
        ranks = _COMMONEST * 2.0 ** self.traits[rows, 1]
        is_familiar = self.groups[rows] & self.mask(_FAMILIAR) != 0
        return Speller(english=dict(zip(words, ranks.astype(int).tolist())), familiar=compress(words, is_familiar))


def _case(word: str) -> int:
    if word.islower():
        return 1
    if word.istitle():
        return 2
    if word.isupper():
        return 3
    return 4 if word.isdigit() else 0
