"""A rate's confidence interval, and whether one group's rate stands out from another's."""

from functools import reduce
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, softmax

FEWEST_NOTES = 5
"""Below this a surgeon is neither ranked nor flagged."""
_Z = 1.959964
_FALSE_ALARMS = 0.01
"""The chance of any flag of one family of tests, where all surgeons are alike and none changes."""


def wilson(notes: float, among: float) -> tuple[float, float]:
    """Wilson's interval, at 95%. It holds up for few notes, and at 0% and 100%."""
    centre = notes + _Z**2 / 2
    spread = _Z * sqrt(notes * (among - notes) / among + _Z**2 / 4)
    return abs(round((centre - spread) / (among + _Z**2), 6)), round((centre + spread) / (among + _Z**2), 6)


def rate_columns(name: str, notes: int, among: int, others: float | None) -> dict[str, float | None]:
    low, high = wilson(notes, among) if among else (None, None)
    rate = notes / among if among else None
    return {f"{name}_rate": rate, f"{name}_low": low, f"{name}_high": high, f"{name}_others": others}


def share(notes: float, among: float) -> float | None:
    return notes / among if among else None


class Contrast(NamedTuple):
    """One group's notes against another's. Each array has an element a stratum of like operations."""

    notes: NDArray[np.int64]
    among: NDArray[np.int64]
    other_notes: NDArray[np.int64]
    other_among: NDArray[np.int64]

    def _in_common(self) -> "Contrast":
        has_both = (self.among > 0) & (self.other_among > 0)
        return Contrast(*(counts[has_both] for counts in self))

    @property
    def expected(self) -> float | None:
        """The other group's rate, had it done the same operations as the first."""
        _, among, other_notes, other_among = self._in_common()
        return round(float(among @ (other_notes / other_among) / among.sum()), 12) if len(among) else None

    def stands_out(self, *, margin: float, tests: int) -> bool:
        """Whether the rate is above the expected one by `margin`, and by more than chance would give in so many tests.

        The margin matters in a large corpus, where a difference too small to act on is still significant.
        """
        common = self._in_common()
        if min(common.among.sum(), common.other_among.sum()) < FEWEST_NOTES:
            return False
        if common.notes.sum() / common.among.sum() - (self.expected or 0) < margin:
            return False
        return common.p_value() * tests < _FALSE_ALARMS  # Bonferroni's correction.

    def p_value(self) -> float:
        """The exact Cochran-Mantel-Haenszel test, one-sided. With one stratum it is Fisher's."""
        chances = map(_hypergeometric, self.notes + self.other_notes, self.among, self.other_among)
        return float(reduce(np.convolve, chances)[self.notes.sum() :].sum())


def _hypergeometric(hits: int, among: int, other_among: int) -> NDArray[np.float64]:
    """The chance that 0, 1, 2... of the hits fall in the first group. scipy.stats would take a second to import."""
    own = np.arange(min(among, hits) + 1)
    return softmax(-gammaln(np.array([own, among - own, hits - own, other_among - hits + own]) + 1).sum(0))


def may_stand_out(notes: NDArray, among: NDArray, other_notes: NDArray, other_among: NDArray) -> NDArray[np.bool_]:
    """A quick sieve before the exact test, which needs more than 2.3 standard deviations. Strata are the first axis."""
    hits, whole = notes + other_notes, np.maximum(among + other_among, 2)
    mean = among * hits / whole
    variance = mean * (1 - hits / whole) * other_among / (whole - 1)
    return ((notes - mean) * (among * other_among > 0)).sum(0) > 2 * np.sqrt(variance.sum(0))
