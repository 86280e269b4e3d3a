"""What surgeons are compared on: each measure is a share of some notes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..events.procedure import Procedure
from ..facts.variables import NO, NOT_YES, YES, Variable, common_variables
from .cases import CONVERTIBLE, FURTHER, NARRATED, NOTES, OF_ANY_OPERATION, Trait
from .tally import Tally

STEP_PROBLEMS = ("missing", "not_done", "out_of_order")
CONVERTED = "converted"
MISHAPS = (CONVERTED, "injury", "bile_duct_injury", "complications")
"""They may change the approach, so across operations they are compared whatever it was."""
SHARED_STEPS = {
    "transfer_in": "transfer to operating room",
    "position": "place on table",
    "anesthesia": "anesthesia",
    "prep": "prep",
    "drape": "drape",
    "closure": "close",
    "waking": "wake up",
    "transfer_out": "transfer to recovery",
}
"""The kinds of step that mean the same in every operation, with their names."""
_ALWAYS_DONE = ("anesthesia", "prep", "drape")

_MISHAP_MARGIN, _CRITICAL_MARGIN, _ROUTINE_MARGIN = 0.02, 0.05, 0.1
HABIT_MARGIN = 0.25
_HIGH = 0.75
"""A number is high if it is over this quantile of the cohort's."""


@dataclass(frozen=True, kw_only=True)
class Measure:
    kind: Literal["missing", "not_done", "out_of_order", "fact", "instrument"]
    subject: str
    """A step or a variable."""
    value: str | None = None
    """The fact's value, or the instrument."""
    name: str
    critical: bool = False
    counted: tuple[Trait, ...]
    among: tuple[Trait, ...]
    is_inverse: bool = False
    """It counts the notes that have none of `counted`."""
    margin: float | None = None
    """How far above the others' a rate must be for a flag. None for what is no cause for concern."""

    def columns(self) -> dict[str, Any]:
        step, variable = (None, self.subject) if self.kind == "fact" else (self.subject, None)
        return {"measure": self.kind, "step": step, "variable": variable, "value": self.value, "name": self.name}


def count(measures: Sequence[Measure], tally: Tally) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each row and measure: the notes that it counts, and those that they are a share of."""
    counted = tally.sums([measure.counted for measure in measures]).astype(np.int64)
    among = tally.sums([measure.among for measure in measures]).astype(np.int64)
    return np.where([measure.is_inverse for measure in measures], among - counted, counted), among


def cohort_measures(procedure: Procedure, totals: Mapping[Trait, float]) -> list[Measure]:
    """Critical steps first. `totals` are the cohort's, and say which facts and instruments it has."""
    steps = sorted(procedure.steps, key=lambda step: not step.critical)
    critical = {step.fact for step in steps if step.critical}
    own = {variable.name: variable for variable in procedure.variables}
    measures = [each for step in steps for each in _of_step(step.id, step.name, step.importance)]
    for name, variable in (common_variables() | own).items():
        measures += _of_variable(variable, totals, is_own=name in own, critical=name in critical)
    names = {step.id: step.name for step in steps}
    return measures + [
        Measure(
            kind="instrument",
            subject=trait.subject,
            value=trait.value,
            name=names[trait.subject],
            counted=(trait,),
            # Otherwise a wordy surgeon would seem to have habits.
            among=(Trait("equipped", trait.subject),),
        )
        for trait in sorted(totals)
        if trait.kind == "instrument" and trait.subject in names
    ]


def shared_measures(totals: Mapping[Trait, float]) -> list[Measure]:
    """Those that hold for every operation."""
    conversion = Measure(
        kind="fact",
        subject=CONVERTED,
        value=YES,
        name="converted to open",
        critical=True,
        counted=(Trait("fact", CONVERTED, YES),),
        among=(CONVERTIBLE,),
        margin=_MISHAP_MARGIN,
    )
    steps = [each for kind, name in SHARED_STEPS.items() for each in _of_shared_step(kind, name)]
    facts = [each for variable in common_variables().values() for each in _of_variable(variable, totals)]
    return [*steps, conversion, *facts]


