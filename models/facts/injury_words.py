"""The classes of words in injuries.toml, as numbers."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Flags, Indices

_FILE = Path(__file__).with_name("injuries.toml")
HARMS, HINTS, _HINTED_OF, STRUCTURES, _BYSTANDERS, _OPENED_BY, SIGNALS, OPERATIONS, READING = (
    {name: frozenset(words.split()) for name, words in table.items()}
    for table in tomllib.loads(_FILE.read_text("utf-8")).values()
)


def can_be_harmed(structures: Indices) -> Flags:
    return (structures > 0) & (structures <= len(STRUCTURES))


def hinted_of() -> Flags:
    """A row a kind of hint, and a column a structure."""
    return np.array([[name in _HINTED_OF[kind] for name in ("", *STRUCTURES, *_BYSTANDERS)] for kind in HINTS])


def signal_flags(signals: Indices) -> Flags:
    return (signals[:, None] >> np.arange(len(SIGNALS)) & 1).astype(bool)


def violent_kinds() -> list[int]:
    return [number for number, name in enumerate(HARMS, 1) if name in READING["violent"]]


def repair_signals() -> Flags:
    return np.isin(list(SIGNALS), ("repair", "closed", "bleeding"))


@cache
def lexicon() -> tuple[dict[str, int], Indices]:
    """Each listed word's row, and the rows: kind, structure, signals and what it opens. Other words have row 0."""
    kinds, structures = ([*one.values(), *other.values()] for one, other in ((HARMS, HINTS), (STRUCTURES, _BYSTANDERS)))
    opening = [_OPENED_BY.get(name, frozenset()) for name in STRUCTURES]
    words = sorted(frozenset().union(*kinds, *structures, *opening, *SIGNALS.values()))
    numbers = {word: number for number, word in enumerate(words, 1)}
    entries = np.zeros((len(words) + 1, 4), np.intp)
    for column, lists in enumerate((kinds, structures)):
        for number, listed in enumerate(lists, 1):
            entries[[numbers[word] for word in listed], column] = number
    for column, lists, lowest in ((2, SIGNALS.values(), 0), (3, opening, 1)):
        for bit, listed in enumerate(lists, lowest):
            entries[[numbers[word] for word in listed], column] |= 1 << bit
    return numbers, entries
