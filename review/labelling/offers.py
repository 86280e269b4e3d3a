"""What a labeller is shown. An offer never changes, and an answer can label its places and no others."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...models.errors import SitusError
from ...models.extraction import Document
from ...models.labels.records import Label
from .anchor import Place, PlaceKey

Way = Literal["active", "batch"]

SECOND_OPINION, MISCLASSIFIED, CLUSTER = "SECOND_OPINION", "MISCLASSIFIED", "CLUSTER"
LABELLER, LINE, UNDONE, DISAGREEMENT = "LABELLER", "LINE", "UNDONE", "DISAGREEMENT"
"""Beside the samplers' names, the reasons that the store keeps for a decision."""


@dataclass(frozen=True, kw_only=True)
class Line:
    """One wording, with the copies of it that an answer labels. `document` and `sentence` are those of the first."""

    places: Sequence[Place]
    document: Document
    sentence: int
    reading: Label
    """The model's."""
    earlier: Label | None = None
    """What a person has said of this wording, which is shown in place of the model's reading."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Offer:
    """One item, or a batch. It holds no part of a pool, and so outlives the one that it was drawn from."""

    way: Way
    reason: str
    lines: Sequence[Line]
    confidence: float
    as_of: int
    """The number of the store's last decision when it was made."""
    is_review: bool = False
    """Whether it is to be answered even if it has a label."""
    common: Label | None = None
    """The model's reading of a cluster of words as a whole. Sentences have none in common."""
    readings: Mapping[int, Label] = field(default_factory=dict)
    """Of the other words of a single word's note, by start offset."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def keys(self) -> list[PlaceKey]:
        """One for each line."""
        return [line.places[0].key for line in self.lines]

    def line(self, number: int) -> Line:
        if self.way != "batch" or number not in range(len(self.lines)):
            raise SitusError("That is not a line of the batch on the screen.")
        return self.lines[number]

    def shown(self, line: Line) -> Label:
        return line.earlier or self.common or line.reading

    def suggested(self, line: Line) -> Label | None:
        """What the figures judge. A person's earlier label is no suggestion of the model's."""
        return None if line.earlier else self.shown(line)
