"""What is found in a question. Offsets index the text as it was given."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import UNSET

from ..labels.records import MentionLabel, RelationLabel
from ..phrase import Kind, Node, Role, Severity, Side, Status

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
    role: Role = "at"

    def label(self) -> RelationLabel:
        start, end = self.indicator_start, self.indicator_end
        indicator = None if start is None or end is None else (start, end)
        return RelationLabel(self.trajector, self.landmark, indicator, self.role)


class Site(NamedTuple):
    """A place that a phrase names. `mention` names the part, and is the complaint itself in "headache"."""

    mention: int
    role: Role
    text: str
    """All of its words: "back of left knee"."""
    indicator: str | None
    laterality: Side | None
    body_part: str | None
    """A part of the body map."""
    node: Node
    """What to code."""


class Phrase(NamedTuple):
    """A complaint with all that locates it, which may be nothing. `mention` indexes the question's mentions.

    `text`, `tree` and `laterality` tell only where it is. `sites` also has where it radiates to, and where it is not.
    """

    mention: int
    text: str
    tree: Node
    status: Status | None
    status_confidence: float | None
    sites: tuple[Site, ...]
    laterality: Side | None
    severity: Severity | None
    duration: str | None
    """As written: "for 3 days", "since Monday"."""
    duration_days: float | None


@dataclass(frozen=True, slots=True)
class Question:
    mentions: list[Mention]
    relations: list[Relation]
    phrases: list[Phrase]
