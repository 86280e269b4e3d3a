"""The steps that the extraction jobs share. Each takes a batch of documents, and gives it back with more known."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
from apache_beam.pvalue import AsSingleton

from ...models.extraction import Document, GivenMention, sentences_of
from ...models.learning.storage import StoredModel
from ..io.inputs.documents import DOCUMENT, KEPT, ORIGIN
from ..io.reading import digests
from .batches import Batch
from .choices import ModelChoice, ParserChoice
from .columns import Rows
from .job_models import ExtractionModels, Labels
from .stored_parses import parse_columns


class _Item(NamedTuple):
    document: Document
    draft: Any
    result: Any = None


def read_model(pipeline: Any, choice: ModelChoice) -> AsSingleton:
    """The stored model, as a side input."""
    return AsSingleton(pipeline | "Model" >> beam.Create([choice], reshuffle=False) | beam.Map(ModelChoice.load))


def segment(batch: Batch, models: ExtractionModels, stored: StoredModel) -> Batch:
    """Adds each document's sentences, and finds those of them that need a parse."""

    def split(batch: Batch) -> Batch:
        texts, procedures, spans = (batch.documents[name].to_pylist() for name in ("text", "procedure", "mentions"))
        documents = [
            Document(
                text,
                sentences,
                procedure=models.procedure_of(procedure),
                mentions=mentions and [GivenMention(*span) for span in json.loads(mentions)],
            )
            for text, sentences, procedure, mentions in zip(texts, sentences_of(texts), procedures, spans)
        ]
        return replace(batch, items=documents)

    def select(batch: Batch) -> Batch:
        drafts = models.extractor(stored).select(batch.items)
        return replace(batch, items=list(map(_Item, batch.items, drafts)))

    return batch.apply("segment", split).apply("select", select)


def parse(batch: Batch, parser: ParserChoice) -> Batch:
    """Adds a parse of every sentence that needs one and has none stored."""

    def step(batch: Batch) -> Batch:
        wanted = dict.fromkeys(chain.from_iterable(item.draft.to_parse for item in batch.items))
        new = parser.load()(words for words in wanted if words not in batch.parses)
        counts = Counter({"sentences.parsed": len(new), "sentences.stored": len(wanted) - len(new)})
        return replace(batch, parses={**batch.parses, **new}, counts=batch.counts + counts)

    return batch.apply("parse", step)


def classify(batch: Batch, models: ExtractionModels, stored: StoredModel) -> Batch:
    """Adds each document's records."""

    def step(batch: Batch) -> Batch:
        results = models.extractor(stored).extract([item.draft for item in batch.items], batch.parses)
        return replace(batch, items=[item._replace(result=result) for item, result in zip(batch.items, results)])

    return batch.apply("classify", step)


def tabulate(batch: Batch, models: ExtractionModels) -> Batch:
    """Turns the records into the batch's rows of every table."""
    return batch.apply("tabulate", partial(_tabulate, models))


def _tabulate(models: ExtractionModels, batch: Batch) -> Batch:
    job, given = models.job, batch.documents
    rows, ids = Rows(given, job.id_column), {job.id_column: given["id"]}
    documents, drafts, results = zip(*batch.items)
    english = [bool(document.sentences) for document in documents]
    words = [len(document.text.split()) for document in documents]
    parsed = rows.flatten([list(draft.to_parse) for draft in drafts])

    columns = models.tabulate(rows, documents, results)
    columns[job.name] |= {**ids, "english": english, "words": words}
    columns["sentences"] = rows.sentences(documents)
    columns["parses"] = {job.id_column: parsed.owners, **parse_columns(parsed.records, batch.parses)}
    columns["texts"] = {**ids, **{name: given[name] for name in DOCUMENT.names}, "digest": digests(given)}
    tables = {name: pa.Table.from_pydict(columns[name], job.tables[name]) for name in columns}
    for name in given.drop_columns([*DOCUMENT.names, *ORIGIN.names]).column_names:
        tables[job.name] = tables[job.name].append_column(name.removeprefix(KEPT), given[name])

    counts = Counter({"text.words": sum(words), "text.not_english": english.count(False)})
    if batch.earlier_labels is not None:
        counts += _shifts(batch.earlier_labels, models.labels(tables[job.labels_table]))
    return replace(batch, items=(), parses={}, tables=tables, counts=batch.counts + counts)


def _shifts(before: Mapping[tuple[Any, ...], str], after: Labels) -> Counter[str]:
    pairs = ((before.get(span, "none"), after.get(span, "none")) for span in before.keys() | after.keys())
    return Counter("shifts.unchanged" if old == new else f"shifts.{old} -> {new}" for old, new in pairs)
