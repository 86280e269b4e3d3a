"""Questions in; mentions, relations and phrases out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import is_
from pathlib import Path

import numpy as np

from ..arrays import Indices, totals
from ..concepts import Vocabulary
from ..concepts.vocabulary import DEFAULT_FOLDER
from ..errors import SitusError
from ..extraction import Document, Extractor, GivenMention, WrittenBy, checked_writer
from ..learning.storage import StoredModel
from ..text.parsing import Parser, Parses, Words
from .batch import ANATOMY, KINDS, Batch, Spans
from .laterality import with_bare_sides
from .links import Linker
from .model import Model
from .overdoses import with_overdoses
from .records import Question
from .remembered import Recalled
from .results import questions
from .terms import TermFinder, with_own_terms


@dataclass(frozen=True, slots=True)
class Draft:
    document: Document
    spans: Indices
    """A row a mention: its first and last place, counted from the document's first word, and its kind."""
    given: Sequence[GivenMention] | None
    """The user's spans for those rows, and then any that touch no word."""
    to_parse: Sequence[Words]


@dataclass(frozen=True, slots=True)
class _Selection:
    """What `select` worked out on the way to some drafts, which `extract` need not repeat if it gets just those."""

    drafts: Sequence[Draft]
    batch: Batch
    mentions: Spans
    linker: Linker

    def is_of(self, drafts: Sequence[Draft]) -> bool:
        return len(drafts) == len(self.drafts) and all(map(is_, drafts, self.drafts))


class SpatialExtractor(Extractor[Draft, Question]):
    """Finds complaints, their status, their sites and the relations between them.

    `models` is a folder that `situs train` wrote, and `vocabulary` one that `situs vocab build` wrote, whose terms are
    then looked for. With `written_by="clinician"`, "she" and "the patient" are the person whose complaints these are.
    """

    def __init__(
        self,
        models: Model | StoredModel | Path | str | None = None,
        *,
        parser: Parser | None = None,
        vocabulary: Vocabulary | Path | str | None = None,
        written_by: WrittenBy = "patient",
    ) -> None:
        self.written_by: WrittenBy = checked_writer(written_by)
        if isinstance(vocabulary, Path | str):
            vocabulary = Vocabulary.open(Path(vocabulary))
        self._terms = TermFinder(vocabulary) if vocabulary and vocabulary.folder != DEFAULT_FOLDER else None
        if isinstance(models, StoredModel):
            models = Model.of(models)
        self.model = models if isinstance(models, Model) else Model.read(models)
        self.parser = parser or Parser()
        self._selected: _Selection | None = None

    def select(self, documents: Sequence[Document]) -> list[Draft]:
        batch = Batch(documents, self.model.lexicon, self.written_by)
        origins = _origins(batch)
        recognize = any(document.mentions is None for document in documents)
        found = with_bare_sides(batch, self._mentions(batch)) if recognize else Spans.of([])
        found = Recalled(batch, self.model.remembered).mentions(found)
        tables, given = _by_document(found.table, found.first.searchsorted(origins)), []
        for number, document in enumerate(documents):
            spans = None
            if document.mentions is not None:
                tables[number], spans = _place_given(batch, number)
            elif any(sentence.quoted for sentence in document.sentences):
                tables[number] = _without_echoes(batch, number, tables[number])
            given.append(spans)
        mentions, sizes = Spans.of(tables), _sizes(tables)
        linker = self.model.method.linker(batch, mentions)
        to_parse: list[list[Words]] = [[] for _ in documents]
        for sentence in linker.to_parse.tolist():
            to_parse[batch.owners[sentence]].append(batch.sentences[sentence].words)
        tables = _by_document(mentions.moved(-origins[:-1].repeat(sizes)).table, totals(sizes))
        drafts = list(map(Draft, documents, tables, given, to_parse))
        self._selected = _Selection(tuple(drafts), batch, mentions, linker)
        return drafts

    def extract(self, drafts: Sequence[Draft], parses: Parses) -> list[Question]:
        selected, self._selected = self._selected, None
        if not selected or not selected.is_of(drafts):
            selected = self._restored(drafts)
        links = selected.linker.links(parses)
        return questions(selected.batch, selected.mentions, links, [draft.given for draft in drafts], self.model)

    def _restored(self, drafts: Sequence[Draft]) -> _Selection:
        """For drafts that were regrouped, or made elsewhere."""
        batch = Batch([draft.document for draft in drafts], self.model.lexicon, self.written_by)
        tables = [draft.spans for draft in drafts]
        mentions = Spans.of(tables).moved(_origins(batch)[:-1].repeat(_sizes(tables)))
        return _Selection(drafts, batch, mentions, self.model.method.linker(batch, mentions))

    def _mentions(self, batch: Batch) -> Spans:
        if self._terms is None:
            return with_overdoses(batch, self.model.method.mentions(batch))
        terms = self._terms(batch)
        batch.add_names(terms.others)
        return with_own_terms(batch, with_overdoses(batch, self.model.method.mentions(batch)), terms.own)


def _origins(batch: Batch) -> Indices:
    """The place where each document begins, and then the end of the batch."""
    return np.append(batch.begins, len(batch.places))[np.append(batch.first_sentences, len(batch.sentences))]


def _by_document(table: Indices, bounds: Indices) -> list[Indices]:
    return [table[start:stop] for start, stop in pairwise(bounds.tolist())]


def _sizes(tables: Sequence[Indices]) -> Indices:
    return np.fromiter(map(len, tables), np.intp)


def _place_given(batch: Batch, number: int) -> tuple[Indices, list[GivenMention]]:
    document = batch.documents[number]
    spans = sorted(set(document.mentions or ()), key=lambda span: (span.start, span.end, span.kind))
    if not all(0 <= span.start < span.end <= len(document.text) and span.kind in KINDS for span in spans):
        raise SitusError(f"A given mention is no span of its text, or its kind is not one of {', '.join(KINDS)}.")
    first, last = batch.locate(number, [span.start for span in spans], [span.end for span in spans])
    rows = np.column_stack([first, last, np.array([KINDS.index(span.kind) for span in spans], np.intp)])
    return rows[first > 0], [spans[row] for row in np.argsort(first == 0, kind="stable")]


def _without_echoes(batch: Batch, number: int, rows: Indices) -> Indices:
    """Quoted text is read only if the writer's own has no complaint, as in a forwarded message, and then only once."""
    sentences = batch.documents[number].sentences
    homes = batch.sentence[rows[:, 0]] - batch.first_sentences[number]
    read = np.array([not sentence.quoted for sentence in sentences])
    if not (read[homes] & (rows[:, 2] != ANATOMY)).any():
        seen = {sentence.words for sentence in sentences if not sentence.quoted}
        for at, sentence in enumerate(sentences):
            read[at] |= sentence.words not in seen
            seen.add(sentence.words)
    return rows[read[homes]]
