"""The user's own columns, which a run kept: outcomes, and the case mix to adjust them for."""

import shlex
from collections.abc import Iterable
from contextlib import suppress
from math import isfinite
from typing import NamedTuple

from ...models.comparison.outcomes import Outcome
from ...models.errors import SitusError
from ...models.facts.answers import NOT_STATED, YES_OR_NO
from ...models.facts.variables import NO, YES
from ..io.inputs.sources import as_strings
from ..io.runs import Run

_FLAGS: dict[str | None, float] = {YES: 1.0, NO: 0.0}
_MOST_CATEGORIES = 30


class Adjustment(NamedTuple):
    column: str
    is_number: bool


def check_kept(run: Run, option: str, column: str) -> None:
    if run.job.name != "notes":
        raise SitusError(f"{option} is for a run of `situs notes`, and this is one of `situs {run.job.name}`.")
    if column not in run.manifest.kept:
        kept = ", ".join(run.manifest.kept) or "no columns"
        typed = shlex.quote(column)
        raise SitusError(f"{option} {typed}: the run kept {kept}. Run `situs notes` with --keep {typed}.")


def number_in(text: str | None) -> float | None:
    """Yes is 1 and no is 0. None for anything else that is no number."""
    word = (text or "").strip().lower()
    with suppress(ValueError):
        return float(word) if isfinite(float(word)) else None
    return _FLAGS.get(YES_OR_NO.get(word))


def is_unknown(text: str | None) -> bool:
    word = (text or "").strip().lower()
    return not word or bool(NOT_STATED.fullmatch(word))


def read_outcomes(run: Run, columns: Iterable[str]) -> tuple[Outcome, ...]:
    outcomes = []
    for column in dict.fromkeys(columns):
        numbers = set(map(number_in, _values(run, "--outcome", column)))
        if None in numbers:
            raise SitusError(
                f"--outcome {column} has values that are neither numbers nor yes and no. "
                "Recode them, and leave a cell empty where the outcome is not known."
            )
        outcomes.append(Outcome(column, is_flag=numbers <= {0, 1}))
    return tuple(outcomes)


def read_adjustments(run: Run, columns: Iterable[str]) -> tuple[Adjustment, ...]:
    adjustments = []
    for column in dict.fromkeys(columns):
        values = _values(run, "--adjust-for", column)
        is_number = None not in map(number_in, values)
        if not is_number and len(values) > _MOST_CATEGORIES:
            raise SitusError(
                f"--adjust-for {column} has {len(values):,} different values that are not all numbers. "
                f"Group them into at most {_MOST_CATEGORIES}."
            )
        adjustments.append(Adjustment(column, is_number))
    return tuple(adjustments)


def _values(run: Run, option: str, column: str) -> list[str]:
    """Those that are distinct and known."""
    check_kept(run, option, column)
    written = as_strings(run.read("notes", [column])[column]).unique().to_pylist()
    if not (values := [value for value in written if not is_unknown(value)]) and written:
        raise SitusError(f"{option} {column} is empty in every note. Name another column.")
    return values