def is_shared(trait: Trait) -> bool:
    is_common = trait.kind in ("fact", "number", "stated") and trait.subject in (*common_variables(), CONVERTED)
    return is_common or trait.value == OF_ANY_OPERATION or trait in (NOTES, NARRATED, CONVERTIBLE)


def shared_steps(procedure: Procedure) -> dict[str, str]:
    """By step id, the kind that it stands for across operations. Of several closures, that of the skin is the last."""
    last = {step.shared_kind: step.id for step in procedure.steps if step.shared_kind in SHARED_STEPS}
    return {step: kind for kind, step in last.items()}


def _of_shared_step(kind: str, name: str) -> Iterator[Measure]:
    return _of_step(kind, name, "routine" if kind in _ALWAYS_DONE else "optional", OF_ANY_OPERATION)


def _of_step(step: str, name: str, importance: str, scope: str = "") -> Iterator[Measure]:
    """To write that an optional step was not done, where others write nothing, is no cause for concern."""
    critical = importance == "critical"
    margin = _CRITICAL_MARGIN if critical else _ROUTINE_MARGIN
    documented = Trait("documented", step, scope)
    expected = (documented, Trait("not_done", step, scope), Trait("missing", step, scope))
    for problem in STEP_PROBLEMS:
        yield Measure(
            kind=problem,
            subject=step,
            name=name,
            critical=critical,
            counted=(Trait(problem, step, scope),),
            among=(documented,) if problem == "out_of_order" else expected,
            margin=None if (problem, importance) == ("not_done", "optional") else margin,
        )


def _of_variable(
    variable: Variable, totals: Mapping[Trait, float], *, is_own: bool = False, critical: bool = False
) -> Iterator[Measure]:
    """Yes and no are shares of all the notes, since most are silent on a drain that was not placed."""
    name, stated = variable.name, Trait("stated", variable.name)
    if stated not in totals:
        return
    further = (FURTHER,) if is_own else ()

    def measure(value: str, counted: Sequence[Trait], among: Sequence[Trait]) -> Measure:
        is_concern = value == variable.concern
        margin = _MISHAP_MARGIN if name in MISHAPS else _ROUTINE_MARGIN
        return Measure(
            kind="fact",
            subject=name,
            value=value,
            name=name.replace("_", " "),
            critical=is_concern and (critical or name in MISHAPS),
            counted=tuple(counted),
            among=tuple(among),
            is_inverse=value == NOT_YES,
            margin=margin if is_concern else None,
        )

    if variable.concern == NOT_YES:
        yield measure(NOT_YES, [Trait("confirmed", name)], [NARRATED, *further])
    for value in variable.values:
        if (trait := Trait("fact", name, value)) in totals or value == variable.concern:
            yield measure(value, [trait], [NOTES, *further] if variable.is_yes_or_no else [stated])
    numbers = {trait: notes for trait, notes in totals.items() if trait[:2] == ("number", name)}
    if numbers and (limit := _limit(numbers)) is not None:
        yield measure(f">{limit}", [trait for trait in numbers if float(trait.value) > float(limit)], [stated])


def _limit(numbers: Mapping[Trait, float]) -> str | None:
    """The upper quartile, as written. Where that is the largest number, the one below it."""
    notes = Counter({trait.value: count for trait, count in numbers.items()})
    values = sorted(notes, key=float)
    below = np.cumsum([notes[value] for value in values])
    return values[min(int(below.searchsorted(_HIGH * below[-1])), len(values) - 2)] if len(values) > 1 else None


def is_silence(measure: Measure) -> bool:
    """A plain "no" is mostly a matter of style: one surgeon writes "no drain", and another nothing."""
    return measure.value == NO and measure.margin is None
