"""The version of a document that a label is tied to."""

from dataclasses import dataclass
from functools import cached_property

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
