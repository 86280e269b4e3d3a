"""Tables of surgeons by measures, tinted by rate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Self

from ...models.comparison.cases import EVERY_OPERATION, Cohort
from ...models.comparison.flags import CHANGE
from ...models.comparison.measures import STEP_PROBLEMS
from ...models.comparison.rates import FEWEST_NOTES
from ...models.facts.variables import NO
from .page import Contents, Row
from .selection import NONE
from .subjects import Rate, Subject, step_counts

MOST_COLUMNS = 12
"""So many fit a tablet and a printed page. A wider table goes on beneath."""
_MOST_FINDINGS, _MOST_FACTS, _MOST_STEPS, _MOST_INSTRUMENTS, _MOST_INSTRUMENT_STEPS = 5, 12, 30, 3, 4
_HEADINGS = {
    "missing": "Left out",
    "not_done": "Not done",
    "out_of_order": "Out of order",
    "fact": "Facts",
    "finding": "Findings",
}
_OFTEN = 0.1
_SUBJECT_CELLS = ("measure", "step", "variable", "value", "finding", "instrument")


@dataclass
class Column:
    subject: Subject
    heading: str
    label: str
    is_concern: bool
    is_critical: bool = False
    counts: dict[str | None, tuple[int, int]] = field(default_factory=dict)
    """By surgeon, for all of them: the notes counted, and those that they are a share of."""
    others: dict[str | None, float | None] = field(default_factory=dict)
    """Across operations, the rate expected of each surgeon's mix of them."""
    flagged: set[str | None] = field(default_factory=set)
    distinctive: set[str | None] = field(default_factory=set)
    where: dict[str, Any] = field(default_factory=dict)

    def rate(self, surgeon: str | None) -> Rate:
        return self.subject.rate(*self.counts.get(surgeon, (0, 0)), surgeon=surgeon or NONE, **self.where)

    @cached_property
    def pooled(self) -> Rate:
        return self.subject.rate(*(sum(pair[n] for pair in self.counts.values()) for n in (0, 1)), **self.where)

    def rate_of_others(self, surgeon: str) -> Rate:
        pooled, own = self.pooled, self.rate(surgeon)
        return self.subject.rate(pooled.notes - own.notes, pooled.among - own.among, other_than=surgeon, **self.where)


class Block(NamedTuple):
    headings: list[tuple[str, int]]
    """Each with the number of its columns."""
    columns: Sequence[Column]


