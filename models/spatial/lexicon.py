"""What is known of words and names before any label: evidence for the classifiers, kept inside the model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntFlag
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..learning.features import Keys, combine
from ..learning.linear import KeyIndex
from ..text.plurals import singular
from ..text.sides import ABBREVIATIONS
from ..text.vectors import word_vectors

LONGEST_NAME = 5
"""In words."""


class Name(IntFlag):
    """The lists that hold a run of words."""

    DISORDER = 1
    ANATOMY = 2
    LAY_DISORDER = 4
    LAY_ANATOMY = 8
    FIXED = 16
    INDICATOR = 32


class Word(NamedTuple):
    """Hashes and small numbers that describe one written form."""

    form: int
    stem: int
    """Of the singular, after any correction of spelling."""
    row: int
    vector: int
    edits: int
    """How many letters were corrected."""
    shape: int
    prefix: int
    ending: int
    suffix: int
    long_suffix: int


def name_key(stems: Sequence[Keys]) -> Keys:
    """The hash of each name, from a column of stems for each of its words."""
    return combine("name", *stems)


class Lexicon:
    """Row 0 stands for unknown words. The others come likeliest first, which breaks ties between spellings."""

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
        self.describe = lru_cache(1 << 16)(self._describe)
        self.mask = lru_cache(None)(self._mask)
        self._spellings = lru_cache(1 << 11)(self._near)

    def lists(self, keys: Keys) -> NDArray[np.uint8]:
        """The `Name` flags of each `name_key`."""
        return self._name_lists[self._names(keys)]

    def _mask(self, groups: str) -> np.uint64:
        return np.uint64(sum(self._bits[name] for name in groups.split()))

    def _describe(self, written: str) -> Word:
        form = ABBREVIATIONS.get(written.lower(), written.lower())
        known, edits = form if form in self._rows else singular(form), 0
        # A short word in capitals is an abbreviation, and one edit away from many others.
        if known not in self._rows and form.isalpha() and len(form) >= (5 if written.isupper() else 3):
            spellings = self._spellings(form[0], len(form))
            match = process.extractOne(form, spellings, scorer=OSA.distance, score_cutoff=_edits(len(form)))
            known, edits = match[:2] if match else (known, 0)
        row = self._rows.get(known, 0)
        # Rare words get no vector even if there is one, since in a user's text most of them would have none.
        vector = self._vectors.get(known, 0) if self._common[row] else 0
        case = 1 if written.islower() else 2 if written.istitle() else 3 if written.isupper() else 4 * written.isdigit()
        parts = form, singular(known), form[:4], form[-2:], form[-3:], form[-5:]
        form_key, stem, *affixes = [crc32(part.encode(errors="replace")) for part in parts]
        return Word(form_key, stem, row, vector, int(edits), case * 2 + (len(form) < 5), *affixes)

    def _near(self, initial: str, length: int) -> list[str]:
        """The words that a misspelling may stand for. Writers seldom get the first letter wrong."""
        return [word for word in self._by_initial.get(initial, ()) if abs(len(word) - length) <= _edits(length)]

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        by_initial = defaultdict(list)
        for row in np.flatnonzero(self._correctable).tolist():
            by_initial[self.words[row][0]].append(self.words[row])
        return by_initial


def _edits(length: int) -> int:
    return 1 if length < 7 else 2
