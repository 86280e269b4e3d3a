"""The rows of each outcome that a page lists."""

from math import sqrt
from typing import Any, NamedTuple

from .page import Contents, Row
from .selection import Selection
from .subjects import Subject

_MOST_OUTCOMES, _MOST_ROWS, _MOST_BY_EVIDENCE = 8, 16, 10
_ORDER = "-associated p_value -notes procedure operation approach step variable value"


class ShownOutcome(NamedTuple):
    column: str
    is_flag: bool
    rows: list[tuple[Row, Subject, Selection]]
    total: int
    reach: float
    """The largest difference, either way, that the rows' intervals include."""


def shown_outcomes(contents: Contents, **equal: Any) -> list[ShownOutcome]:
    """The strongest adjusted differences, and then the largest crude ones, which may mislead."""
    shown = []
    for column, is_flag in contents.tables.settings.outcomes[:_MOST_OUTCOMES]:
        rows = contents.tables.rows("outcomes", _ORDER, outcome=column, **equal)
        crude = sorted(rows[_MOST_BY_EVIDENCE:], key=lambda row: (row["p_value"] is None, -_crude_evidence(row)))
        listed = []
        for row in (rows[:_MOST_BY_EVIDENCE] + crude)[:_MOST_ROWS]:
            subject = Subject.of(row, contents.tables.procedures)
            listed.append((row, subject, subject.rate(0, 0, outcome=column).counted))
        ends = [abs(row[end] or 0) for row, _, _ in listed for end in ("difference_low", "difference_high")]
        shown.append(ShownOutcome(column, is_flag, listed, len(rows), max(ends, default=0) or 1))
    return shown


def _crude_evidence(row: Row) -> float:
    """In proportion to the crude difference's z."""
    if not row["other_notes"]:
        return 0
    return abs(row["crude_rate"] - row["crude_others"]) / sqrt(1 / row["notes"] + 1 / row["other_notes"])