def blocks(columns: Sequence[Column]) -> list[Block]:
    """As few as will do, of about equal width."""
    count = -(-len(columns) // MOST_COLUMNS)
    pieces = [columns[len(columns) * number // count : len(columns) * (number + 1) // count] for number in range(count)]
    return [
        Block([(name, len(list(own))) for name, own in groupby(c.heading for c in piece)], piece) for piece in pieces
    ]


class Columns:
    """Those of a cohort, or of all operations, that are worth showing."""

    def __init__(self, contents: Contents, cohort: Cohort) -> None:
        self._tables, self._cohort = contents.tables, cohort
        self._columns: dict[Subject, Column] = {}
        self._by_cells: dict[tuple[Any, ...], Column] = {}
        """The same columns, by the cells that name a row's subject. Every surgeon has a row for each."""
        if cohort == EVERY_OPERATION:
            self._read_overall()
        else:
            self._read_cohort()
        for flag in self._rows("flags"):
            if flag["problem"] != CHANGE and (column := self._columns.get(Subject.of(flag, self._tables.procedures))):
                column.flagged.add(flag["surgeon_id"])

    @classmethod
    def of(cls, contents: Contents, cohort: Cohort) -> Self:
        """Read once, since each surgeon's page needs those of all the surgeons."""
        if cohort not in contents.columns:
            contents.columns[cohort] = cls(contents, cohort)
        return contents.columns[cohort]

    def _rows(self, table: str) -> list[Row]:
        return self._tables.rows(table, **self._cohort._asdict())

    def _add(self, row: Row, counts: tuple[int, int], *, is_concern: bool, **known: Any) -> Column:
        cells = (known.get("measure"), *map(row.get, _SUBJECT_CELLS))
        if cells not in self._by_cells:
            subject = Subject.of(row, self._tables.procedures, **known)
            heading = _HEADINGS.get(subject.measure, subject.name)
            column = Column(subject, heading, subject.label, is_concern, bool(row.get("critical")))
            self._by_cells[cells] = self._columns.setdefault(subject, column)
        column = self._by_cells[cells]
        column.counts[row["surgeon_id"]] = counts
        if row.get("distinctive"):
            column.distinctive.add(row["surgeon_id"])
        return column

    def _read_overall(self) -> None:
        for row in self._tables.rows("surgeon_overall"):
            column = self._add(row, (row["notes"], row["among"]), is_concern=row["concern"])
            column.others[row["surgeon_id"]] = row["overall_others"]

    def _read_cohort(self) -> None:
        steps = {step.id: step for step in self._tables.procedures[self._cohort.procedure or ""].steps}
        places = {step: place for place, step in enumerate(sorted(steps, key=lambda step: not steps[step].critical))}
        for row in sorted(self._rows("surgeon_steps"), key=lambda row: places[row["step"]]):
            for problem in STEP_PROBLEMS:
                is_concern = problem != "not_done" or steps[row["step"]].importance != "optional"
                self._add(row, step_counts(row, problem), is_concern=is_concern, measure=problem)
        for row in self._rows("surgeon_facts"):
            self._add(row, (row["notes"], row["among"]), is_concern=row["concern"], measure="fact")
        narrated = {row["surgeon_id"]: row["narrated"] for row in self._rows("surgeon_operations")}
        for row in self._rows("surgeon_findings"):
            self._add(row, (row["notes"], narrated[row["surgeon_id"]]), is_concern=False, measure="finding")
        equipped = defaultdict(dict)
        for row in sorted(self._rows("surgeon_techniques"), key=lambda row: (places[row["step"]], row["instrument"])):
            known = {"name": steps[row["step"]].name, "value": row["instrument"], "measure": "instrument"}
            self._add(row, (row["notes"], row["among"]), is_concern=False, **known)
            equipped[row["step"]][row["surgeon_id"]] = (0, row["among"])
        for column in self._of("instrument"):
            column.counts = equipped[column.subject.key] | column.counts

    def _of(self, measure: str) -> list[Column]:
        return [column for subject, column in self._columns.items() if subject.measure == measure]

    @property
    def steps(self) -> list[Column]:
        """Each step that some note leaves out, or that is critical. The other problems only where they are common."""

        def is_common(column: Column) -> bool:
            often = any(notes >= max(_OFTEN * among, 2) for notes, among in column.counts.values())
            return bool(column.flagged) or (often and column.is_concern and column.subject.measure == "not_done")

        missing = [
            each for each in self._of("missing") if each.pooled.notes or (each.is_critical and each.pooled.among)
        ]
        others = filter(is_common, self._of("not_done") + self._of("out_of_order"))
        return _first([*missing, *others], _MOST_STEPS)

    @property
    def facts(self) -> list[Column]:
        """The causes for concern, then what surgeons differ in, then the findings."""

        def rank(column: Column) -> tuple[Any, ...]:
            is_number = (column.subject.value or "").startswith(">")
            return not column.is_concern, not is_number, not column.distinctive, -column.pooled.notes, column.label

        varying = [
            each
            for each in self._of("fact")
            if each.pooled.notes > 0 and (each.is_concern or each.pooled.notes < each.pooled.among)
        ]
        facts = sorted((each for each in varying if each.is_concern or each.subject.value != NO), key=rank)
        findings = sorted(self._of("finding"), key=lambda column: (-column.pooled.notes, column.label))
        return _first(facts, _MOST_FACTS - min(len(findings), _MOST_FINDINGS)) + findings[:_MOST_FINDINGS]

    @property
    def instruments(self) -> list[Column]:
        """For the steps in which surgeons differ, and the critical ones, if a quarter of their notes name any."""
        missing = {column.subject.key: column for column in self._of("missing")}
        steps = []
        for step, columns in groupby(self._of("instrument"), lambda column: column.subject.key):
            used = sorted(columns, key=lambda column: (not column.distinctive, -column.pooled.notes))
            differs, named = bool(used[0].distinctive), used[0].pooled.among
            if (differs or missing[step].is_critical) and named >= max(missing[step].pooled.among / 4, FEWEST_NOTES):
                kept = max(
                    _MOST_INSTRUMENTS, min(sum(bool(each.distinctive) for each in used) + 1, 2 * _MOST_INSTRUMENTS)
                )
                steps.append((not differs, sorted(used[:kept], key=lambda column: -column.pooled.notes)))
        return [
            column for _, used in sorted(steps, key=lambda pair: pair[0])[:_MOST_INSTRUMENT_STEPS] for column in used
        ]

    @property
    def critical(self) -> Iterator[Column]:
        return (column for column in self._of("missing") if column.is_critical and column.pooled.among)


def _first(columns: Iterable[Column], most: int) -> list[Column]:
    """In their order, but none that has a flag is cut before one that has none."""
    ranked = sorted(enumerate(columns), key=lambda pair: not pair[1].flagged)[:most]
    return [column for _, column in sorted(ranked, key=lambda pair: pair[0])]
