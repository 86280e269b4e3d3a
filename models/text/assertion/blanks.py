"""Find what a template offered and its writer never filled in or chose."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Flags
from ...learning.features import among
from ..parsing import UNFILLED
from ..table import WordTable

MARKS = frozenset((UNFILLED, "[", "{"))
"""A sentence with none of these words has no blank."""

# These read words that are joined by spaces. A list may run past the end of its sentence.
_EMPTY_BOX = r"\[ (?:_+ )?\]"
_LIST = re.compile(r"\{(?=[^{}]*[/:])[^{}]*\}?")
_CHECKLIST = re.compile(r"(?:[•*-] )?\[ (?:\S+ )?\]")
_UNTICKED = re.compile(rf"{_EMPTY_BOX}[^\[]*")
_UNTICKED_AT_END = re.compile(rf"[^\[]*{_EMPTY_BOX}(?: \.)?")


def unanswered(table: WordTable) -> Flags:
    """The words of an unresolved list, beside an empty box, or said of a field that is unfilled: "*** was placed"."""
    found = table.unfilled.copy()
    if found.any():
        is_copula = among(table.form, "was were is are")
        after_blank = table.previous(~is_copula)
        found |= table.unfilled[after_blank] | table.unfilled[table.theme]
    for first in np.unique(table.first[among(table.form, "[ {")]).tolist():
        found[[first + place for place in _unchosen(table.lowered[first : table.last[first] + 1])]] = True
    return found


def _unchosen(words: Sequence[str]) -> set[int]:
    """The places of the words in an unresolved list, "{closed/not closed:123}", or beside an empty box, "[ ]"."""
    text = " ".join(words)
    if _UNTICKED_AT_END.fullmatch(text):
        return set(range(len(words)))
    # In the middle of prose, empty brackets are a word that the typist missed.
    matches = [*_LIST.finditer(text), *(_UNTICKED.finditer(text) if _CHECKLIST.match(text) else ())]
    places = set[int]()
    for match in matches:
        first = text.count(" ", 0, match.start())
        places.update(range(first, first + len(match[0].split())))
    return places
