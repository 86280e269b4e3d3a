"""Find the sentences that tell the operation, under any heading or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, totals
from ..learning.features import Features, Keys, combine
from ..learning.linear import Linear
from ..learning.storage import StoredModel
from ..text.documents import BatchWords
from .sections import Section

FINDER = Path(__file__).with_name("finder")
_MOST_FOR, _MOST_AGAINST = 3.0, -2.0
"""One sentence's say, in log odds. An aside in the middle of a narrative must not cut it in two."""


class Stretch(NamedTuple):
    """The run of sentences that reads most like a narrative."""

    sentences: range
    evidence: float
    """The sum of their log odds by their words alone."""


@dataclass(frozen=True)
class Outline:
    """The sentences of a batch of notes, end to end, as features."""

    wording: Features
    places: Keys
    """Features of where each sentence stands."""
    bounds: Indices

    @classmethod
    def of(cls, notes: BatchWords, sections: Sequence[Sequence[Section]]) -> Self:
        table = notes.table
        words = np.flatnonzero(~table.empty)
        keys = np.column_stack([table.form[words], combine("pair", table.form[words - 1], table.form[words])])
        wording = Features(keys.ravel(), 2 * totals(table.stops - table.begins))

        layout = [(part.kind, len(part.sentences), part is note[-1]) for note in sections for part in note]
        kinds, sizes, lasts = np.array(layout, np.int64).reshape(-1, 3).T
        offset = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        kind, size, last = (np.repeat(column, sizes) for column in (kinds, np.log2(sizes + 1).astype(int), lasts))
        places = [
            combine("kind+size", kind, np.minimum(size, 4)),
            combine("kind+offset", kind, np.log2(np.minimum(offset, 7) + 1).astype(int)),
            combine("kind+last", kind, last),
        ]
        return cls(wording, np.column_stack(places), notes.bounds)


@dataclass(frozen=True)
class NarrativeFinder:
    """One classifier reads a sentence's words. The other weighs that, and its neighbours', with the headings."""

    by_wording: Linear
    in_context: Linear

    def __call__(self, outline: Outline) -> list[Stretch]:
        alone = self.by_wording.log_odds(outline.wording)
        odds = np.clip(self.in_context.log_odds(context(outline, alone)), _MOST_AGAINST, _MOST_FOR)
        in_favour, stretches = np.clip(alone, 0, _MOST_FOR), []
        for first, last in pairwise(outline.bounds.tolist()):
            best = _best_run(odds[first:last])
            evidence = in_favour[first + best.start : first + best.stop].sum()
            stretches.append(Stretch(best, float(evidence)))
        return stretches


@cache
def narrative_finder() -> NarrativeFinder:
    arrays = StoredModel.read(FINDER, "events").arrays()
    return NarrativeFinder(Linear.from_arrays(arrays, "by_wording"), Linear.from_arrays(arrays, "in_context"))


def context(outline: Outline, alone: NDArray[np.float32]) -> Features:
    """Each sentence's place, and the odds by wording of it and of its neighbours in the note."""
    sizes = np.diff(outline.bounds)
    first, last = np.repeat(outline.bounds[:-1], sizes), np.repeat(outline.bounds[1:] - 1, sizes)
    around = np.clip(np.arange(len(alone))[:, None] + np.arange(-2, 3), first[:, None], last[:, None])
    return Features.of_columns([outline.places], np.clip(alone, -4, 4)[around])


def _best_run(odds: NDArray[np.float32]) -> range:
    sums = np.concatenate([[0], odds.cumsum()])
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    return range(int(sums[: stop + 1].argmin()), stop)
