"""What the reader of facts is given, and what it finds. Fields of results are named as the tables' columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import msgspec

from ..extraction import Document
from ..text.fields import Field
from .variables import Variable


class Part(IntEnum):
    """Where in a note a sentence stands."""

    BACKGROUND = 0
    """The indications, the history and the diagnosis before the operation."""
    DIAGNOSIS = 1
    NAME = 2
    FIELD = 3
    FINDINGS = 4
    PLAN = 5
    NARRATIVE = 6
    ADDENDUM = 7

    @cached_property
    def authority(self) -> int:
        """Where a note contradicts itself, the narrative wins over a field, and an addendum over both."""
        return max(self - Part.PLAN, 0)


@dataclass(frozen=True, kw_only=True)
class Case:
    """An operative note, laid out, with what its procedure's file says."""

    document: Document
    parts: Sequence[Part]
    """One for each sentence."""
    parsed: frozenset[int]
    """The sentences that have a parse."""
    fields: Sequence[Field]
    main_name: int | None = None
    """The sentence that names the main operation."""
    variables: Sequence[Variable] = ()
    """The operation's own."""
    paired: bool | None = None
    """Whether the operation has a side, if that is known."""
    spares: tuple[str, ...] = ()
    own_injuries: tuple[str, ...] = ()
    """Further terms of injury, which need no scorer."""


class Fact(NamedTuple):
    """`start` and `end` are those of the evidence."""

    variable: str
    value: str
    number: float | None
    unit: str | None
    start: int
    end: int


class Material(NamedTuple):
    """A suture, port or implant. `sentence` indexes the document's sentences, and `event` the note's events."""

    kind: str
    item: str
    material: str | None
    size: str | None
    start: int
    end: int
    sentence: int
    event: int | None = None


class Statement(msgspec.Struct, frozen=True, gc=False):
    """One place where a note gives a variable a value."""

    fact: Fact
    term: tuple[int, int]
    """The offsets of the words that name it."""
    part: Part
    is_denial: bool = False
    """Of a choice, that it was not taken. Of yes or no, that the thing was absent, and not tried in vain."""
    score: float = 0.0
    names_main_operation: bool = False
    paired_parts: frozenset[str] = frozenset()
    """Of a side in the operations' names: the parts of the body that its sentence has."""


class Reading(NamedTuple):
    """All that is read from a case."""

    facts: dict[str, Fact]
    """By variable."""
    injuries: list[Statement]
    """Every place that tells of one."""
    materials: list[Material]
