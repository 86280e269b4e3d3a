"""What the two extractors share: choose the sentences that need a parse, parse them, and read the results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Literal, Protocol, Self, TypeVar, get_args, overload

from .errors import SitusError
from .phrase import Kind
from .text.parsing import Parser, Parses, Sentence, Words, is_english, segment_all

LONGEST_TEXT = 1_000_000
_BATCH = 500

WrittenBy = Literal["patient", "clinician"]


@dataclass(frozen=True, slots=True)
class GivenMention:
    """A span that another tool found."""

    start: int
    end: int
    kind: Kind


@dataclass(frozen=True, slots=True)
class Document:
    """A text, its sentences, and what the user already knows about it."""

    text: str
    sentences: Sequence[Sentence]
    procedure: str | None = None
    """For a note: the procedure as the user wrote it. None leaves it to be recognized."""
    mentions: Sequence[GivenMention] | None = None
    """For a question: its mentions. None leaves them to be recognized."""
    written_by: WrittenBy | None = None
    """For a question. None leaves it to the extractor's setting."""

    @classmethod
    def of(
        cls,
        text: str,
        *,
        procedure: str | None = None,
        mentions: Sequence[GivenMention] | None = None,
        written_by: WrittenBy | None = None,
    ) -> Self:
        """Text in another language gets no sentences, and so no results."""
        return cls(text, sentences_of([text])[0], procedure, mentions, written_by and checked_writer(written_by))


def sentences_of(texts: Sequence[str]) -> list[list[Sentence]]:
    """Those of each text's `Document`. This is quicker than to make the documents one by one."""
    for text in texts:
        if not isinstance(text, str):
            raise SitusError(f"A text must be a string, not {type(text).__name__}. Drop or fill the nulls first.")
        if len(text) > LONGEST_TEXT:
            raise SitusError(f"A text has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. Split it.")
    return [sentences if is_english(sentences) else [] for sentences in segment_all(texts)]


def checked_writer(written_by: WrittenBy) -> WrittenBy:
    if written_by not in get_args(WrittenBy):
        raise SitusError(f'written_by is "patient" or "clinician", not {written_by!r}.')
    return written_by


class Draft(Protocol):
    """What an extractor knows of a document before any parse."""

    @property
    def to_parse(self) -> Iterable[Words]: ...


D = TypeVar("D", bound=Draft)
R = TypeVar("R")


class Extractor(ABC, Generic[D, R]):
    """Call it on a text, or on a list of texts. The Beam jobs run `select`, the parser and `extract` as three steps."""

    parser: Parser

    @abstractmethod
    def select(self, documents: Sequence[Document]) -> list[D]:
        """A draft for each document, which names the sentences that need a parse."""

    @abstractmethod
    def extract(self, drafts: Sequence[D], parses: Parses) -> list[R]:
        """A result for each draft."""

    @overload
    def __call__(self, texts: str | Document) -> R: ...  # pyright: ignore[reportOverlappingOverload]
    @overload
    def __call__(self, texts: Iterable[str | Document]) -> list[R]: ...
    def __call__(self, texts: str | Document | Iterable[str | Document]) -> R | list[R]:
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            return self([texts])[0]
        texts, results = list(texts), []
        for first in range(0, len(texts), _BATCH):
            drafts = self.select(_as_documents(texts[first : first + _BATCH]))
            results += self.extract(drafts, self.parser(chain.from_iterable(draft.to_parse for draft in drafts)))
        return results


def _as_documents(texts: Sequence[str | Document]) -> list[Document]:
    sentences = iter(sentences_of([text for text in texts if not isinstance(text, Document)]))
    return [text if isinstance(text, Document) else Document(text, next(sentences)) for text in texts]
