"""Compare each surgeon with the others: within each cohort, and then across operations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow.compute as pc
from apache_beam.pvalue import AsSingleton, TaggedOutput

from ...models.comparison.cases import EVERY_OPERATION, Cohort
from ...models.comparison.cohorts import Comparison
from ...models.comparison.flags import Flag
from ...models.comparison.likeness import likeness
from ...models.comparison.measures import count, is_shared
from ...models.comparison.norms import Norms
from ...models.comparison.overall import Overall
from ...models.comparison.tally import Tally, distinct
from .census import CELL, Census
from .notes import needs_shards
from .results import Results, Row
from .shuffles import buckets_for, stable_hash
from .source import Source
from .spread import Spread


@dataclass(frozen=True)
class Compared:
    """What some cohorts pass on to the comparison across operations."""

    cells: list[Tally] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    totals: dict[str | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def to_cohorts(tally: Tally, source: Source) -> Iterator[tuple[int, Tally]]:
    """Add up notes by CELL, for the bucket of their cohort."""
    cells = tally.keeping(lambda trait: trait.kind not in ("outcome", "has_outcome", "case_mix")).sum_by(*CELL)
    return by_cohort(cells, source)


def by_cohort(tally: Tally, source: Source) -> Iterator[tuple[int, Tally]]:
    cohorts, numbers = distinct(*tally.rows.select(Cohort._fields).columns)
    buckets = np.array([stable_hash(repr(cohort)) % _buckets(source) for cohort in cohorts], int)
    return tally.split(buckets[numbers])


def _buckets(source: Source) -> int:
    return buckets_for(source.rows("note_steps"))


class CompareSurgeons(beam.PTransform):
    """The pairs of `to_cohorts` in; writes the surgeons' tables. Out: what was Written, and the large cohorts' Norms.

    Cells are combined before they are grouped, so a surgeon with half of the notes is no hot key.
    """

    def __init__(self, source: Source, results: Results, census: Any, cases: Any) -> None:
        """`cases` are the run's notes, a Tally a part, among which each flag's example is sought."""
        super().__init__()
        self.source, self.results, self.census, self.cases = source, results, census, cases

    def expand(self, input_or_inputs: Any) -> Any:
        source, results = self.source, self.results
        cohorts = (
            input_or_inputs
            # Combining changes its input's coder, and Flink cannot change one within the Flatten that comes before.
            | "As pairs" >> beam.MapTuple(lambda bucket, cells: (bucket, cells))
            | beam.CombinePerKey(_AddCells())
            | Spread(_compare_cohorts, source, results, self.census, tags=("compared", "norms"))
        )
        overall = (
            cohorts.compared
            | beam.combiners.ToList()
            | beam.FlatMap(_compare_overall, source, results).with_outputs("flags", main="main")
        )
        flags = AsSingleton(overall.flags)
        examples = self.cases | beam.FlatMap(_examples, flags) | "Latest" >> beam.CombinePerKey(max)
        flagged = examples | "Examples" >> beam.combiners.ToDict() | beam.Map(_write_flags, flags, results)
        return (cohorts.main, overall.main, flagged) | beam.Flatten(), cohorts.norms


class _AddCells(beam.CombineFn):
    """Adds up whenever the waiting rows outnumber those already added, so that no row is added often."""

    def create_accumulator(self, *args: Any, **kwargs: Any) -> list[Tally]:
        return []

    def add_input(self, mutable_accumulator: list[Tally], element: Tally, *args: Any, **kwargs: Any) -> list[Tally]:
        return self.merge_accumulators([mutable_accumulator, [element]])

    def merge_accumulators(self, accumulators: Iterable[list[Tally]], *args: Any, **kwargs: Any) -> list[Tally]:
        tallies = list(chain.from_iterable(accumulators))
        is_due = len(tallies) > 1 and sum(map(len, tallies[1:])) > max(len(tallies[0]), 50_000)
        return [self.extract_output(tallies)] if is_due else tallies

    def extract_output(self, accumulator: list[Tally], *args: Any, **kwargs: Any) -> Tally:
        return Tally.join(accumulator).sum_by(*CELL)


def _compare_cohorts(bucket: tuple[int, Tally], source: Source, results: Results, census: Census) -> Iterator[Any]:
    tables: dict[str, list[Row]] = defaultdict(list)
    compared = Compared()
    for fields, cells in bucket[1].groups(*Cohort._fields):
        cohort = Cohort(*fields)
        comparison = Comparison(cohort, source.procedures.get(cohort.procedure or ""), cells, census.practices)
        for name, rows in comparison.tables(source.settings.period).items():
            tables[name] += rows
        tables["operations"].append(comparison.volume() | {"shared": cohort[:2] in census.shared})
        compared.flags.extend(comparison.flags)
        for surgeon in comparison.practices.rows_of:
            compared.totals[surgeon].update(comparison.totals(surgeon))
        if cohort[:2] in census.shared:
            compared.cells.append(cells.keeping(is_shared))
        if needs_shards((norms := Norms(cohort, comparison.everyone)).notes):
            yield TaggedOutput("norms", (cohort, norms))
    yield TaggedOutput("compared", compared)
    yield from results.write_each(tables, bucket[0])


def _compare_overall(buckets: list[Compared], source: Source, results: Results) -> Iterator[Any]:
    flags, totals = [flag for each in buckets for flag in each.flags], defaultdict(Counter)
    for surgeon, sums in chain.from_iterable(each.totals.items() for each in buckets):
        totals[surgeon].update(sums)
    if cells := [cells for each in buckets for cells in each.cells]:
        overall = Overall(Tally.join(cells), flags, source.procedures)
        yield from results.write_each(overall.tables(source.settings.period), _buckets(source))
        flags += overall.flags
        for surgeon in overall.compared:
            totals[surgeon]["compared"] += 1
    counts = Counter(flag.surgeon for flag in flags)
    surgeons = [
        {"surgeon_id": surgeon, **sums, "compared": bool(sums["compared"]), "flags": counts[surgeon], **likeness(sums)}
        for surgeon, sums in sorted(totals.items(), key=lambda item: item[0] or "")
    ]
    yield results.write("surgeons", 0, surgeons)
    yield TaggedOutput("flags", sorted(flags, key=lambda flag: (flag.surgeon, repr(flag.cohort), repr(flag))))


def _examples(cases: Tally, flags: list[Flag]) -> Iterator[tuple[int, tuple[str, str]]]:
    """For each flag's number, the month and id of the latest of these notes that it counts."""
    if not flags:
        return
    counted = count([flag.measure for flag in flags], cases)[0]
    keys = list(zip(*(cases.rows[name].to_pylist() for name in ("surgeon_id", *Cohort._fields))))
    latest = list(zip(pc.fill_null(cases.rows["month"], "").to_pylist(), cases.rows["note_id"].to_pylist()))
    rows_of = defaultdict(list)
    for row, key in enumerate(keys):
        rows_of[key].append(row)
        rows_of[key[0], *EVERY_OPERATION].append(row)
    for number, flag in enumerate(flags):
        if found := [latest[row] for row in rows_of[flag.surgeon, *flag.cohort] if counted[row, number]]:
            yield number, max(found)


def _write_flags(examples: dict[int, tuple[str, str]], flags: list[Flag], results: Results) -> Any:
    rows = [flag.columns() | {"example_note_id": examples[number][1]} for number, flag in enumerate(flags)]
    return results.write("flags", 0, rows)
