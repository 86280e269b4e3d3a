"""Arrange a cohort's rows as a heat map, technique bars and trend lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ...models.comparison import Excerpt
from .page import Row

_MOST_FINDINGS, _MOST_CHARTS, _MOST_INSTRUMENTS, _MOST_PERIODS = 5, 4, 5, 36
_FEWEST_A_POINT = 3
"""Notes in an average period. With fewer, a line is all noise."""


class HeatRow(NamedTuple):
    practice: Row
    steps: list[Row]
    """Each with the `problems` that it is flagged for."""
    findings: list[Row]


class Bar(NamedTuple):
    surgeon: str | None
    uses: list[Row]
    """Most used first. Each has a `colour`, and its `width` as a share of the bar."""


class TechniqueChart(NamedTuple):
    step: Row
    instruments: list[str]
    bars: list[Bar]


class Trend(NamedTuple):
    subject: Row
    """A flag, or a step of the pooled notes."""
    periods: list[str]
    points: list[Row]
    """Each with its `x`, from 0 to 1."""


@dataclass(frozen=True)
class Charts:
    excerpt: Excerpt
    pooled: HeatRow
    heat: list[HeatRow]
    techniques: list[TechniqueChart]
    trends: list[Trend]

    @classmethod
    def of(cls, excerpt: Excerpt) -> Self:
        commonest = sorted(excerpt.pooled["surgeon_findings"], key=lambda row: -row["notes"])
        findings = [row["finding"] for row in commonest[:_MOST_FINDINGS]]
        (pooled,), heat = (list(_heat(tables, findings)) for tables in (excerpt.pooled, excerpt.tables))
        return cls(excerpt, pooled, heat, _techniques(excerpt), list(_trends(excerpt)))


def _grouped(rows: Iterable[Row], *columns: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in columns)].append(row)
    return groups


def _heat(tables: dict[str, list[Row]], findings: list[str]) -> Iterator[HeatRow]:
    steps, flags = _grouped(tables["surgeon_steps"], "surgeon_id"), _grouped(tables["flags"], "surgeon_id", "step")
    found = _grouped(tables["surgeon_findings"], "surgeon_id", "finding")
    for practice in tables["surgeon_operations"]:
        surgeon = practice["surgeon_id"]
        cells = [
            row | {"problems": [flag["problem"] for flag in flags[surgeon, row["step"]]]} for row in steps[surgeon,]
        ]
        yield HeatRow(practice, cells, [found[surgeon, finding][0] for finding in findings])


def _techniques(excerpt: Excerpt) -> list[TechniqueChart]:
    """For the steps in which surgeons differ, and the critical ones."""
    uses = _grouped(excerpt.tables["surgeon_techniques"], "step")
    differing = {row["step"] for row in excerpt.tables["surgeon_techniques"] if row["distinctive"]}
    steps = [
        step
        for step in excerpt.pooled["surgeon_steps"]
        if (step["critical"] or step["step"] in differing)
        and sum(row["notes"] for row in uses[step["step"],]) * 4 >= step["documented"] > 0
    ]
    steps.sort(key=lambda step: (not step["critical"], step["step"] not in differing))
    return [_technique(step, uses[step["step"],]) for step in steps[:_MOST_CHARTS]]


def _technique(step: Row, uses: list[Row]) -> TechniqueChart:
    totals = Counter()
    for row in uses:
        totals[row["instrument"]] += row["notes"]
    instruments = [name for name, _ in totals.most_common(_MOST_INSTRUMENTS)]
    colours = {name: number for number, name in enumerate(instruments)}
    bars = []
    for (surgeon,), own in _grouped(uses, "surgeon_id").items():
        total = sum(row["notes"] for row in own)
        own = [row | {"width": row["notes"] / total, "colour": colours.get(row["instrument"], "other")} for row in own]
        bars.append(Bar(surgeon, sorted(own, key=lambda row: -row["notes"])[: 2 * _MOST_INSTRUMENTS]))
    return TechniqueChart(step, instruments, bars)


def _trends(excerpt: Excerpt) -> Iterator[Trend]:
    """Of each flagged omission; where there is none, of the critical steps over all surgeons."""
    periods = sorted({row["period"] for row in excerpt.pooled["surgeon_trends"]})[-_MOST_PERIODS:]
    if len(periods) < 2:
        return
    places = {period: number / (len(periods) - 1) for number, period in enumerate(periods)}
    flags = [flag for flag in excerpt.tables["flags"] if flag["problem"] == "missing"]
    subjects = flags or [step for step in excerpt.pooled["surgeon_steps"] if step["critical"]]
    lines = _grouped((excerpt.tables if flags else excerpt.pooled)["surgeon_trends"], "surgeon_id", "step")
    for subject in sorted(subjects, key=lambda row: not row["critical"])[: 2 * _MOST_CHARTS]:
        rows = [row for row in lines[subject["surgeon_id"], subject["step"]] if row["missing_rate"] is not None]
        points = [row | {"x": places[row["period"]]} for row in rows if row["period"] in places]
        if len(points) > 1 and sum(point["notes"] for point in points) >= _FEWEST_A_POINT * len(points):
            yield Trend(subject, periods, points)
