"""An outcome's rate by instrument and by fact, crude and adjusted. It shows association, never cause."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy.special import stdtrit

from ..arrays import Indices
from ..events.procedure import Procedure
from ..facts.variables import NOT_YES, YES
from .cases import Cohort, Trait
from .measures import Measure, count, is_silence
from .rates import FEWEST_NOTES, wilson
from .regression import Effect, Patients, Vector, estimate_effect
from .tally import Tally, number_rows

Row = dict[str, Any]

FEWEST_PATIENTS = 20
"""A smaller cohort has crude rates only."""
_FALSE_ALARMS = 0.05
"""The chance that anything at all is called associated with an outcome that depends on nothing."""
_PATIENTS_A_TERM = 10
_ARISING = frozenset(
    ("injury", "conversion", "bile_leak", "csf leak", "dural tear", "capsular tear", "vitreous prolapse",
     "pneumothorax", "arterial puncture", "extravasation", "extension", "atony")
)  # fmt: skip
"""Findings that arise in the operation. They may follow from the technique, so they are no case mix."""


class Outcome(NamedTuple):
    column: str
    is_flag: bool


def outcome_rows(
    outcome: Outcome,
    cohort: Cohort,
    cases: Tally,
    measures: Sequence[Measure],
    procedure: Procedure | None,
    cohorts: int,
) -> list[Row]:
    """`cases` has a row a note, and may be of several cohorts. `cohorts` is how many are tested in all."""
    values, is_known = cases.sums([[Trait(kind, outcome.column)] for kind in ("outcome", "has_outcome")]).T
    if is_known.sum() < FEWEST_NOTES:
        return []
    exposures = [m for m in measures if m.kind in ("fact", "instrument") and m.value != NOT_YES and not is_silence(m)]
    exposed, among = count(exposures, cases)
    terms = _case_mix(cases, procedure)
    # A finding weighs differently in each operation, so across them it makes strata in place of a term.
    findings = [] if procedure else [trait for trait in terms if trait.kind == "finding"]
    terms = [trait for trait in terms if trait not in findings]
    case_mix = cases.sums([[trait] for trait in terms])
    surgeon, stratum = number_rows(cases.rows["surgeon_id"])[1], _strata(cases, findings)
    has_surgeon, rows = cases.rows["surgeon_id"].is_valid().to_numpy(), []
    stratified = () if procedure else ("operation", "findings")
    for number, measure in enumerate(exposures):
        own = np.flatnonzero(among[:, number] * is_known)
        has = exposed[own, number] > 0
        if len(own) < FEWEST_NOTES or not has.any():
            continue
        row = {"outcome": outcome.column, "is_flag": outcome.is_flag, **cohort._asdict(), **measure.columns()}
        row["instrument"] = measure.value if measure.kind == "instrument" else None
        row["surgeons"] = len(np.unique(surgeon[own][has & has_surgeon[own]]))
        row |= _crude(values[own][has], values[own][~has], outcome.is_flag)
        if len(own) >= FEWEST_PATIENTS and min(has.sum(), (~has).sum()) >= FEWEST_NOTES:
            used = _usable(terms, case_mix[own], measure)
            patients = Patients(
                outcome=values[own],
                exposed=has * 1.0,
                case_mix=case_mix[own][:, used],
                surgeon=surgeon[own],
                stratum=stratum[own],
            )
            if effect := estimate_effect(patients):
                names = ", ".join(dict.fromkeys([*stratified, *(terms[term].subject for term in used)]))
                row |= _adjusted(effect, outcome.is_flag) | {"adjusted_for": names}
        rows.append(row)
    tests = cohorts * sum("p_value" in row for row in rows)
    return [row | {"associated": "p_value" in row and row["p_value"] * tests < _FALSE_ALARMS} for row in rows]


def is_case_mix(trait: Trait) -> bool:
    """What the patient came with, in any operation."""
    return trait.kind == "case_mix" or (trait.kind == "finding" and trait.subject not in _ARISING)


def _case_mix(cases: Tally, procedure: Procedure | None) -> list[Trait]:
    """The user's own columns first, and then the commonest."""
    variables = {each.name: each for each in (procedure.variables if procedure else ()) if each.case_mix}

    def is_term(trait: Trait) -> bool:
        variable = variables.get(trait.subject) if trait.kind == "fact" else None
        return is_case_mix(trait) or bool(variable and (trait.value == YES or not variable.is_yes_or_no))

    totals = cases.totals()
    return sorted(filter(is_term, totals), key=lambda t: (t.kind != "case_mix", t.kind != "case_mix" and -totals[t], t))


def _usable(terms: Sequence[Trait], case_mix: Any, measure: Measure) -> list[int]:
    """The terms that vary, as many as the patients can bear.

    A fact that is itself case mix is adjusted only for the user's columns, since the findings restate it.
    """
    is_term = any(trait[:2] == ("fact", measure.subject) for trait in terms)
    varying = np.flatnonzero(np.ptp(case_mix, axis=0) > 0).tolist()
    usable = [term for term in varying if not is_term or terms[term].kind == "case_mix"]
    return usable[: len(case_mix) // _PATIENTS_A_TERM]


def _strata(cases: Tally, findings: Sequence[Trait]) -> Indices:
    """A number for each cohort and set of these findings."""
    found = cases.sums([[trait] for trait in findings]).T
    return number_rows(*cases.rows.select(Cohort._fields).columns, *map(pa.array, found))[1]


def _crude(own: Vector, others: Vector, is_flag: bool) -> Row:
    if is_flag:
        interval = wilson(own.sum(), len(own))
    elif len(own) > 1:
        spread = stdtrit(len(own) - 1, 0.975) * own.std(ddof=1) / np.sqrt(len(own))
        interval = _rounded(own.mean() - spread, own.mean() + spread)
    else:
        interval = None, None
    return {
        "notes": len(own),
        "crude_rate": float(own.mean()),
        "crude_low": interval[0],
        "crude_high": interval[1],
        "other_notes": len(others),
        "crude_others": float(others.mean()) if len(others) else None,
    }


def _adjusted(effect: Effect, is_flag: bool) -> Row:
    difference, rate = effect.difference, effect.rate
    rates = np.array([rate.value, *rate.interval, rate.value - difference.value])
    names = (
        "adjusted_rate",
        "adjusted_low",
        "adjusted_high",
        "adjusted_others",
        "difference",
        "difference_low",
        "difference_high",
    )
    values = _rounded(*(rates.clip(0, 1) if is_flag else rates), difference.value, *difference.interval)
    tested = {"p_value": float(f"{difference.p_value:.4g}"), "within_surgeons": effect.within_surgeons}
    return dict(zip(names, values)) | tested


def _rounded(*values: float) -> list[float]:
    return [round(float(value), 6) for value in values]
