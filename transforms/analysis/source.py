"""The run that is analyzed, as a worker reads it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from ...models.comparison.outcomes import Outcome
from ...models.comparison.periods import Period
from ...models.events.procedure import Procedures, load_procedures
from ..io.runs import Run
from .calendar import Calendar
from .kept import Adjustment


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What the analysis reads from the columns that the run kept."""

    calendar: Calendar | None = None
    cohort_column: str | None = None
    outcomes: tuple[Outcome, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()

    @property
    def period(self) -> Period:
        return self.calendar.period if self.calendar else "quarter"


@dataclass(frozen=True)
class Source:
    """Its work items are the numbers of the run's parts. A document's rows are all in one part, so joins stay in it."""

    run: Run = field(compare=False)
    id: str
    settings: Settings

    @classmethod
    def of(cls, run: Run, settings: Settings | None = None) -> Self:
        return cls(run, run.id, settings or Settings())

    @classmethod
    def of_analysis(cls, run: Run, analysis: Run) -> Self:
        """As that analysis read it."""
        manifest = analysis.manifest
        return cls.of(run, msgspec.convert({**manifest.options, "calendar": manifest.dates}, Settings))

    @property
    def parts(self) -> list[str]:
        return self.run.parts()

    @property
    def procedures(self) -> Procedures:
        return _procedures(tuple(self.run.manifest.procedure_files.items()))

    def rows(self, table: str) -> int:
        return self.run.manifest.rows.get(table, 0)

    def read(self, table: str, part: int, *columns: str) -> pa.Table:
        return self.run.read_part(table, self.parts[part], columns or None)

    def tuples(self, table: str, part: int, *columns: str) -> list[tuple[Any, ...]]:
        return tuples(self.read(table, part, *columns), *columns)


@lru_cache(2)
def _procedures(files: tuple[tuple[str, str], ...]) -> Procedures:
    return load_procedures(dict(files))


def tuples(table: pa.Table, *columns: str) -> list[tuple[Any, ...]]:
    return list(zip(*(table[name].to_pylist() for name in columns)))


def look_up(table: pa.Table, key: str, values: pa.ChunkedArray) -> pa.Table:
    """For each of `values`, the row of `table` that has it as its `key`, or a row of nulls."""
    return table.take(pc.index_in(values, table[key]))
