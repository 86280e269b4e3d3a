"""The words that may change what a sentence says of a thing."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import Indices
from ...learning.features import Keys, hashes
from ..parsing import Words
from ..phrases import Phrases, lower
from ..table import WordTable
from ..wordlists import phrase_lists, word_lists

GROUPS = word_lists(Path(__file__).with_name("groups.toml"))
_LISTS = phrase_lists(Path(__file__).with_name("cues.toml"))["cues"]
_PHRASES = Phrases(_LISTS | {"year": [f"in {year}" for year in range(1950, 2050)]})
_DENYING = ("no", "none", "not", "without", "denies", "rather")


@lru_cache(20_000)
def has_cue(words: Words) -> bool:
    """Whether a sentence needs a parse to be read. Without a cue it affirms all that it names."""
    return any(match.name for match in _PHRASES.find(lower(words)))


def denials(words: Words) -> set[int]:
    """The places of the words of each cue that denies what follows it."""
    cues = (match for match in _PHRASES.find(lower(words)) if match.name in _DENYING)
    return {place for cue in cues for place in range(cue.first, cue.last + 1)}


@dataclass(frozen=True)
class Cues:
    """The cues of a table, in order. Each runs from `first` to `last`, and is of one of the kinds in cues.toml."""

    first: Indices
    last: Indices
    kind: Keys

    @classmethod
    def find(cls, table: WordTable) -> Self:
        found = [match for match in table.find(_PHRASES) if match.name]
        return cls(
            first=np.array([match.first for match in found], np.intp),
            last=np.array([match.last for match in found], np.intp),
            kind=hashes(match.name for match in found),
        )
