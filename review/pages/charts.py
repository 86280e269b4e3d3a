"""A rate over time, on an axis that keeps its gaps."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from ...models.comparison.cases import EVERY_OPERATION
from ...models.comparison.measures import STEP_PROBLEMS
from ...models.comparison.periods import months_of, period_at, place_of
from ...models.comparison.rates import share
from .heat import MOST_COLUMNS, Column
from .page import Contents, Row
from .subjects import Rate, Subject, notes_of, step_counts

_MOST_PERIODS, _MOST_TICKS, _MOST_LABELLED = 36, 5, 13
_STRAY_SHARE, _STRAY_YEARS = 0.02, 2
"""So few notes, so far from all others, have a mistaken date."""


class Point(NamedTuple):
    period: str
    x: float
    """From 0 to 1."""
    rate: Rate
    others: float | None


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str
    axis: list[str]
    points: list[Point]
    undated: Rate
    """The surgeon's notes of the cohort that have no date."""
    is_cut: bool
    """Whether there are dated notes beyond the axis."""

    @property
    def is_labelled(self) -> bool:
        """Whether there is room for each point's value."""
        return len(self.axis) <= _MOST_LABELLED

    @property
    def ticks(self) -> list[tuple[str, float]]:
        step = -(-len(self.axis) // _MOST_TICKS)
        return [(period, _x(place, self.axis)) for place, period in enumerate(self.axis)][::-step]

    @cached_property
    def lines(self) -> list[list[Point]]:
        """A period with no notes breaks the line."""
        runs = groupby(enumerate(self.points), lambda pair: place_of(pair[1].period) - pair[0])
        return [[point for _, point in run] for _, run in runs]


class History:
    """One subject's counts, by period and surgeon."""

    def __init__(self, contents: Contents, subject: Subject) -> None:
        self._tables, self._subject, cohort = contents.tables, subject, subject.cohort._asdict()
        self._counts: dict[str, dict[str | None, tuple[int, int]]] = defaultdict(dict)
        self._others: dict[tuple[str, str | None], float | None] = {}
        if subject.measure in STEP_PROBLEMS and subject.cohort != EVERY_OPERATION:
            for row in self._tables.rows("surgeon_trends", step=subject.key, **cohort):
                self._counts[row["period"]][row["surgeon_id"]] = step_counts(row, subject.measure)
        else:
            key = "variable" if subject.measure == "fact" else "step"
            equal: Row = {"measure": subject.measure, key: subject.key, "value": subject.value, **cohort}
            for row in self._tables.rows("measure_trends", **equal):
                self._counts[row["period"]][row["surgeon_id"]] = row["notes"], row["among"]
                self._others[row["period"], row["surgeon_id"]] = row["trend_others"]
        self._axis = _axis({period: self._sums(period)[1] for period in self._counts})

    def _sums(self, period: str) -> tuple[int, int]:
        pairs = self._counts.get(period, {}).values()
        return sum(notes for notes, _ in pairs), sum(among for _, among in pairs)

    @property
    def notes_a_period(self) -> float:
        return sum(self._sums(period)[1] for period in self._axis) / max(len(self._axis), 1)

    def chart(self, surgeon: str | None = None) -> Chart | None:
        """Of one surgeon, or of all together. None without two periods to draw."""
        points = []
        for place, period in enumerate(self._axis):
            everyone = self._sums(period)
            notes, among = self._counts.get(period, {}).get(surgeon, (0, 0)) if surgeon else everyone
            if among:
                since, before = months_of(period)
                others = self._others.get((period, surgeon), share(everyone[0] - notes, everyone[1] - among))
                rate = self._subject.rate(notes, among, surgeon=surgeon, since=since, before=before)
                points.append(Point(period, _x(place, self._axis), rate, others))
        if len(points) < 2:
            return None
        is_cut = any(
            period not in self._axis and (not surgeon or surgeon in own) for period, own in self._counts.items()
        )
        return Chart(
            title=self._subject.title, axis=self._axis, points=points, undated=self._undated(surgeon), is_cut=is_cut
        )

    def by_period(self, column: Column) -> list[Column]:
        """The latest periods as columns of a table."""
        return [
            replace(
                column,
                heading=self._subject.title,
                label=period,
                is_critical=False,
                counts=self._counts.get(period, {}),
                flagged=set(),
                where=dict(zip(("since", "before"), months_of(period))),
            )
            for period in (self._axis[-MOST_COLUMNS:] if len(self._axis) > 1 else ())
        ]

    def _undated(self, surgeon: str | None) -> Rate:
        cohort = self._subject.cohort
        whose: Row = {"surgeon_id": surgeon} if surgeon else {}
        if cohort == EVERY_OPERATION:
            shared = {(row["procedure"], row["operation"]) for row in self._tables.rows("operations", shared=True)}
            rows = [
                row
                for row in self._tables.rows("surgeon_operations", **whose)
                if (row["procedure"], row["operation"]) in shared
            ]
        else:
            rows = self._tables.rows("surgeon_operations", **whose, **cohort._asdict())
        narrated, dated = (sum(row[name] for row in rows) for name in ("narrated", "dated"))
        notes = notes_of(cohort).where(narrated=True, surgeon=surgeon)
        return Rate(narrated - dated, narrated, notes.where(dated=False), notes)


def _x(place: int, axis: list[str]) -> float:
    return (place + 0.5) / len(axis)


def _axis(notes: Mapping[str, int]) -> list[str]:
    """Every period from the first to the last, with or without notes."""
    if not (periods := sorted(period for period, count in notes.items() if count)):
        return []
    spells, spell = Counter({0: notes[periods[0]]}), {periods[0]: 0}
    for earlier, period in pairwise(periods):
        spell[period] = spell[earlier] + (int(period[:4]) - int(earlier[:4]) > _STRAY_YEARS)
        spells[spell[period]] += notes[period]
    least = min(_STRAY_SHARE * spells.total(), max(spells.values()))
    places = [place_of(period) for period in periods if spells[spell[period]] >= least]
    return [period_at(place, periods[0]) for place in range(places[0], places[-1] + 1)[-_MOST_PERIODS:]]
