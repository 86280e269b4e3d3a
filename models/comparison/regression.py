"""The difference that an exposure makes to an outcome, at the same case mix, where patients share surgeons.

It is a linear model with an intercept for each surgeon. The intercepts are either fixed, which compares each surgeon's
patients with each other, or random, which also compares surgeons.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import stdtr, stdtrit

from ..arrays import Indices

Vector = NDArray[np.float64]

_FEWEST_SURGEONS = 2.5
"""With fewer on either side, weighted by their notes, an exposure cannot be told from its surgeons."""
_LEAST_CONTRAST = 2.0
"""The exposure's sum of squares that must be left after adjustment. Four notes against four have this much."""
_TINY = 1e-9


class Estimate(NamedTuple):
    value: float
    error: float
    freedom: float

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%."""
        spread = float(stdtrit(self.freedom, 0.975)) * self.error
        return self.value - spread, self.value + spread

    @property
    def p_value(self) -> float:
        return 2 * float(stdtr(self.freedom, -abs(self.value) / self.error)) if self.error > _TINY else 1.0


class Effect(NamedTuple):
    difference: Estimate
    rate: Estimate
    """The outcome's mean, had all of these patients had the exposure."""
    within_surgeons: bool


@dataclass(frozen=True, kw_only=True)
class Patients:
    outcome: Vector
    exposed: Vector
    case_mix: NDArray[np.float64]
    """A column for each thing to adjust for."""
    surgeon: Indices
    stratum: Indices


class _Groups:
    def __init__(self, labels: Indices) -> None:
        _, self.numbers, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self._members = sparse.csr_array((np.ones(len(labels)), (self.numbers, np.arange(len(labels)))))

    def sums(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return self._members @ values

    def centred(self, columns: NDArray[np.float64], by: Vector | float = 1.0) -> NDArray[np.float64]:
        """Less `by` times the mean of their group."""
        return columns - (self.sums(columns) * (by / self.sizes)[:, None])[self.numbers]


def estimate_effect(patients: Patients) -> Effect | None:
    """None where the exposure cannot be told from the case mix or the surgeons."""
    model = _Model(patients)
    fixed = model.effect(within_surgeons=True)
    sides = (model.surgeons.sums(side) for side in (patients.exposed, 1 - patients.exposed))
    if min(notes.sum() ** 2 / (notes @ notes) for notes in sides) < _FEWEST_SURGEONS:
        return fixed
    random = model.effect(within_surgeons=False)
    if not (fixed and random):
        return fixed or random
    # Hausman's test: where the two disagree, the surgeons who favour the exposure differ in some other way too.
    gap, spread = (
        fixed.difference.value - random.difference.value,
        fixed.difference.error**2 - random.difference.error**2,
    )
    agree = gap**2 <= 4 * spread
    return random if agree and np.ptp(random.difference.interval) < np.ptp(fixed.difference.interval) else fixed


class _Model:
    def __init__(self, patients: Patients) -> None:
        self.patients, self.surgeons, self.strata = patients, _Groups(patients.surgeon), _Groups(patients.stratum)
        case_mix = patients.case_mix[:, np.ptp(patients.case_mix, axis=0) > 0]
        self.columns = self.strata.centred(
            np.column_stack([patients.outcome, patients.exposed, case_mix / case_mix.std(0)])
        )
        self.within = self.surgeons.centred(self.columns)
        residuals, rank = _residuals(self.within[:, 0], self.within[:, 1:])
        self.freedom = len(residuals) - rank - len(self.surgeons.sizes) - len(self.strata.sizes) + 1
        self.patient_variance = residuals @ residuals / max(self.freedom, 1)
        self.surgeon_variance = self._surgeon_variance()

    def _surgeon_variance(self) -> float:
        """By Henderson's third method."""
        design = np.column_stack([np.ones(len(self.columns)), self.columns[:, 1:]])
        residuals, rank = _residuals(self.columns[:, 0], design)
        sums, count = self.surgeons.sums(design), len(residuals)
        weight = count - np.trace(np.linalg.pinv(design.T @ design, _TINY, hermitian=True) @ sums.T @ sums)
        excess = residuals @ residuals - (count - rank - len(self.strata.sizes) + 1) * self.patient_variance
        return max(excess / weight, 0) if weight > 1 else 0

    def effect(self, *, within_surgeons: bool) -> Effect | None:
        patients, sizes, count = self.patients, self.surgeons.sizes, len(self.columns)
        if self.freedom < 10:
            return None
        share = np.sqrt(
            (self.patient_variance + _TINY) / (self.patient_variance + _TINY + sizes * self.surgeon_variance)
        )
        removed = 1.0 if within_surgeons else 1 - share
        columns = self.surgeons.centred(np.column_stack([self.columns, np.ones(count)]), removed)
        exposure, _ = _residuals(columns[:, 1], columns[:, 2:])
        if exposure @ exposure < _LEAST_CONTRAST:
            return None
        # Both estimates are weighted sums of the outcomes, from which their variances follow.
        weights = self.strata.centred(self.surgeons.centred(exposure[:, None], removed))[:, 0] / (exposure @ exposure)
        residuals, _ = _residuals(self.within[:, 0], self.within[:, 1:])
        squares = residuals**2 * count / self.freedom
        rate_weights = 1 / count + (1 - patients.exposed.mean()) * weights
        return Effect(self._estimate(weights, squares), self._estimate(rate_weights, squares), within_surgeons)

    def _estimate(self, weights: Vector, squares: Vector) -> Estimate:
        # White's variance is too small for a group in which a rare outcome happens not to occur, and the usual one
        # for a group whose outcomes vary more. So the larger is taken.
        of_patients = max(weights**2 @ squares, weights @ weights * self.patient_variance)
        by_surgeon = self.surgeons.sums(weights) ** 2
        variance = of_patients + self.surgeon_variance * by_surgeon.sum() + _TINY**3
        # Satterthwaite's degrees of freedom: the part that rests on comparing surgeons has only as many as they.
        between = min(by_surgeon @ (self.surgeon_variance + self.patient_variance / self.surgeons.sizes) / variance, 1)
        surgeons = len(by_surgeon)
        of_surgeons = between**2 / max(surgeons - 2, 1) if surgeons > 1 else 0
        freedom = 1 / max(of_surgeons + (1 - between) ** 2 / self.freedom, 1 / self.freedom)
        return Estimate(float(weights @ self.patients.outcome), float(np.sqrt(variance)), float(freedom))


def _residuals(values: Vector, design: NDArray[np.float64]) -> tuple[Vector, int]:
    """Of least squares, with the rank of the design."""
    coefficients, _, rank, _ = np.linalg.lstsq(design.T @ design, design.T @ values, rcond=_TINY)
    return values - design @ coefficients, int(rank)
