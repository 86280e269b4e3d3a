"""Read a part of a notes run as cases, and as the practices that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc
from apache_beam.pvalue import TaggedOutput

from ...models.comparison import PROBLEMS, Case, Cohort, Practice, Trait, surgeon_key
from .source import Source

Whose = tuple[str | None, ...]
"""The key of a practice: its cohort's fields, then its surgeon's id. Beam encodes only a plain tuple cheaply."""


class Surgeon(NamedTuple):
    id: str | None
    """The commonest spelling."""
    notes: int


Roster = Mapping[str, Surgeon]
"""By `surgeon_key`."""


@dataclass(frozen=True)
class Cases:
    """Of one part. Beam would pickle a bare list item by item, and so each trait again for every note."""

    cases: list[Case]


class ListSurgeons(beam.PTransform):
    """Part numbers in, the Roster out."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source

    def expand(self, input_or_inputs: Any) -> Any:
        spellings = input_or_inputs | beam.Map(_spellings, self.source)
        return spellings | beam.CombineGlobally(add_counts) | beam.Map(_roster)


def add_counts(counters: Any) -> Counter[Any]:
    total = Counter()
    for counter in counters:
        total.update(counter)
    return total


def _spellings(part: int, source: Source) -> Counter[str]:
    return Counter(surgeon or "" for (surgeon,) in source.tuples("notes", part, "surgeon_id"))


def _roster(spellings: Counter[str]) -> Roster:
    roster: dict[str, Surgeon] = {}
    for spelling, notes in sorted(spellings.items(), key=lambda item: (-item[1], len(item[0]), item[0])):
        key = surgeon_key(spelling)
        known = roster.get(key, Surgeon(spelling if key else None, 0))
        roster[key] = Surgeon(known.id, known.notes + notes)
    return roster


def owners(part: int, source: Source, roster: Roster) -> dict[str, Whose]:
    """By note id."""
    cohort_of = cache(Cohort.of)
    notes = source.tuples(
        "notes", part, "note_id", "surgeon_id", "procedure", "operation", "approach", "operation_group"
    )
    return {id_: (*cohort_of(*operation), roster[surgeon_key(surgeon)].id) for id_, surgeon, *operation in notes}


def read_practices(part: int, source: Source, roster: Roster) -> Iterator[Any]:
    """Gives (Whose, Practice) pairs, and the part's Cases, tagged "cases"."""
    whose, practices = owners(part, source, roster), defaultdict(Practice)
    practice_of = {id_: practices[key] for id_, key in whose.items()}
    # One object for each trait, which a pickle then holds once.
    trait, traits = cache(Trait), defaultdict(set)
    # A note is compared by its main operation, so the steps of a further one are left out.
    steps_of = {name: frozenset(each.step_ids) for name, each in source.procedures.items()}
    own = {id_: steps_of.get(key[0] or "", frozenset()) for id_, key in whose.items()}
    for id_, step, status, late in source.tuples("note_steps", part, "note_id", "step", "status", "out_of_order"):
        if step in own[id_]:
            traits[id_].update([trait(status, step), trait("out_of_order", step)] if late else [trait(status, step)])
    step_traits = {id_: tuple(found) for id_, found in traits.items()}
    for id_, finding, negated in source.tuples("findings", part, "note_id", "finding", "negated"):
        if not negated:
            traits[id_].add(trait("finding", finding))
    for id_, kind, steps, negated, instrument in source.tuples(
        "events", part, "note_id", "event_type", "steps", "negated", "instrument"
    ):
        practice_of[id_].totals["events"] += 1
        practice_of[id_].event_types[kind] += 1
        for step in filter(own[id_].__contains__, steps):
            practice_of[id_].step_events[step] += 1
            if instrument and not negated:
                traits[id_].update((trait("instrument", step, instrument), trait("equipped", step)))

    cases = []
    notes = source.tuples("notes", part, "note_id", "words", "has_narrative")
    for (id_, words, narrated), period in zip(notes, _periods(part, source) or [None] * len(notes)):
        practice, cohort, surgeon = practice_of[id_], Cohort(*whose[id_][:-1]), whose[id_][-1]
        practice.totals.update(notes=1, words=words)
        if narrated and cohort.procedure:
            cases.append(Case(id_, part, surgeon, cohort, tuple(traits[id_])))
            practice.totals.update(narrated=1, dated=bool(period))
            practice.traits.update(traits[id_])
            practice.offer({each: (id_, part) for each in step_traits[id_] if each.kind in PROBLEMS})
            if period:
                practice.dated.update((period, each) for each in step_traits[id_])
    yield from practices.items()
    yield TaggedOutput("cases", Cases(cases))


def _periods(part: int, source: Source) -> list[str | None] | None:
    if not source.calendar:
        return None
    dates = source.read("notes", part, source.calendar.column).column(0)
    return [source.calendar.period_of(date) for date in pc.cast(dates, pa.string()).to_pylist()]
