"""What a label can say, and the documents that hold labels. The store keeps the structs as JSON."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from ..event_types import ACTION, NOT_EVENT, TYPES
from ..extraction import Document, WrittenBy
from ..phrase import Kind, Role, Side, Status

Job = Literal["notes", "questions"]
Span = tuple[int, int]
_Short = Annotated[str, Meta(max_length=1000)]


class EventLabel(Struct, frozen=True, tag="event", forbid_unknown_fields=True):
    """One word's label. NOT_EVENT is a type like the others."""

    event_type: str
    steps: tuple[str, ...] = ()
    negated: bool = False

    def __post_init__(self) -> None:
        if self.event_type not in TYPES:
            raise ValueError(f"an event_type is one of {', '.join(TYPES)}")
        if (self.event_type == ACTION) != bool(self.steps) or len(set(self.steps)) < len(self.steps):
            raise ValueError("an ACTION has one or more different steps, and no other type has any")
        if self.negated and self.event_type == NOT_EVENT:
            raise ValueError("NOT_EVENT cannot be negated")

    @property
    def targets(self) -> tuple[str, ...]:
        """The steps of an action, and the type of anything else."""
        return self.steps or (self.event_type,)

    @property
    def name(self) -> str:
        return "+".join(sorted(self.targets))

    @property
    def meaning(self) -> Hashable:
        """Equal for two labels that say the same."""
        return self.name, self.negated


class MentionLabel(Struct, frozen=True, forbid_unknown_fields=True):
    """A flag is None where the labels do not say."""

    start: int
    end: int
    kind: Kind
    negated: bool | None = False
    hypothetical: bool | None = False
    experiencer: Literal["self", "other"] | None = "self"
    concept_id: _Short | None = None
    concept_name: _Short | None = None
    laterality: Side | UnsetType = UNSET
    """Only label files give it."""
    coded: bool = True
    """False if nobody has chosen its concept. If true, no `concept_id` means that none fits."""
    past: bool | None = None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def other(self) -> bool | None:
        """Whether it is someone else's."""
        return self.experiencer and self.experiencer == "other"

    @property
    def status(self) -> Status | None:
        """None for a site, and where the flags leave it open."""
        flags: dict[Status, bool | None] = {
            "denied": self.negated,
            "hypothetical": self.hypothetical,
            "other": self.other,
            "past": self.past,
        }
        for status, flag in flags.items():
            if flag is None or self.kind == "anatomy":
                return None
            if flag:
                return status
        return "current"

    def with_status(self, status: Status) -> Self:
        """A status decides its own flag and those of the statuses before it. The others stay as they are."""
        label = replace(self, negated=status == "denied")
        if status == "denied":
            return label
        label = replace(label, hypothetical=status == "hypothetical")
        if status == "hypothetical":
            return label
        if status == "other":
            return replace(label, experiencer="other")
        return replace(label, experiencer="self", past=status == "past")


