"""The version of a document that a label is tied to, and the label's place in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...models.fingerprints import fingerprint
from ...models.labels.records import Span


@dataclass(frozen=True)
class Anchor:
    """A label holds for as long as the id has this text."""

    id: str
    text: str
    narrative: Span | None = None

    @cached_property
    def key(self) -> int:
        """60 bits of a hash, which SQLite takes as a row id."""
        return int(fingerprint(self.id, self.text)[:15], 16)


PlaceKey = tuple[int, int]
"""An anchor's key and a start offset."""


class Place(NamedTuple):
    anchor: Anchor
    start: int
    end: int

    @property
    def key(self) -> PlaceKey:
        return self.anchor.key, self.start
