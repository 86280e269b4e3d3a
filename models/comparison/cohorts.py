"""Each surgeon against the others, within one cohort of like operations."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from ..events.procedure import Procedure
from ..events.records import Status
from .cases import Cohort, Trait
from .flags import Practices
from .likeness import likeness, with_pairs
from .measures import HABIT_MARGIN, cohort_measures, is_silence
from .periods import Period
from .rates import FEWEST_NOTES, Contrast, may_stand_out, rate_columns, share
from .tally import Tally
from .trends import measure_trends, points

Row = dict[str, Any]

_STATUSES = get_args(Status)
_OF_A_STEP = (*_STATUSES, "out_of_order")
_VOLUME = ("notes", "events", "words", "narrated", "dated", "further")


class Comparison:
    def __init__(self, cohort: Cohort, procedure: Procedure | None, cells: Tally, practices_tested: int) -> None:
        """`cells` has a row for each surgeon and month. `practices_tested` counts those of every cohort."""
        self.cohort, self._tested = cohort, practices_tested
        self.steps = sorted(procedure.steps if procedure else (), key=lambda step: not step.critical)
        self.everyone = Counter(cells.totals())
        self.measures = cohort_measures(procedure, self.everyone) if procedure else []
        self.practices = Practices(cohort, self.measures, cells)
        self.flags = list(self.practices.flags(practices_tested)) if cohort.is_comparable else []
        dense = cells.counts.toarray()
        self._own = {
            surgeon: Counter(dict(zip(cells.traits, dense[rows].sum(0).tolist())))
            for surgeon, rows in self.practices.rows_of.items()
        }

    def tables(self, period: Period) -> dict[str, list[Row]]:
        """The cohort's rows of each of the surgeons' tables, with critical steps first."""
        tables: dict[str, list[Row]] = {}
        for name, rows in {
            "surgeon_operations": self._volume,
            "surgeon_events": self._events,
            "surgeon_steps": self._steps,
            "surgeon_findings": self._findings,
        }.items():
            tables[name] = [self._whose(surgeon) | row for surgeon in self._own for row in rows(surgeon)]
        measured = [self._whose(surgeon) | row for surgeon in self._own for row in self._facts_and_instruments(surgeon)]
        tables["surgeon_facts"] = [row for row in measured if "variable" in row]
        tables["surgeon_techniques"] = [row for row in measured if "instrument" in row]
        tables["surgeon_trends"] = list(self._step_trends(period))
        if self.cohort.is_comparable:
            charted = [
                n for n, m in enumerate(self.measures) if m.kind == "instrument" or (m.kind == "fact" and m.margin)
            ]
            tables["measure_trends"] = list(measure_trends(self.practices, charted, period))
        return tables

    def volume(self) -> Row:
        """The cohort's row of `operations`."""
        totals = _totals(self.everyone)
        return {**self.cohort._asdict(), "surgeons": sum(map(bool, self._own)), **{n: int(totals[n]) for n in _VOLUME}}

    def totals(self, surgeon: str | None) -> dict[str, float]:
        """What adds up over a surgeon's cohorts."""
        own, everyone = _totals(self._own[surgeon]), _totals(self.everyone)
        cases, all_cases = (each["narrated"] + each["further"] for each in (own, everyone))
        compared = bool(surgeon) and self.cohort.is_comparable and min(cases, all_cases - cases) >= FEWEST_NOTES
        judged = {"compared": compared, "flags": sum(flag.surgeon == surgeon for flag in self.flags)}
        pairs = with_pairs(own, everyone) if self.cohort.is_comparable else {}
        return {name: int(own[name]) for name in _VOLUME} | judged | pairs

    def _whose(self, surgeon: str | None) -> Row:
        return {"surgeon_id": surgeon, **self.cohort._asdict()}

    def _rate(self, name: str, surgeon: str | None, trait: Trait, *among: Trait) -> Row:
        own, everyone = self._own[surgeon], self.everyone
        notes, base = int(own[trait]), int(sum(own[each] for each in among))
        others = share(everyone[trait] - notes, sum(everyone[each] for each in among) - base)
        return rate_columns(name, notes, base, others if self.cohort.is_comparable else None)

    def _volume(self, surgeon: str | None) -> Iterator[Row]:
        totals = self.totals(surgeon)
        yield totals | likeness(totals)

    def _events(self, surgeon: str | None) -> Iterator[Row]:
        for trait, events in sorted(self._own[surgeon].items()):
            if trait.kind == "event_type" and events:
                yield {"event_type": trait.subject, "events": int(events)}

    def _steps(self, surgeon: str | None) -> Iterator[Row]:
        own = self._own[surgeon]
        for step in self.steps:
            documented, not_done, missing, not_applicable, late = traits = [Trait(kind, step.id) for kind in _OF_A_STEP]
            if notes := sum(own[trait] for trait in traits[:-1]):
                yield {
                    "step": step.id,
                    "name": step.name,
                    "critical": step.critical,
                    "events": int(own[Trait("step_events", step.id)]),
                    "notes": int(notes),
                    **{trait.kind: int(own[trait]) for trait in traits},
                    **self._rate("documented", surgeon, documented, documented, not_done, missing, not_applicable),
                    **self._rate("missing", surgeon, missing, documented, not_done, missing),
                    **self._rate("not_done", surgeon, not_done, documented, not_done, missing),
                    **self._rate("out_of_order", surgeon, late, documented),
                }

    def _findings(self, surgeon: str | None) -> Iterator[Row]:
        for trait in sorted(trait for trait in self.everyone if trait.kind == "finding"):
            rate = self._rate("finding", surgeon, trait, Trait("total", "narrated"))
            yield {"finding": trait.subject, "notes": int(self._own[surgeon][trait]), **rate}

    def _facts_and_instruments(self, surgeon: str | None) -> Iterator[Row]:
        counts = self.practices.against_others(surgeon)
        notes, among, other_notes, other_among = (each[0].tolist() for each in counts)
        is_candidate = may_stand_out(*counts) & (bool(surgeon) and self.cohort.is_comparable)
        for number, measure in enumerate(self.measures):
            if not (among[number] if measure.kind == "fact" else measure.kind == "instrument" and notes[number]):
                continue
            others = share(other_notes[number], other_among[number]) if self.cohort.is_comparable else None
            distinctive = bool(is_candidate[number]) and self._is_distinctive(number, counts)
            row = {"notes": notes[number], "among": among[number], "distinctive": distinctive}
            if measure.kind == "fact":
                named = {"variable": measure.subject, "value": measure.value, "concern": bool(measure.margin)}
                yield row | named | rate_columns("fact", notes[number], among[number], others)
            else:
                named = {"step": measure.subject, "instrument": measure.value}
                yield row | named | rate_columns("use", notes[number], among[number], others)

    def _is_distinctive(self, number: int, counts: tuple[Any, ...]) -> bool:
        measure, notes, other_notes = self.measures[number], counts[0][0], counts[2][0]
        if measure.kind == "instrument":
            # To name the others' usual instrument and one more is no other technique.
            rivals = [place for place, each in enumerate(self.measures) if each.among == measure.among]
            if notes[number] <= notes[max(rivals, key=other_notes.__getitem__)]:
                return False
        elif 2 * other_notes[number] > counts[3][0][number]:
            # What most of the others do too is no habit.
            return False
        contrast, tests = Contrast(*(each[:, number] for each in counts)), self._tested * len(self.measures)
        return not is_silence(measure) and contrast.stands_out(margin=HABIT_MARGIN, tests=tests)

    def _step_trends(self, period: Period) -> Iterator[Row]:
        traits = [[Trait(kind, step.id)] for step in self.steps for kind in _OF_A_STEP]
        counts, width = self.practices.cells.sums(traits).astype(np.int64), len(_OF_A_STEP)
        for surgeon, label, own, others in points(self.practices, counts, period):
            whose = self._whose(surgeon) | {"period": label}
            for first, step in zip(range(0, len(own), width), self.steps):
                ours, theirs = (dict(zip(_OF_A_STEP, each[first : first + width])) for each in (own, others))
                if notes := _expected(ours) + ours["not_applicable"]:
                    other_rate = share(theirs["missing"], _expected(theirs)) if self.cohort.is_comparable else None
                    rate = rate_columns("missing", ours["missing"], _expected(ours), other_rate)
                    yield {**whose, "step": step.id, "notes": notes, **ours, **rate}


def _expected(counts: dict[Any, int]) -> int:
    return counts["documented"] + counts["not_done"] + counts["missing"]


def _totals(traits: Counter[Trait]) -> Counter[str]:
    return Counter({trait.subject: count for trait, count in traits.items() if trait.kind == "total"})
