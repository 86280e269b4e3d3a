"""Who wrote each note and of what cohort it is, and the few totals of the run that every step needs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import apache_beam as beam
import pyarrow as pa

from ...models.comparison.cases import Cohort, surgeon_key
from ...models.comparison.outcomes import FEWEST_PATIENTS
from ...models.comparison.rates import FEWEST_NOTES
from ...models.comparison.tally import distinct
from ..io.inputs.sources import as_strings, whole_numbers
from ..io.tables import STRING
from .source import Source, tuples

CELL = ("surgeon_id", *Cohort._fields, "month")
"""What the notes are added up by."""

Spellings = Counter[tuple[Any, ...]]
"""Notes by the surgeon's id as written, followed by the cohort's fields."""


class Surgeon(NamedTuple):
    id: str | None
    """The commonest spelling."""
    notes: int


@dataclass(frozen=True, kw_only=True)
class Census:
    roster: Mapping[str, Surgeon]
    """By `surgeon_key`."""
    practices: int
    """The pairs of a surgeon and a cohort that have enough notes to be tested."""
    outcome_cohorts: int
    """The cohorts in which an outcome can be tested, and one more for all operations together."""
    shared: frozenset[tuple[str | None, str | None]]
    """The procedure and operation of each that two or more surgeons do."""

    @classmethod
    def of(cls, spellings: Spellings) -> Self:
        written, practices, cohorts, surgeons = Counter(), Counter(), Counter(), defaultdict(set)
        for (spelling, *fields), notes in spellings.items():
            cohort, key = Cohort(*fields), surgeon_key(spelling)
            written[spelling or ""] += notes
            cohorts[cohort] += notes * cohort.is_comparable
            if key and cohort.is_comparable:
                practices[key, cohort] += notes
                surgeons[cohort[:2]].add(key)
        return cls(
            roster=_roster(written),
            practices=max(sum(notes >= FEWEST_NOTES for notes in practices.values()), 1),
            outcome_cohorts=1 + sum(notes >= FEWEST_PATIENTS for notes in cohorts.values()),
            shared=frozenset(operation for operation, keys in surgeons.items() if len(keys) > 1),
        )


class TakeCensus(beam.PTransform):
    """Part numbers in, the Census out."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source

    def expand(self, input_or_inputs: Any) -> Any:
        spellings = input_or_inputs | beam.Map(_spellings, self.source)
        return spellings | beam.CombineGlobally(_add_counts) | "Census" >> beam.Map(lambda total: Census.of(total))


def take_census(source: Source, each_part: Callable[[Callable[[int], Spellings]], Iterator[Spellings]]) -> Census:
    """The same, with no pipeline. `each_part` calls a function with the number of each part."""
    return Census.of(_add_counts(each_part(lambda part: _spellings(part, source))))


def describe_notes(part: int, source: Source, census: Census) -> pa.Table:
    """A part's `notes`, with the columns of CELL as the analysis names them. `own_approach` is the note's."""
    notes, calendar = source.read("notes", part), source.settings.calendar
    spellings, numbers = distinct(notes["surgeon_id"])
    surgeons = [census.roster[surgeon_key(spelling)].id for (spelling,) in spellings]
    columns = {"surgeon_id": pa.array(surgeons, STRING).take(numbers), "month": pa.nulls(len(notes), STRING)}
    cohorts = list(_cohorts(notes, source))
    columns |= {name: pa.array([each[n] for each in cohorts], STRING) for n, name in enumerate(Cohort._fields)}
    if calendar:
        dates, numbers = distinct(as_strings(notes[calendar.column]))
        columns["month"] = pa.array([calendar.month_of(date) for (date,) in dates], STRING).take(numbers)
    own = {name: notes[name] for name in ("note_id", "has_narrative", "converted", "words")}
    return pa.table(own | columns | {"own_approach": notes["approach"]})


def _cohorts(notes: pa.Table, source: Source) -> Iterator[Cohort]:
    cohort_of, column = cache(Cohort.of), source.settings.cohort_column
    codes = whole_numbers(as_strings(notes[column])).to_pylist() if column else [None] * len(notes)
    operations = tuples(notes, "procedure", "operation", "approach", "operation_group")
    return (cohort_of(*operation, code and code.strip()) for operation, code in zip(operations, codes))


def _spellings(part: int, source: Source) -> Spellings:
    notes = source.read("notes", part)
    return Counter(
        (surgeon, *cohort) for surgeon, cohort in zip(notes["surgeon_id"].to_pylist(), _cohorts(notes, source))
    )


def _add_counts(counters: Any) -> Spellings:
    total = Counter()
    for counter in counters:
        total.update(counter)
    return total


def _roster(spellings: Counter[str]) -> dict[str, Surgeon]:
    roster: dict[str, Surgeon] = {}
    for spelling, notes in sorted(spellings.items(), key=lambda item: (-item[1], len(item[0]), item[0])):
        key = surgeon_key(spelling)
        known = roster.get(key, Surgeon(spelling if key else None, 0))
        roster[key] = Surgeon(known.id, known.notes + notes)
    return roster
