"""Which of a run's kept columns dates its notes, and the month of a date."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

import pyarrow as pa

from ...models.comparison.periods import Period
from ...models.errors import SitusError
from ..io.dates import DateFormat
from ..io.inputs.sources import as_strings
from ..io.runs import Run
from .kept import check_kept

_PLAUSIBLE_YEARS = range(1950, 2099)
_EPOCH = date(1970, 1, 1)
"""Databases write it, 1900 or 9999 where they have no date."""
_LIKE_A_DATE = re.compile(r"(?i)date|time|dttm|_dt$|^dos$")
_OF_BIRTH = re.compile(r"(?i)birth|dob|death")
_OF_THE_RECORD = re.compile(r"(?i)updat|modif|edit|chang|creat|load|etl|extract|export|ingest|insert|store|refresh")
_BEST_FIRST = (
    re.compile(r"(?i)surg|proc|operat|(^|[\W_])(op|or|dos|case)($|[\W_])|^opdate|perform|incision"),
    re.compile(r"(?i)^date$|serv|encounter|contact|visit|note|chart"),
    re.compile(""),
)


@dataclass(frozen=True)
class Calendar:
    column: str
    period: Period
    dates: DateFormat

    @classmethod
    def of(cls, run: Run, column: str | None, period: Period, pattern: str | None = None) -> Self | None:
        """By default, the kept column that is likeliest to hold the day of the operation."""
        kept = run.manifest.kept if run.job.has_trends else []
        if column is not None:
            check_kept(run, "--date-column", column)
        if not kept:
            return None
        table = run.read(run.job.name, [column] if column else kept)
        calendars = []
        for name in [column] if column else _candidates(table.schema):
            values = as_strings(table[name]).unique().drop_null().to_pylist()
            dates = DateFormat.of(values, name, pattern)
            if any(map(dates.day, values)):
                return cls(name, period, dates)
            if column and values:
                raise SitusError(
                    f"--date-column {column} holds no dates. Name a column of dates, or see --date-format."
                )
            calendars.append(cls(name, period, dates))
        # The summary then says that the notes have no date in this column.
        return calendars[0] if calendars else None

    def month_of(self, text: str | None) -> str | None:
        """None for a placeholder too."""
        day = self.dates.day(text)
        return f"{day.year}-{day.month:02}" if day and day.year in _PLAUSIBLE_YEARS and day != _EPOCH else None


def _candidates(kept: pa.Schema) -> list[str]:
    """The likeliest first. When a record was last touched dates a note only where nothing else does."""
    names = [
        field.name
        for field in kept
        if pa.types.is_date(field.type) or pa.types.is_timestamp(field.type) or _LIKE_A_DATE.search(field.name)
    ]
    names = [name for name in names if not _OF_BIRTH.search(name) and not pa.types.is_nested(kept.field(name).type)]
    names = [name for name in names if not _OF_THE_RECORD.search(name)] or names
    return list(dict.fromkeys(name for pattern in _BEST_FIRST for name in names if pattern.search(name)))
