"""Work items in, batches of accepted documents out."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

import pyarrow as pa

from ...models.extraction import LONGEST_TEXT
from ..extract.batches import REJECTED, Batch
from .inputs import Piece
from .inputs.documents import ORIGIN
from .inputs.pieces import rebatch
from .inputs.sources import with_plain_nanoseconds

EMPTY = "empty text"


class Work(Protocol):
    """Something that one worker can turn into batches by itself."""

    def batches(self) -> Iterator[Batch]: ...


@dataclass(frozen=True)
class Fresh:
    """Documents of the input."""

    piece: Piece

    def batches(self) -> Iterator[Batch]:
        return map(_fresh_batch, self.piece.read())


@dataclass(frozen=True)
class AlreadyRead:
    """A few documents of the input that the launcher has read, which spares a local worker reading it all again."""

    documents: pa.Table

    def batches(self) -> Iterator[Batch]:
        return map(_fresh_batch, rebatch([self.documents]))


def _fresh_batch(documents: pa.Table) -> Batch:
    return admit(f"{documents['position'][0].as_py():010}", documents)


def admit(part: str, documents: pa.Table) -> Batch:
    """A batch of the rows that can be processed, and the reason why each of the others cannot."""
    batch = Batch(part, documents, documents.select(REJECTED)[:0], Counter({"documents.read": len(documents)}))
    return batch.rejecting(reasons_to_reject(documents))


def reasons_to_reject(documents: pa.Table) -> list[str | None]:
    columns = (documents[name].to_pylist() for name in ("id", "text", "mentions", "reason"))
    return [reason or _fault(id_, text, mentions) for id_, text, mentions, reason in zip(*columns)]


def _fault(id_: str | None, text: str | None, mentions: str | None) -> str | None:
    if not text or text.isspace():
        return EMPTY
    if id_ is None:
        return "no id"
    if len(text) > LONGEST_TEXT:
        return f"text longer than {LONGEST_TEXT:,} characters"
    if mentions and any(end > len(text) for _, end, _ in json.loads(mentions)):
        return "a span of --mentions ends after the text"
    return None


def digests(documents: pa.Table) -> pa.Array:
    """For each document, a hash of all that the user gave for it."""
    given = documents.drop_columns(ORIGIN.names)
    names = repr(given.schema.names) + repr(given.schema.types)
    other_columns = with_plain_nanoseconds(given.drop_columns("text")).columns
    others = (f"{names}{rest}".encode() for rest in zip(*(column.to_pylist() for column in other_columns)))
    texts = given["text"].cast(pa.binary()).fill_null(b"").to_pylist()
    return pa.array([sha256(rest + text).hexdigest()[:24] for rest, text in zip(others, texts)], pa.string())
