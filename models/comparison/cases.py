"""A note as the comparisons see it, and the sum of a surgeon's notes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from ..events.operations import group_of
from ..events.procedure import GENERIC
from ..events.records import Status

PROBLEMS = ("missing", "out_of_order")
"""What a surgeon can be flagged for."""


def surgeon_key(surgeon_id: str | None) -> str:
    """The same for ids that differ only in case or spacing. Empty for the unknown surgeon."""
    return "".join((surgeon_id or "").casefold().split())


class Cohort(NamedTuple):
    """Like operations."""

    procedure: str | None
    operation: str | None
    """The procedure's name; for a generic note, its `operation_group`."""
    approach: str | None

    @classmethod
    def of(cls, procedure: str | None, written: str | None, approach: str | None, group: str | None = None) -> Self:
        """A run that is older than `operation_group` has only the written name to go by."""
        return cls(procedure, (group or group_of(written)) if procedure == GENERIC else procedure, approach)

    @property
    def is_comparable(self) -> bool:
        """Operations with no name may be anything."""
        return self.operation is not None


class Trait(NamedTuple):
    """Something that a note says, or fails to. "equipped" is a step for which it names some instrument."""

    kind: Status | Literal["out_of_order", "instrument", "equipped", "finding"]
    subject: str
    """A step's id, or a finding."""
    instrument: str = ""


class Case(NamedTuple):
    """A note that has a narrative."""

    note_id: str
    part: int
    """Where the run has it."""
    surgeon: str | None
    cohort: Cohort
    traits: tuple[Trait, ...]


@dataclass
class Practice:
    """What one surgeon's notes of one cohort add up to."""

    totals: Counter[str] = field(default_factory=Counter)
    """Of notes, narrated notes, events and words; and the sums behind `likeness`."""
    event_types: Counter[str] = field(default_factory=Counter)
    step_events: Counter[str] = field(default_factory=Counter)
    traits: Counter[Trait] = field(default_factory=Counter)
    """The notes that have each."""
    dated: Counter[tuple[str, Trait]] = field(default_factory=Counter)
    """The same, by period."""
    examples: dict[Trait, tuple[str, int]] = field(default_factory=dict)
    """For each of the PROBLEMS, the id and part of a note that has it."""

    def offer(self, examples: Mapping[Trait, tuple[str, int]]) -> None:
        for trait, example in examples.items():
            self.examples[trait] = min(example, self.examples.get(trait, example))

    @classmethod
    def sum(cls, practices: Iterable["Practice"]) -> Self:
        total = cls()
        for practice in practices:
            total.totals.update(practice.totals)
            total.event_types.update(practice.event_types)
            total.step_events.update(practice.step_events)
            total.traits.update(practice.traits)
            total.dated.update(practice.dated)
            total.offer(practice.examples)
        return total
