"""Outcomes with planted effects, real and only confounded."""

import numpy as np
import pytest

from situs.models.comparison.regression import estimate_effect
from situs.pipelines.synthetic.outcomes import simulate_patients


def hospital(seed, **settings):
    return simulate_patients(np.random.default_rng(seed), **settings)


CASES = {
    "at random": {},
    "confounded by the case mix": {"by_case_mix": 0.6},
    "each surgeon always the same": {"habits": [0, 1] * 6, "skill": 0.15},
    "each surgeon nearly always the same": {"habits": [0.07, 0.93] * 6, "skill": 0.15},
    "one surgeon's habit, who has bad results": {"habits": [0.9] + [0.05] * 11, "skill": [0.3] + [0] * 11},
    "three surgeons": {"surgeons": 3, "habits": [0.2, 0.5, 0.8], "skill": [0, 0.1, 0.2]},
    "one surgeon": {"surgeons": 1},
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("effect", [0, 0.15])
def test_the_interval_holds_the_planted_effect(case, effect):
    found = [estimate_effect(hospital(seed, effect=effect, **CASES[case])).difference for seed in range(40)]
    assert sum(each.interval[0] <= effect <= each.interval[1] for each in found) >= 34
    assert sum(each.p_value < 0.05 for each in found) >= (30 if effect else 0)
    assert np.mean([each.value for each in found]) == pytest.approx(effect, abs=0.02)


def test_what_only_one_surgeon_does_cannot_be_told_from_that_surgeon():
    assert estimate_effect(hospital(0, habits=[1] + [0] * 11, skill=[0.3] + [0] * 11)) is None


def test_within_surgeons_it_is_least_squares_with_an_intercept_each():
    patients = hospital(0, effect=0.1, surgeons=2, habits=[0.2, 0.6])
    design = np.column_stack([patients.exposed, patients.case_mix, np.eye(2)[patients.surgeon]])
    coefficients = np.linalg.lstsq(design, patients.outcome)[0]
    effect = estimate_effect(patients)
    design[:, 0] = 1
    assert (effect.difference.value, effect.rate.value) == pytest.approx(
        (coefficients[0], (design @ coefficients).mean())
    )
