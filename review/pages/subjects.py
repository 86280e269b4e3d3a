"""What a rate is a rate of: its name on a page, and the notes that it counts."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ...models.comparison.cases import EVERY_OPERATION, Cohort
from ...models.comparison.measures import CONVERTED, STEP_PROBLEMS
from ...models.comparison.rates import share, wilson
from ...models.events.procedure import Procedures
from ...models.facts.variables import NOT_YES, YES, Variable, common_variables
from .page import Row, words
from .selection import ANY, NONE, Selection


class Rate(NamedTuple):
    notes: int
    among: int
    counted: Selection
    base: Selection
    """The notes that `counted` are a share of."""

    @property
    def value(self) -> float | None:
        return share(self.notes, self.among)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.notes, self.among)


def cohort_of(row: Row) -> Cohort:
    return Cohort(*(row.get(name) for name in Cohort._fields))


def notes_of(cohort: Cohort) -> Selection:
    if cohort == EVERY_OPERATION:
        return Selection(shared=True)
    return Selection(procedure=cohort.procedure, operation=cohort.operation or NONE, approach=cohort.approach or NONE)


@dataclass(frozen=True)
class Subject:
    cohort: Cohort
    measure: str
    """As in the table `flags`, or "finding"."""
    key: str
    """The step, variable or finding."""
    value: str | None
    name: str
    variable: Variable | None = field(default=None, compare=False)
    is_own: bool = False
    """Whether the variable is the procedure's."""

    @classmethod
    def of(cls, row: Row, procedures: Procedures, **known: Any) -> Self:
        """From a row of the analysis. `known` has the columns of `flags` that its table lacks."""
        row, cohort = row | known, cohort_of(row)
        if row["measure"] == "finding":
            return cls(cohort, "finding", row["finding"], None, words(row["finding"]))
        if row["measure"] != "fact":
            return cls(cohort, row["measure"], row["step"], row.get("value"), row["name"])
        own = {each.name: each for each in procedures[cohort.procedure].variables} if cohort.procedure else {}
        name = row["variable"]
        return cls(cohort, "fact", name, row["value"], words(name), (common_variables() | own).get(name), name in own)

    @property
    def label(self) -> str:
        """Short, for under a heading that names the measure."""
        if self.measure != "fact":
            return words(self.value or "") if self.measure == "instrument" else self.name
        if self.key == CONVERTED:
            return "converted to open"
        if self.value and self.value.startswith(">") and self.variable:
            return f"{self.name} over {self.value[1:]} {self.variable.unit}"
        return {YES: self.name, NOT_YES: f"{self.name} not confirmed"}.get(
            self.value or "", f"{self.name}: {words(self.value or '')}"
        )

    @property
    def title(self) -> str:
        """It stands alone."""
        ending = {
            "missing": "left out",
            "not_done": "not done",
            "out_of_order": "told out of order",
            "instrument": self.label,
        }
        return f"{self.name}: {ending[self.measure]}" if self.measure in ending else self.label

    def rate(self, notes: int, among: int, **where: Any) -> Rate:
        """`where` are further fields of the selections, such as the surgeon."""
        counted, base = self._selections(notes_of(self.cohort).where(**where))
        return Rate(notes, among, counted, base)

    def _selections(self, notes: Selection) -> tuple[Selection, Selection]:
        if self.measure == "finding":
            return notes.where(narrated=True, finding=self.key), notes.where(narrated=True)
        if self.measure == "fact":
            notes = notes.where(further=self.is_own or None, narrated=self.value == NOT_YES or None)
            of_all = self.variable and self.variable.is_yes_or_no
            return notes.where(variable=self.key, value=self.value), notes if of_all else notes.where(
                variable=self.key, value=ANY
            )
        step = {"kind": self.key} if self.cohort == EVERY_OPERATION else {"step": self.key, "further": True}
        notes = notes.where(narrated=True, **step)
        if self.measure in STEP_PROBLEMS:
            base = "documented" if self.measure == "out_of_order" else "expected"
            return notes.where(status=self.measure), notes.where(status=base)
        return notes.where(instrument=self.value), notes.where(instrument=ANY)


def step_counts(row: Row, problem: str) -> tuple[int, int]:
    """From a row of `surgeon_steps` or `surgeon_trends`: the notes with the problem, and those that could have it."""
    return row[problem], row["documented"] + (0 if problem == "out_of_order" else row["missing"] + row["not_done"])
