"""Measure how often the analysis finds what is not there, and what is, on simulated hospitals.

    python benchmarks/false_alarms.py [--hospitals 200]

It simulates the tables of a run and no text, so it measures the statistics alone.
"""

import argparse
from collections import Counter

import numpy as np
import pyarrow as pa
from scipy import sparse

from situs.models.comparison.cases import NARRATED, NOTES, OF_ANY_OPERATION, Cohort, Trait
from situs.models.comparison.cohorts import Comparison
from situs.models.comparison.measures import is_shared, shared_steps
from situs.models.comparison.overall import Overall
from situs.models.comparison.regression import Patients, estimate_effect
from situs.models.comparison.tally import Tally
from situs.models.events import load_procedures
from situs.pipelines.synthetic.outcomes import simulate_patients

PROCEDURES = load_procedures()
OPERATIONS = ("appendectomy", "cholecystectomy", "inguinal_hernia")
SURGEONS, MONTHS = 8, 24
HABITS = {
    "chosen at random": [0.3] * 12,
    "chosen for sicker patients": [0.1] * 12,
    "fixed by the surgeon": [0, 1] * 6,
    "nearly fixed by the surgeon": [0.07, 0.93] * 6,
}


def cohort_cells(name: str, random: np.random.Generator) -> Tally:
    """Operations differ in their rates, and surgeons in their mix of operations and in nothing else."""
    procedure, surgeons = PROCEDURES[name], np.repeat(np.arange(SURGEONS), MONTHS)
    notes = 1 + random.poisson(random.exponential(3, SURGEONS)[surgeons])
    counts = {NOTES: notes, NARRATED: notes}
    for step in procedure.step_ids:
        for status, own in zip(("missing", "not_done", "documented"), random.multinomial(notes, _rates(random)).T):
            counts[Trait(status, step)] = own
            if kind := shared_steps(procedure).get(step):
                counts[Trait(status, kind, OF_ANY_OPERATION)] = own
        counts[Trait("equipped", step)] = notes
        for instrument, own in zip(("clip", "loop", "stapler"), random.multinomial(notes, _rates(random)).T):
            counts[Trait("instrument", step, instrument)] = own
    for variable in ("drain", "injury"):
        counts[Trait("fact", variable, "yes")] = counts[Trait("stated", variable)] = random.binomial(
            notes, _rates(random)[0]
        )
    rows = {field: [value] * len(notes) for field, value in Cohort(name, name, "open")._asdict().items()}
    rows["month"] = [f"{2022 + month // 12}-{month % 12 + 1:02}" for month in range(MONTHS)] * SURGEONS
    table = pa.table(rows | {"surgeon_id": surgeons.astype(str)})
    return Tally(table, list(counts), sparse.csr_array(np.column_stack(list(counts.values())).astype(float)))


def _rates(random: np.random.Generator) -> np.ndarray:
    return random.dirichlet([1, 0.5, 6])


def is_flagged(random: np.random.Generator) -> bool:
    cohorts, practices = {name: cohort_cells(name, random) for name in OPERATIONS}, SURGEONS * len(OPERATIONS)
    within = (Comparison(Cohort(name, name, "open"), PROCEDURES[name], own, practices) for name, own in cohorts.items())
    overall = Overall(Tally.join(cohorts.values()).keeping(is_shared), [], PROCEDURES)
    return any(comparison.flags for comparison in (overall, *within))


def patients(habit: str, effect: float, random: np.random.Generator) -> Patients:
    """Sicker patients do worse, and so do those of some surgeons."""
    by_case_mix = 0.6 if "sicker" in habit else 0
    return simulate_patients(random, effect=effect, habits=HABITS[habit], skill=0.15, by_case_mix=by_case_mix)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hospitals", type=int, default=200)
    hospitals, random = parser.parse_args().hospitals, np.random.default_rng(0)
    print(f"{sum(is_flagged(random) for _ in range(hospitals))} of {hospitals} hospitals have a false flag")
    for habit in HABITS:
        found = Counter()
        for effect in (0, 0.15) * hospitals:
            estimate = estimate_effect(patients(habit, effect, random))
            found[effect] += bool(estimate and estimate.difference.p_value < 0.05)
        print(f"{habit}: p < 0.05 in {found[0] / hospitals:.1%} with no effect, {found[0.15] / hospitals:.1%} with one")


if __name__ == "__main__":
    main()
