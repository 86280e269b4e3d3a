"""What the extractor finds in a note. Fields are named as the tables' columns."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..facts.records import Fact, Material
from ..text.fields import Field

Status = Literal["documented", "not_done", "missing", "not_applicable"]
StepReason = Literal[
    "told", "unclear", "stated as a fact", "expected", "called for",
    "optional", "other approach", "not called for", "shorthand", "no narrative",
]  # fmt: skip
Reason = Literal[
    "no text", "not in English", "another kind of note", "no operation named or told", "cancelled or still to come"
]


class Event(NamedTuple):
    """One word that carries an event. `sentence` indexes the document's sentences."""

    sentence: int
    start: int
    end: int
    text: str
    lemma: str
    event_type: str
    steps: tuple[str, ...]
    negated: bool
    confidence: float
    """The probability that the word is an event of this type and, for an action, of one of its steps."""
    instrument: str | None
    anatomy: str | None


class NoteStep(NamedTuple):
    """What a note says of one step. `event` indexes the note's events."""

    step: str
    critical: bool
    status: Status
    out_of_order: bool
    event: int | None
    name: str
    reason: StepReason
    procedure: str


class NoteProcedure(NamedTuple):
    procedure: str
    main: bool


class Finding(NamedTuple):
    finding: str
    negated: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Note:
    procedure: str | None = None
    """None if the note describes no operation, and "generic" if no procedure file names it."""
    operation: str | None = None
    """The operation's name as written."""
    approach: str | None = None
    """How the operation ended: a converted one is "open"."""
    converted: bool = False
    narrative: tuple[int, int] | None = None
    """The offsets of its start and end."""
    events: list[Event] = field(default_factory=list)
    steps: list[NoteStep] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    """By variable. One that the note does not state is left out."""
    fields: list[Field] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    no_procedure_reason: Reason | None = None
    others: tuple[str, ...] = ()
    """The further operations that have procedure files."""
    operation_group: str | None = None
    """The kind of the main operation, in one wording: the procedure's name, or a name such as "rhinoplasty"."""

    @property
    def procedures(self) -> list[NoteProcedure]:
        names = (self.procedure, *self.others) if self.procedure else ()
        return [NoteProcedure(name, main=name == self.procedure) for name in names]

    @property
    def has_narrative(self) -> bool:
        return self.narrative is not None
