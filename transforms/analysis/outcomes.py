"""Each outcome by instrument and by fact: within each cohort, and by the common facts over all operations."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import numpy as np

from ...models.comparison.cases import EVERY_OPERATION, OF_ANY_OPERATION, Cohort, Trait
from ...models.comparison.measures import CONVERTED, cohort_measures, is_shared, shared_measures
from ...models.comparison.outcomes import is_case_mix, outcome_rows
from ...models.comparison.tally import Tally, distinct
from .census import Census
from .results import Results, Row, Written
from .source import Source
from .spread import Spread
from .surgeons import by_cohort

_USED = ("total", "instrument", "equipped", "finding", "fact", "number", "stated", "outcome", "has_outcome", "case_mix")
_OVERALL = 0
"""The bucket that gets every note. Those of the cohorts follow it."""


class RelateOutcomes(beam.PTransform):
    """Cases in, a Tally a part; writes `outcomes`, and gives what was Written. A cohort's notes go to one worker."""

    def __init__(self, source: Source, results: Results, census: Any) -> None:
        super().__init__()
        self.source, self.results, self.census = source, results, census

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | beam.FlatMap(_with_outcomes, self.source)
            | beam.GroupByKey()
            | Spread(_relate, self.source, self.results, self.census)
        )


def _with_outcomes(part: Tally, source: Source) -> Iterator[tuple[int, Tally]]:
    known = part.sums([[Trait("has_outcome", outcome.column) for outcome in source.settings.outcomes]])[:, 0]
    wanted = np.flatnonzero(known * part.rows["operation"].is_valid().to_numpy())
    cases = part.keeping(lambda trait: trait.kind in _USED and trait.value != OF_ANY_OPERATION).take(wanted)
    yield from ((1 + bucket, own) for bucket, own in by_cohort(cases, source))
    yield _OVERALL, cases.keeping(lambda t: is_shared(t) or is_case_mix(t) or t.kind in ("outcome", "has_outcome"))


def _relate(bucket: tuple[int, Iterable[Tally]], source: Source, results: Results, census: Census) -> Iterator[Written]:
    cases, rows = Tally.join(bucket[1]).sorted_by("note_id"), list[Row]()
    if bucket[0] != _OVERALL:
        for fields, own in cases.groups(*Cohort._fields):
            procedure = source.procedures[fields[0]]
            measures = cohort_measures(procedure, own.totals())
            for outcome in source.settings.outcomes:
                rows += outcome_rows(outcome, Cohort(*fields), own, measures, procedure, census.outcome_cohorts)
    elif len(distinct(*cases.rows.select(Cohort._fields).columns)[0]) > 1:
        # A conversion decides the cohort, and so cannot be told from it.
        measures = [each for each in shared_measures(cases.totals()) if each.subject != CONVERTED]
        for outcome in source.settings.outcomes:
            rows += outcome_rows(outcome, EVERY_OPERATION, cases, measures, None, census.outcome_cohorts)
    yield from results.write_each({"outcomes": rows}, bucket[0])
