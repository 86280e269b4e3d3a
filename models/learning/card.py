"""A model's card: what it was made from, and how to read its arrays."""

from pathlib import Path
from typing import Any, Self

from msgspec import Struct

from ..text.parsing import Parser

LabelCounts = dict[str, Any] | list[dict[str, Any]] | None
"""For people to read: the size of a set of labels, or of each of several."""


class ParserUsed(Struct, frozen=True):
    name: str
    fingerprint: str

    @classmethod
    def of(cls, parser: Parser) -> Self:
        return cls(Path(parser.name).name, parser.fingerprint)


class BaseModel(Struct, frozen=True):
    """The model that another was built on."""

    fingerprint: str
    trained_on: LabelCounts = None


class Card(Struct, frozen=True, kw_only=True):
    trained_on: LabelCounts = None
    built_on: BaseModel | None = None
    parser: ParserUsed | None = None
    features: str | None = None
    """The method: "situs" or "paper"."""
    feature_version: int = 1
    """Goes up whenever a feature changes its meaning, since older weights would then be silently wrong."""
    word_vectors: str | None = None
    """Their fingerprint."""
    corrections: tuple[str, ...] = ()
    """The procedure of each correction that an events model holds."""
