"""Questions in; mentions, relations and phrases out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..arrays import Indices
from ..concepts import Vocabulary
from ..concepts.vocabulary import DEFAULT_FOLDER
from ..errors import SitusError
from ..extraction import Document, Extractor, GivenMention, WrittenBy, checked_writer
from ..learning.storage import StoredModel
from ..text.parsing import Parser, Parses, Words
from .batch import ANATOMY, KINDS, Batch, Spans
from .laterality import with_bare_sides
from .model import Model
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

    def select(self, documents: Sequence[Document]) -> list[Draft]:
        batch = Batch(documents, self.model.lexicon, self.written_by)
        origins = _origins(batch)
        recognize = any(document.mentions is None for document in documents)
        found = with_bare_sides(batch, self._mentions(batch)) if recognize else Spans.of([])
        found = Recalled(batch, self.model.remembered).mentions(found)
        table = found.table
        tables, given = [], []
        for number, (start, stop) in enumerate(pairwise(found.first.searchsorted(origins).tolist())):
            rows, spans = table[start:stop], None
            if documents[number].mentions is not None:
                rows, spans = _place_given(batch, number)
            elif any(sentence.quoted for sentence in documents[number].sentences):
                rows = _without_echoes(batch, number, rows)
            tables.append(rows)
            given.append(spans)
        to_parse: list[list[Words]] = [[] for _ in documents]
        for sentence in self.model.method.to_parse(batch, Spans.of(tables)).tolist():
            to_parse[batch.owners[sentence]].append(batch.sentences[sentence].words)
        tables = [_moved(rows, -origin) for rows, origin in zip(tables, origins.tolist())]
        return list(map(Draft, documents, tables, given, to_parse))

    def extract(self, drafts: Sequence[Draft], parses: Parses) -> list[Question]:
        batch = Batch([draft.document for draft in drafts], self.model.lexicon, self.written_by)
        mentions = Spans.of([_moved(draft.spans, origin) for draft, origin in zip(drafts, _origins(batch).tolist())])
        return questions(batch, mentions, [draft.given for draft in drafts], self.model, parses)

    def _mentions(self, batch: Batch) -> Spans:
        if self._terms is None:
            return self.model.method.mentions(batch)
        terms = self._terms(batch)
        batch.add_names(terms.others)
        return with_own_terms(batch, self.model.method.mentions(batch), terms.own)


def _origins(batch: Batch) -> Indices:
    """The place where each document begins, and then the end of the batch."""
    return np.append(batch.begins, len(batch.places))[np.append(batch.first_sentences, len(batch.sentences))]


def _moved(rows: Indices, places: int) -> Indices:
    return rows + np.array([places, places, 0]) if len(rows) else rows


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
