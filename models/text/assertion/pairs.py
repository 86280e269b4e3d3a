"""Pair each span with the cues that could speak of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Indices, ranges
from ..table import WordTable
from .cues import Cues

_CUES_BEFORE, _CUES_AFTER = 4, 2
_REACH_AFTER = 14
"""In words. A cue before a span reaches to the end of its sentence, as a list of risks does."""


@dataclass(frozen=True)
class Pairs:
    """A row a pair, in the order of the spans. `span` and `cue` are numbers; `first` and `last` are places."""

    span: Indices
    cue: Indices
    first: Indices
    last: Indices

    @classmethod
    def find(cls, table: WordTable, cues: Cues, first: Indices, last: Indices) -> Self:
        """A cue inside a span is part of its name, as in "no appetite", and is not paired with it."""
        sentence = table.sentence[first]
        ended_before, begun_inside = cues.last.searchsorted(first), cues.first.searchsorted(last, "right")
        lowest = np.maximum(cues.first.searchsorted(table.begins[sentence]), ended_before - _CUES_BEFORE)
        reach = np.minimum(table.stops[sentence], last + _REACH_AFTER)
        highest = np.minimum(cues.first.searchsorted(reach), begun_inside + _CUES_AFTER)
        span, cue = ranges(lowest, highest)
        outside = (cue < ended_before[span]) | (cue >= begun_inside[span])
        span, cue = span[outside], cue[outside]
        return cls(span=span, cue=cue, first=first[span], last=last[span])

    def __len__(self) -> int:
        return len(self.span)
