"""The run that is analyzed, as a worker reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from ...models.events.procedure import Procedure, load_procedures
from ..io.runs import Run
from .calendar import Calendar


@dataclass(frozen=True)
class Source:
    """Its work items are the numbers of the run's parts. A document's rows are all in one part, so joins stay in it."""

    run: Run
    parts: list[str]
    procedures: dict[str, Procedure]
    calendar: Calendar | None

    @classmethod
    def of(cls, run: Run, calendar: Calendar | None) -> Self:
        return cls(run, run.parts(), load_procedures(run.manifest.procedure_files), calendar)

    def rows(self, table: str) -> int:
        return self.run.manifest.rows.get(table, 0)

    def work(self) -> beam.PTransform:
        return beam.Create(range(len(self.parts)))

    def read(self, table: str, part: int, *columns: str) -> pa.Table:
        return self.run.read_part(table, self.parts[part], columns or None)

    def tuples(self, table: str, part: int, *columns: str) -> list[tuple[Any, ...]]:
        return tuples(self.read(table, part, *columns), *columns)

    def document(self, part: int, id_: str, tables: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
        """One document's rows of each table."""
        is_own = pc.field(self.run.job.id_column) == id_
        return {table: self.read(table, part).filter(is_own).to_pylist() for table in tables}


def tuples(table: pa.Table, *columns: str) -> list[tuple[Any, ...]]:
    return list(zip(*(table[name].to_pylist() for name in columns)))


def look_up(table: pa.Table, key: str, values: pa.ChunkedArray) -> pa.Table:
    """For each of `values`, the row of `table` that has it as its `key`, or a row of nulls."""
    return table.take(pc.index_in(values, table[key]))
