"""The rows of each outcome that a page lists."""

from math import sqrt
from typing import Any, NamedTuple

from .page import Contents, Row, cohort_name
from .selection import Selection
from .subjects import Subject

_MOST_OUTCOMES, _MOST_ROWS, _MOST_BY_EVIDENCE = 8, 16, 10
_ORDER = "-associated p_value -notes procedure operation approach step variable value"


class ShownOutcome(NamedTuple):
    column: str
    is_flag: bool
    rows: list[tuple[Row, Subject, Selection]]
    adjusted_for: dict[str, str]
    """By the name of a cohort, the most that any of its rows is adjusted for."""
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
            # An outcome belongs to a note's main operation, whether or not another surgeon does it.
            listed.append((row, subject, subject.rate(0, 0, outcome=column).counted.where(shared=None, further=None)))
        ends = [abs(row[end] or 0) for row, _, _ in listed for end in ("difference_low", "difference_high")]
        terms = sorted(
            (len(row["adjusted_for"] or ""), cohort_name(row), row["adjusted_for"] or "") for row, _, _ in listed
        )
        shown.append(
            ShownOutcome(
                column=column,
                is_flag=is_flag,
                rows=listed,
                adjusted_for={cohort: names for _, cohort, names in terms if names},
                total=len(rows),
                reach=max(ends, default=0) or 1,
            )
        )
    return shown


def _crude_evidence(row: Row) -> float:
    """In proportion to the crude difference's z."""
    if not row["other_notes"]:
        return 0
    return abs(row["crude_rate"] - row["crude_others"]) / sqrt(1 / row["notes"] + 1 / row["other_notes"])
