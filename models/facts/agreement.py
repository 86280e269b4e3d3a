"""How well Situs agrees with an abstractor on one variable."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, confusion_matrix


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


class Agreement(NamedTuple):
    """An estimate is None where the cases cannot give one."""

    cases: int
    positives: int
    """The abstractor's."""
    sensitivity: Estimate | None
    predictive_value: Estimate | None
    kappa: Estimate | None


def agreement(abstracted: Sequence[str | None], found: Sequence[str | None]) -> Agreement:
    """Each has a value a case, or None for a negative. A wrong value counts against both proportions."""
    hits = sum(ours is not None and ours == theirs for ours, theirs in zip(found, abstracted))
    positives, flagged = (sum(value is not None for value in values) for values in (abstracted, found))
    return Agreement(
        cases=len(found),
        positives=positives,
        sensitivity=_proportion(hits, positives),
        predictive_value=_proportion(hits, flagged),
        kappa=_kappa([value or "" for value in abstracted], [value or "" for value in found]),
    )


def _proportion(part: int, whole: int) -> Estimate | None:
    """With Wilson's interval."""
    if not whole:
        return None
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return Estimate(part / whole, float(low), float(high))


def _kappa(first: list[str], second: list[str]) -> Estimate | None:
    """Cohen's. Its interval is Wilson's for the agreement, less chance, and so has a width even where all agree."""
    if len({*first, *second}) < 2:
        return None
    counts = confusion_matrix(first, second)
    chance = float(counts.sum(0) @ counts.sum(1)) / len(first) ** 2
    interval = binomtest(int(counts.trace()), len(first)).proportion_ci(method="wilson")
    low, high = (max((float(end) - chance) / (1 - chance), -1) for end in interval)
    return Estimate(float(cohen_kappa_score(first, second)), low, high)
