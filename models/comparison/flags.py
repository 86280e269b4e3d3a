"""Find the surgeons whose rate stands out from their colleagues', or from their own earlier one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from ..arrays import Indices
from .cases import Cohort
from .measures import HABIT_MARGIN, MISHAPS, Measure, count
from .rates import FEWEST_NOTES, Contrast, may_stand_out, rate_columns
from .tally import Tally, distinct

Counts = NDArray[np.int64]

CHANGE = "recent_change"
_LEAST_EVIDENCE = 4.0
"""The log likelihood ratio below which no change can be significant."""


@dataclass(frozen=True, kw_only=True)
class Flag:
    surgeon: str
    cohort: Cohort
    measure: Measure
    notes: int
    among: int
    others: float | None = None
    since: str | None = None
    """The month of a change, from which `notes` and `among` are counted."""
    earlier_notes: int | None = None
    earlier_among: int | None = None
    replaced: str | None = None
    """The instrument that the surgeon used before."""

    @property
    def problem(self) -> str:
        return CHANGE if self.since else self.measure.kind

    def columns(self) -> dict[str, Any]:
        names = ("notes", "among", "since", "earlier_notes", "earlier_among", "replaced")
        return {
            "surgeon_id": self.surgeon,
            **self.cohort._asdict(),
            **self.measure.columns(),
            "critical": self.measure.critical,
            "problem": self.problem,
            **{name: getattr(self, name) for name in names},
            **rate_columns("problem", self.notes, self.among, self.others),
        }


Explained = Mapping[tuple[str, Measure, bool], Collection[Cohort]]
"""By surgeon, measure and whether it is a change, the cohorts that have a flag of their own."""


class Practices:
    """The measures of each surgeon, in each cohort and month."""

    def __init__(self, cohort: Cohort, measures: Sequence[Measure], cells: Tally) -> None:
        """`cohort` is what the flags will name. `cells` has a row for each cohort, surgeon and month."""
        self.cohort, self.measures, self.cells = cohort, measures, cells
        self.notes, self.among = count(measures, cells)
        self.months: list[str | None] = cells.rows["month"].to_pylist()
        self._cohorts, self._stratum = distinct(*cells.rows.select(Cohort._fields).columns)
        surgeons, numbers = distinct(cells.rows["surgeon_id"])
        rows_of = {surgeon: np.flatnonzero(numbers == number) for number, (surgeon,) in enumerate(surgeons)}
        self.rows_of: dict[str | None, Indices] = dict(sorted(rows_of.items(), key=lambda item: item[0] or ""))
        # A mishap's stratum is the first cohort of its operation.
        firsts: dict[Any, int] = {}
        self._operation = np.array([firsts.setdefault(each[:2], n) for n, each in enumerate(self._cohorts)])
        self._is_mishap = np.array([measure.subject in MISHAPS for measure in measures], bool)

    def by_stratum(self, rows: Indices | slice) -> tuple[Counts, Counts]:
        """The `notes` and `among` of some rows, with a row a stratum."""
        strata, sums = self._stratum[rows], []
        for counts in (self.notes[rows], self.among[rows]):
            by_cohort = add_by(strata, counts, len(self._cohorts))
            sums.append(np.where(self._is_mishap, add_by(self._operation, by_cohort, len(by_cohort)), by_cohort))
        return sums[0], sums[1]

    @cached_property
    def _everyone(self) -> tuple[Counts, Counts]:
        return self.by_stratum(slice(None))

    def against_others(self, surgeon: str | None) -> tuple[Counts, Counts, Counts, Counts]:
        """The fields of a Contrast, with a column a measure."""
        notes, among = self.by_stratum(self.rows_of[surgeon])
        return notes, among, self._everyone[0] - notes, self._everyone[1] - among

    def flags(self, practices: int, explained: Explained | None = None) -> Iterator[Flag]:
        """`practices` is how many surgeons are tested in this family. Notes with no surgeon are nobody's."""
        for surgeon, rows in self.rows_of.items():
            if surgeon and self.among[rows].sum(0).max(initial=0) >= FEWEST_NOTES:
                yield from self._differences(surgeon, practices, explained or {})
                yield from self._changes(surgeon, practices, explained or {})

    def _unexplained(self, contrast: Contrast, cohorts: Collection[Cohort], measure: int) -> Contrast:
        strata = [number for number, cohort in enumerate(self._cohorts) if cohort in cohorts]
        strata = self._operation[strata] if self._is_mishap[measure] else strata
        return Contrast(*(np.delete(counts, strata) for counts in contrast))

    def _differences(self, surgeon: str, practices: int, explained: Explained) -> Iterator[Flag]:
        counts, tests = self.against_others(surgeon), practices * sum(bool(each.margin) for each in self.measures)
        for number in np.flatnonzero(may_stand_out(*counts)).tolist():
            measure, contrast = self.measures[number], Contrast(*(each[:, number] for each in counts))
            tested = self._unexplained(contrast, explained.get((surgeon, measure, False), ()), number)
            if measure.margin and tested.stands_out(margin=measure.margin, tests=tests):
                notes, among = int(contrast.notes.sum()), int(contrast.among.sum())
                yield Flag(
                    surgeon=surgeon,
                    cohort=self.cohort,
                    measure=measure,
                    notes=notes,
                    among=among,
                    others=contrast.expected,
                )

    def _changes(self, surgeon: str, practices: int, explained: Explained) -> Iterator[Flag]:
        """For each measure, the month that best parts the surgeon's notes in two is tested, as one of all months."""
        rows = np.array([row for row in self.rows_of[surgeon].tolist() if self.months[row]], int)
        months, numbers = np.unique([self.months[row] or "" for row in rows.tolist()], return_inverse=True)
        if len(months) < 2:
            return
        # Row i has the sums from month i on.
        notes, among = (
            add_by(numbers, each[rows], len(months))[::-1].cumsum(0)[::-1] for each in (self.notes, self.among)
        )
        margins = [HABIT_MARGIN if each.kind == "instrument" else each.margin for each in self.measures]
        tests = practices * sum(map(bool, margins)) * (len(months) - 1)
        evidence = _evidence_of_a_rise(notes, among)
        for number in np.flatnonzero(evidence.max(0) > _LEAST_EVIDENCE).tolist():
            measure, margin, month = self.measures[number], margins[number], int(evidence[:, number].argmax())
            if not margin or not _still_holds(notes[:, number], among[:, number], month, margin):
                continue
            later, earlier = self.by_stratum(rows[numbers >= month]), self.by_stratum(rows[numbers < month])
            contrast = Contrast(*(counts[:, number] for counts in (*later, *earlier)))
            tested = self._unexplained(contrast, explained.get((surgeon, measure, True), ()), number)
            replaced = self._replaced(measure, later, earlier) if measure.kind == "instrument" else None
            if (replaced or measure.kind != "instrument") and tested.stands_out(margin=margin, tests=tests):
                yield Flag(
                    surgeon=surgeon,
                    cohort=self.cohort,
                    measure=measure,
                    notes=int(contrast.notes.sum()),
                    among=int(contrast.among.sum()),
                    since=str(months[month]),
                    earlier_notes=int(contrast.other_notes.sum()),
                    earlier_among=int(contrast.other_among.sum()),
                    replaced=replaced,
                )

    def _replaced(self, new: Measure, later: tuple[Counts, Counts], earlier: tuple[Counts, Counts]) -> str | None:
        """The step's instrument whose use fell most. To name one more is no change of technique."""
        before, after = (notes.sum(0) / among.sum(0).clip(1) for notes, among in (earlier, later))
        falls = [(fall, each.value) for each, fall in zip(self.measures, before - after) if each.among == new.among]
        fall, instrument = max(falls)
        return instrument if fall >= HABIT_MARGIN else None


