"""What a labeller can say of a word or a sentence, and the documents that such labels are anchored to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...models.events.records import ACTION, NOT_EVENT, TYPES
from ...models.fingerprints import fingerprint
from ...models.phrase import Kind

Job = Literal["notes", "questions"]
Span = tuple[int, int]
_Short = Annotated[str, Meta(max_length=1000)]


class EventLabel(Struct, frozen=True, tag="event", forbid_unknown_fields=True):
    event_type: str
    steps: tuple[str, ...] = ()
    negated: bool = False

    def __post_init__(self) -> None:
        if self.event_type not in TYPES:
            raise ValueError(f"an event's type is one of {', '.join(TYPES)}")
        if (self.event_type == ACTION) != bool(self.steps) or len(set(self.steps)) < len(self.steps):
            raise ValueError("an ACTION has one or more different steps, and no other type has any")
        if self.negated and self.event_type == NOT_EVENT:
            raise ValueError("NOT_EVENT cannot be negated")

    @property
    def name(self) -> str:
        return "+".join(sorted(self.steps)) or self.event_type


class MentionLabel(Struct, frozen=True, forbid_unknown_fields=True):
    start: int
    end: int
    kind: Kind
    negated: bool = False
    hypothetical: bool = False
    experiencer: Literal["self", "other"] = "self"
    concept_id: _Short | None = None
    concept_name: _Short | None = None


class RelationLabel(Struct, frozen=True, forbid_unknown_fields=True):
    """`trajector` and `landmark` index the mentions. A compound or a predicate has no indicator."""

    trajector: int
    landmark: int
    indicator: Span | None = None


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
        return [(mention.start, mention.end) for mention in self.mentions] + indicators

    @property
    def name(self) -> str:
        """Equal for two labels with the same mentions and relations, whatever their flags and concepts."""
        mentions = [(each.start, each.end, each.kind) for each in self.mentions]
        relations = [(mentions[r.trajector], mentions[r.landmark], r.indicator or ()) for r in self.relations]
        return fingerprint(repr((sorted(mentions), sorted(relations))))

    @classmethod
    def join(cls, parts: Iterable[tuple[int, Self]]) -> Self:
        """One label from several, each moved by its offset."""
        mentions, relations = [], []
        for by, part in parts:
            for each in part.relations:
                indicator = each.indicator and (each.indicator[0] + by, each.indicator[1] + by)
                relations.append(
                    RelationLabel(each.trajector + len(mentions), each.landmark + len(mentions), indicator)
                )
            mentions += [replace(each, start=each.start + by, end=each.end + by) for each in part.mentions]
        return cls(tuple(mentions), tuple(relations))


Label = EventLabel | SentenceLabel


@dataclass(frozen=True)
class Anchor:
    """One version of one document. A label holds for as long as the id has this text."""

    id: str
    text: str
    narrative: Span | None = None

    @cached_property
    def key(self) -> int:
        """60 bits of a hash, which SQLite takes as a row id."""
        return int(fingerprint(self.id, self.text)[:15], 16)


@dataclass(frozen=True)
class NoteLabels:
    """If `complete`, a word of the narrative that has no label is NOT_EVENT. If not, nothing is known of it."""

    id: str
    text: str
    events: Sequence[tuple[int, int, EventLabel]]
    procedure: str | None
    narrative: Span
    complete: bool


@dataclass(frozen=True)
class QuestionLabels:
    """Only `regions` are labelled. The label's offsets index the whole text."""

    id: str
    text: str
    regions: Sequence[Span]
    label: SentenceLabel
    coded: bool = True
    """Whether a mention without a concept has none, or was never given one."""

    @classmethod
    def of(cls, anchor: Anchor, sentences: Sequence[tuple[int, int, SentenceLabel]]) -> Self:
        joined = SentenceLabel.join((start, label) for start, _, label in sentences)
        return cls(anchor.id, anchor.text, [(start, end) for start, end, _ in sentences], joined)


DocumentLabels = NoteLabels | QuestionLabels
