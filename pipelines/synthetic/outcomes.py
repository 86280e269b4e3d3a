"""Synthetic patients whose outcomes have a planted effect, for checking the statistics."""

from collections.abc import Sequence

import numpy as np

from ...models.comparison.regression import Patients


def simulate_patients(
    random: np.random.Generator,
    *,
    effect: float = 0.0,
    habits: Sequence[float] | None = None,
    skill: float | list[float] = 0.0,
    by_case_mix: float = 0.0,
    surgeons: int = 12,
    patients: int = 1500,
) -> Patients:
    """Sicker patients do worse, and are exposed more often by `by_case_mix`.

    `habits` are the surgeons' rates of the exposure. `skill` is what each adds to the outcome's rate, or else the most
    that any adds.
    """
    surgeon, is_sick = random.integers(surgeons, size=patients), random.random(patients) < 0.25
    habit = np.array(habits or [0.3] * surgeons)[surgeon]
    exposed = random.random(patients) < habit + by_case_mix * is_sick
    added = np.array(skill) if isinstance(skill, list) else random.uniform(0, skill, surgeons)
    outcome = random.random(patients) < 0.04 + 0.25 * is_sick + effect * exposed + added[surgeon]
    return Patients(
        outcome=outcome.astype(np.float64),
        exposed=exposed.astype(np.float64),
        case_mix=is_sick[:, None].astype(np.float64),
        surgeon=surgeon,
        stratum=surgeon * 0,
    )
