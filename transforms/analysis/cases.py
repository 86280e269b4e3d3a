"""Read a part of a notes run as cases: a row for each operation of a note, with its traits."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ...models.arrays import Flags, Indices
from ...models.comparison.cases import OF_ANY_OPERATION, Trait
from ...models.comparison.measures import CONVERTED, shared_steps
from ...models.comparison.tally import Column, Tally, distinct
from ...models.facts.variables import OF_THE_OPERATION, YES
from ..io.inputs.sources import as_strings
from ..io.tables import STRING
from .census import CELL, Census, describe_notes
from .kept import is_unknown, number_in
from .source import Source

_AMOUNTS = ("total", "event_type", "step_events", "outcome", "case_mix")
"""Any other trait counts once a case, however often the note has it."""


def read_cases(part: int, source: Source, census: Census) -> Tally:
    """The notes come first, and then their further operations."""
    reader = _Reader(part, source, describe_notes(part, source, census))
    reader.read_steps()
    reader.read_events()
    reader.read_facts()
    reader.read_kept_columns()
    return reader.tally()


class _Reader:
    def __init__(self, part: int, source: Source, notes: pa.Table) -> None:
        self.part, self.source, self.notes = part, source, notes
        self.is_operation = _flags(notes["procedure"].is_valid())
        self.is_narrated = self.is_operation & _flags(notes["has_narrative"])
        self.further: dict[tuple[int, str], int] = {}
        """The case of each further operation, by its note's row and its procedure."""
        self._columns: dict[Trait, int] = {}
        self._entries: list[tuple[Any, Any, Any]] = []
        self._read_totals()

    def _read(self, table: str, *columns: str) -> tuple[Indices, pa.Table]:
        """Some columns, and for each row that of its note."""
        rows = self.source.read(table, self.part, "note_id", *columns)
        return pc.index_in(rows["note_id"], self.notes["note_id"]).to_numpy().astype(np.intp), rows

    def _mark(self, trait: Trait, cases: Indices, amounts: Any = 1.0) -> None:
        if len(cases):
            column = self._columns.setdefault(trait, len(self._columns))
            self._entries.append((cases, np.full(len(cases), column), np.broadcast_to(amounts, len(cases))))

    def _mark_each(self, trait_of: Callable[..., Trait | None], cases: Indices, *columns: Column) -> None:
        """Give each case the trait of its row of `columns`. A case of -1 is none."""
        values, numbers = distinct(*(column.filter(cases >= 0) for column in columns))
        traits = [trait_of(*each) for each in values]
        places = [self._columns.setdefault(trait, len(self._columns)) if trait else -1 for trait in traits]
        marked = np.array(places, int)[numbers]
        self._entries.append((cases[cases >= 0][marked >= 0], marked[marked >= 0], np.ones((marked >= 0).sum())))

    def _read_totals(self) -> None:
        notes, everyone = self.notes, np.arange(len(self.notes))
        converted = self.is_operation & _flags(notes["converted"])
        self._mark(Trait("total", "notes"), everyone)
        self._mark(Trait("total", "words"), everyone, notes["words"].to_numpy())
        self._mark(Trait("total", "narrated"), everyone[self.is_narrated])
        self._mark(Trait("total", "dated"), everyone[self.is_narrated & _flags(notes["month"].is_valid())])
        self._mark(
            Trait("total", "convertible"), everyone[converted | _flags(pc.not_equal(notes["own_approach"], "open"))]
        )
        self._mark(Trait("fact", CONVERTED, YES), everyone[converted])

    def read_steps(self) -> None:
        rows, steps = self._read("note_steps", "step", "status", "out_of_order", "procedure")
        main, cases = self.notes["procedure"].take(rows), np.where(self.is_narrated[rows], rows, -1)
        is_further = _flags(pc.not_equal(steps["procedure"], main))
        cases[is_further] = -1
        kinds = {name: shared_steps(self.source.procedures[name]) for name in pc.unique(main).drop_null().to_pylist()}
        statuses = (steps["status"], pc.if_else(steps["out_of_order"], "out_of_order", None))

        def shared(status: Any, procedure: str, step: str) -> Trait | None:
            kind = kinds[procedure].get(step)
            return Trait(status, kind, OF_ANY_OPERATION) if status and kind else None

        for status in statuses:
            self._mark_each(shared, cases, status, main, steps["step"])
        # The user's own code says what a note's one cohort is.
        if not self.source.settings.cohort_column:
            wanted = np.flatnonzero(is_further & self.is_narrated[rows])
            for place, key in zip(wanted, zip(rows[wanted].tolist(), steps["procedure"].take(wanted).to_pylist())):
                cases[place] = self.further.setdefault(key, len(self.notes) + len(self.further))
        self._mark(Trait("total", "further"), np.array(list(self.further.values()), int))
        for status in statuses:
            self._mark_each(lambda status, step: status and Trait(status, step), cases, status, steps["step"])
        self._steps = rows, steps["step"], cases

    def _case_of_step(self, rows: Indices, steps: Column) -> Indices:
        known_rows, known_steps, cases = self._steps
        ids = pc.unique(known_steps)

        def keys(rows: Indices, steps: Column) -> pa.Array:
            return pa.array(rows * (len(ids) + 1) + pc.index_in(steps, ids).fill_null(len(ids)).to_numpy())

        return np.append(cases, -1)[
            pc.index_in(keys(rows, steps), keys(known_rows, known_steps)).fill_null(-1).to_numpy()
        ]

    def read_events(self) -> None:
        rows, events = self._read("events", "event_type", "steps", "negated", "instrument")
        self._mark(Trait("total", "events"), rows)
        self._mark_each(lambda name: Trait("event_type", name), rows, events["event_type"])
        lists = events["steps"].combine_chunks()
        owners, steps = pc.list_parent_indices(lists).to_numpy(), lists.flatten()
        cases = self._case_of_step(rows[owners], steps)
        self._mark_each(lambda step: Trait("step_events", step), cases, steps)
        used = np.where((_flags(events["instrument"].is_valid()) & ~_flags(events["negated"]))[owners], cases, -1)
        self._mark_each(lambda *both: Trait("instrument", *both), used, steps, events["instrument"].take(owners))
        self._mark_each(lambda step: Trait("equipped", step), used, steps)

    def read_facts(self) -> None:
        rows, findings = self._read("findings", "finding", "negated")
        found = np.where(self.is_narrated[rows] & ~_flags(findings["negated"]), rows, -1)
        self._mark_each(lambda name: Trait("finding", name), found, findings["finding"])

        rows, facts = self._read("facts", "variable", "value", "number")
        places, cases = self._cases_of_facts(rows, facts["variable"])
        rows, facts = rows[places], facts.take(places)
        variables, values = facts["variable"], facts["value"]
        self._mark_each(lambda name: Trait("stated", name), cases, variables)

        def trait_of(name: str, value: str, number: float | None) -> Trait:
            return Trait("fact", name, value) if number is None else Trait("number", name, f"{number:.15g}")

        self._mark_each(trait_of, cases, variables, values, facts["number"])
        confirmed = np.where(self.is_narrated[rows] & _flags(pc.equal(values, YES)), cases, -1)
        self._mark_each(lambda name: Trait("confirmed", name), confirmed, variables)

    def _cases_of_facts(self, rows: Indices, variables: Column) -> tuple[Indices, Indices]:
        """Pairs of a fact and a case. A further operation has the facts of its own variables."""
        own = np.flatnonzero(self.is_operation[rows] & ~_flags(pc.is_in(variables, pa.array(OF_THE_OPERATION))))
        places, cases = own.tolist(), rows[own].tolist()
        for (row, name), case in self.further.items():
            declared = {variable.name for variable in self.source.procedures[name].variables}
            found = [place for place in np.flatnonzero(rows == row).tolist() if variables[place].as_py() in declared]
            places, cases = places + found, cases + [case] * len(found)
        return np.array(places, int), np.array(cases, int)

    def read_kept_columns(self) -> None:
        settings, operations = self.source.settings, np.flatnonzero(self.is_operation)

        def values_of(column: str) -> Column:
            return as_strings(self.source.read("notes", self.part, column)[column]).take(operations)

        def numbers_of(column: str) -> tuple[Any, Flags]:
            texts, places = distinct(values_of(column))
            numbers = np.array([number_in(text) for (text,) in texts], float)[places]
            return numbers[~np.isnan(numbers)], ~np.isnan(numbers)

        for column, _ in settings.outcomes:
            numbers, is_known = numbers_of(column)
            self._mark(Trait("outcome", column), operations[is_known], numbers)
            self._mark(Trait("has_outcome", column), operations[is_known])
        for column, is_number in settings.adjustments:
            if is_number:
                numbers, is_known = numbers_of(column)
                self._mark(Trait("case_mix", column), operations[is_known], numbers)
                self._mark(Trait("case_mix", column, "unknown"), operations[~is_known])
            else:

                def category(text: str, column: str = column) -> Trait:
                    return Trait("case_mix", column, "unknown" if is_unknown(text) else text.strip().lower())

                self._mark_each(category, operations, values_of(column))

    def tally(self) -> Tally:
        notes, traits = self.notes.select(["note_id", *CELL]), list(self._columns)
        further = notes.take(pa.array([row for row, _ in self.further], pa.int64()))
        for column in ("procedure", "operation"):
            names = pa.array([name for _, name in self.further], STRING)
            further = further.set_column(further.schema.get_field_index(column), column, names)
        rows = pa.concat_tables([notes, further]).combine_chunks()
        cases, columns, amounts = map(np.concatenate, zip(*self._entries))
        counts = sparse.csr_array(
            (amounts, (cases.astype(np.int32), columns.astype(np.int32))), (len(rows), len(traits))
        )
        counts.data[np.array([trait.kind not in _AMOUNTS for trait in traits], bool)[counts.indices]] = 1
        return Tally(rows, traits, counts)


def _flags(column: Column) -> Flags:
    return column.fill_null(False).to_numpy(zero_copy_only=False)
