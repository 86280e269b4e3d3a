"""Which of a run's kept columns dates its notes, and the period of a date."""

import re
from dataclasses import dataclass
from typing import Literal, Self

import pyarrow as pa

from ...models.errors import SitusError
from ..io.dates import read_date
from ..io.runs import Run

Period = Literal["month", "quarter", "year"]

_LIKE_A_DATE, _OF_BIRTH = re.compile("date|time", re.IGNORECASE), re.compile("birth|dob|death", re.IGNORECASE)


@dataclass(frozen=True)
class Calendar:
    column: str
    period: Period

    @classmethod
    def of(cls, run: Run, column: str | None, period: Period) -> Self | None:
        """By default, the first kept column that has a date's type or name, and is not a date of birth."""
        kept = run.manifest.kept if run.job.has_trends else []
        if column is not None and column not in kept:
            raise SitusError(
                f"--date-column {column}: the run kept {', '.join(kept) or 'no columns'}. "
                f"Run `situs notes` with --keep {column}."
            )
        if not kept:
            return None
        fields = run.read_part(run.job.name, run.parts()[0], [column] if column else kept).schema
        usable = [field for field in fields if not pa.types.is_nested(field.type)]
        if column and not usable:
            raise SitusError(f"--date-column {column} holds lists or records. Name a column of dates.")
        for field in usable:
            is_date = pa.types.is_date(field.type) or pa.types.is_timestamp(field.type)
            if column or ((is_date or _LIKE_A_DATE.search(field.name)) and not _OF_BIRTH.search(field.name)):
                return cls(field.name, period)
        return None

    def period_of(self, text: str | None) -> str | None:
        if not (day := read_date(text)):
            return None
        quarter = (day.month + 2) // 3
        return {"month": f"{day:%Y-%m}", "quarter": f"{day:%Y}-Q{quarter}", "year": f"{day:%Y}"}[self.period]