def add_by(groups: Indices, counts: Counts, size: int) -> Counts:
    """Row i of the result is the sum of the rows whose group is i."""
    sums = np.zeros((size, counts.shape[1]), np.int64)
    np.add.at(sums, groups, counts)
    return sums


def _evidence_of_a_rise(notes: Counts, among: Counts) -> NDArray[np.float64]:
    """For each month and measure, the log likelihood ratio of a higher rate from then on, against no change."""

    def likelihood(hits: Counts, trials: Counts) -> NDArray[np.float64]:
        return xlogy(hits, hits / trials.clip(1)) + xlogy(trials - hits, (trials - hits) / trials.clip(1))

    earlier_notes, earlier_among = notes[0] - notes, among[0] - among
    ratio = likelihood(notes, among) + likelihood(earlier_notes, earlier_among) - likelihood(notes[0], among[0])
    rose = notes * earlier_among > earlier_notes * among
    # Months in which the measure has no notes tie with the next one that has, which is the one to name.
    has_notes = np.diff(among, axis=0, append=0) < 0
    return ratio * (rose & has_notes & (np.minimum(among, earlier_among) >= FEWEST_NOTES))


def _still_holds(notes: Counts, among: Counts, month: int, margin: float) -> bool:
    """Whether the latest third of the notes since `month` show it too. A bad spell that has passed is no change."""
    latest = np.flatnonzero(among >= max(among[month] / 3, FEWEST_NOTES))[-1]
    return notes[latest] / among[latest] - (notes[0] - notes[month]) / (among[0] - among[month]) >= margin