class RelationLabel(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`trajector` and `landmark` index the mentions. A compound or a predicate has no indicator."""

    trajector: int
    landmark: int
    indicator: Span | None = None
    role: Role = "at"


class SentenceLabel(Struct, frozen=True, tag="sentence", forbid_unknown_fields=True):
    """All that a stretch of a question holds. Offsets count from the start of that stretch."""

    mentions: tuple[MentionLabel, ...] = ()
    relations: tuple[RelationLabel, ...] = ()

    def __post_init__(self) -> None:
        for relation in self.relations:
            ends = {relation.trajector, relation.landmark}
            if len(ends) < 2 or min(ends) < 0 or max(ends) >= len(self.mentions):
                raise ValueError("a relation joins two different mentions")

    @property
    def spans(self) -> list[Span]:
        indicators = [relation.indicator for relation in self.relations if relation.indicator]
        return [mention.span for mention in self.mentions] + indicators

    @property
    def has_roles(self) -> bool:
        """Labels from before there were roles read as "at" throughout. They say nothing of the past either."""
        return any(each.role != "at" for each in self.relations) or any(each.past is not None for each in self.mentions)

    @property
    def is_circular(self) -> bool:
        """Whether relations lead from a mention back to itself."""
        order = TopologicalSorter[int]()
        for relation in self.relations:
            order.add(relation.trajector, relation.landmark)
        try:
            order.prepare()
        except CycleError:
            return True
        return False

    @property
    def meaning(self) -> Hashable:
        """Equal for two labels that say the same, in whatever order."""
        mentions = [
            (
                each.span,
                each.kind,
                each.concept_id,
                *map(bool, (each.negated, each.hypothetical, each.other, each.past)),
            )
            for each in self.mentions
        ]
        relations = [(mentions[e.trajector], mentions[e.landmark], e.indicator, e.role) for e in self.relations]
        return frozenset(mentions), frozenset(relations)

    @classmethod
    def join(cls, parts: Iterable[tuple[int, Self]]) -> Self:
        """One label from several, each moved by its offset."""
        mentions, relations = [], []
        for offset, part in parts:
            earlier = len(mentions)
            for each in part.relations:
                indicator = each.indicator and (each.indicator[0] + offset, each.indicator[1] + offset)
                relations.append(RelationLabel(each.trajector + earlier, each.landmark + earlier, indicator, each.role))
            mentions += [replace(each, start=each.start + offset, end=each.end + offset) for each in part.mentions]
        return cls(tuple(mentions), tuple(relations))


class FactLabel(Struct, frozen=True, forbid_unknown_fields=True):
    """With no value, the note does not state it."""

    variable: _Short
    value: _Short | None = None
    evidence: Span | None = None


class CaseLabel(Struct, frozen=True, tag="case", forbid_unknown_fields=True):
    """A note's facts, among them its main operation. Nothing is known of a variable that is left out."""

    OPERATION: ClassVar[str] = "procedure"

    facts: tuple[FactLabel, ...] = ()

    def __post_init__(self) -> None:
        if len(self.values) < len(self.facts):
            raise ValueError("a variable has one value in a note")

    @property
    def values(self) -> dict[str, str | None]:
        return {fact.variable: fact.value for fact in self.facts}

    @property
    def procedure(self) -> str | None:
        return self.values.get(self.OPERATION)

    @property
    def meaning(self) -> Hashable:
        """Equal for two labels with the same values, whatever their evidence."""
        return frozenset(self.values.items())


Label = EventLabel | SentenceLabel | CaseLabel


class LabelledWord(NamedTuple):
    start: int
    end: int
    label: EventLabel


class LabelledSentence(NamedTuple):
    """The steps that a sentence tells, without saying by which words."""

    start: int
    end: int
    steps: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class LabelledText:
    id: str
    text: str
    fold: int | None = None

    @cached_property
    def document(self) -> Document:
        return Document.of(self.text)


@dataclass(frozen=True, kw_only=True)
class LabelledNote(LabelledText):
    """If `complete`, every word of the narrative that has no label is NOT_EVENT. If not, nothing is known of it."""

    words: Sequence[LabelledWord]
    procedure: str | None = None
    """None leaves it to the labels' steps, or else to recognition."""
    narrative: Span | None = None
    complete: bool = False
    sentences: Sequence[LabelledSentence] = ()
    steps_only: bool = False
    """Whether the labels give all the steps particular to the operation, and say nothing of any other event."""
    case: CaseLabel | None = None

    @property
    def steps(self) -> set[str]:
        return {step for sentence in self._told for step in sentence.steps}

    def steps_between(self, start: int, end: int) -> set[str] | None:
        """The steps that a stretch of the narrative tells, or None if no label says."""
        found = [each.steps for each in self._told if start < each.end and each.start < end]
        return set[str]().union(*found) if found or self.complete or self.steps_only else None

    @cached_property
    def _told(self) -> list[LabelledSentence]:
        return [*self.sentences, *(LabelledSentence(start, end, label.steps) for start, end, label in self.words)]


class Marks(Flag):
    """What a set of labels marks besides disorders. Of anything else, an unmarked word says nothing."""

    SITES = auto()
    """Anatomy, and the relations of disorders."""
    SITED_PREDICATES = auto()
    """The predicates that are said of a site, with their relations."""
    ALL_PREDICATES = auto()
    KINDS = auto()
    """Which complaints are disorders, and which predicates."""
    COMPLAINTS = ALL_PREDICATES | KINDS
    EVERYTHING = SITES | SITED_PREDICATES | COMPLAINTS


@dataclass(frozen=True, kw_only=True)
class LabelledQuestion(LabelledText):
    """Only `regions` are labelled, and they hold all that the labels mark. Offsets index the whole text."""

    regions: Sequence[Span]
    mentions: Sequence[MentionLabel] = ()
    relations: Sequence[RelationLabel] = ()
    marks: Marks = Marks.EVERYTHING
    written_by: WrittenBy = "patient"
    coded: bool = True
    """Whether a mention without a concept has none, or was never given one."""

    @cached_property
    def document(self) -> Document:
        return Document.of(self.text, written_by=self.written_by)

    @classmethod
    def of_sentences(cls, id_: str, text: str, sentences: Sequence[tuple[int, int, SentenceLabel]]) -> Self:
        whole = SentenceLabel.join((start, label) for start, _, label in sentences)
        regions = [(start, end) for start, end, _ in sentences]
        return cls(id=id_, text=text, regions=regions, mentions=whole.mentions, relations=whole.relations)


LabelledDocument = LabelledNote | LabelledQuestion
