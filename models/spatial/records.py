"""What is found in a question. Offsets index the text as it was given."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import UNSET

from ..labels.records import MentionLabel, RelationLabel
from ..phrase import Kind, Node, Side, Status

Experiencer = Literal["self", "other"]


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind
    negated: bool
    hypothetical: bool
    experiencer: Experiencer
    laterality: Side | None
    sentence: int | None
    """An index into the document's sentences. None only for a given span that touches no word of them."""
    node: Node
    """Its cleaned words, without sites."""
    status: Status | None
    """None for a site."""
    status_confidence: float | None

    def label(self) -> MentionLabel:
        return MentionLabel(
            start=self.start,
            end=self.end,
            kind=self.kind,
            negated=self.negated,
            hypothetical=self.hypothetical,
            experiencer=self.experiencer,
            laterality=self.laterality or UNSET,
            past=self.status == "past",
        )


class Relation(NamedTuple):
    """`trajector` and `landmark` index the question's mentions. A compound or a predicate has no indicator."""

    trajector: int
    landmark: int
    indicator: str | None
    indicator_start: int | None
    indicator_end: int | None
    confidence: float

    def label(self) -> RelationLabel:
        start, end = self.indicator_start, self.indicator_end
        return RelationLabel(self.trajector, self.landmark, None if start is None or end is None else (start, end))


class Phrase(NamedTuple):
    """A complaint with all that locates it, which may be nothing. `mention` indexes the question's mentions."""

    mention: int
    text: str
    tree: Node
    status: Status | None
    status_confidence: float | None


@dataclass(frozen=True, slots=True)
class Question:
    mentions: list[Mention]
    relations: list[Relation]
    phrases: list[Phrase]
