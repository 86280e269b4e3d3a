"""Each surgeon's measures by period, beside the other surgeons'."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .flags import Counts, Practices, add_by
from .periods import Period, period_of
from .rates import FEWEST_NOTES, rate_columns, share


class Point(NamedTuple):
    """One surgeon in one period. Each list has an element for each column of the counts."""

    surgeon: str | None
    period: str
    own: list[int]
    others: list[int]


def points(practices: Practices, counts: Counts, period: Period) -> Iterator[Point]:
    """`counts` has a row for each of the practices' cells."""
    labels = {month: period_of(month, period) if month else "" for month in set(practices.months)}
    periods, numbers = np.unique([labels[month] for month in practices.months], return_inverse=True)
    everyone = add_by(numbers, counts, len(periods))
    for surgeon, rows in practices.rows_of.items():
        own = add_by(numbers[rows], counts[rows], len(periods))
        for number in np.unique(numbers[rows]).tolist():
            if label := str(periods[number]):
                yield Point(surgeon, label, own[number].tolist(), (everyone[number] - own[number]).tolist())


def measure_trends(practices: Practices, measures: list[int], period: Period) -> Iterator[dict[str, Any]]:
    """The rows of `measure_trends`. An instrument has them only for the surgeons who often use it."""
    counts = np.hstack([practices.notes[:, measures], practices.among[:, measures]])
    uses = {surgeon: counts[rows].sum(0).tolist() for surgeon, rows in practices.rows_of.items()}
    named = [practices.cohort._asdict() | practices.measures[number].columns() for number in measures]
    for surgeon, label, own, others in points(practices, counts, period):
        for place, columns in enumerate(named):
            notes, among = own[place], own[place + len(named)]
            if among and (columns["measure"] != "instrument" or uses[surgeon][place] >= FEWEST_NOTES):
                rates = rate_columns("trend", notes, among, share(others[place], others[place + len(named)]))
                yield {"surgeon_id": surgeon, **columns, "period": label, "notes": notes, "among": among, **rates}
