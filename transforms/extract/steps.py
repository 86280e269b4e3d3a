"""The steps that both extraction jobs share: segment, parse, classify."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
from apache_beam.pvalue import AsSingleton

from ...models.extraction import Document, GivenMention
from ...models.learning.storage import StoredModel
from ..io.inputs.documents import DOCUMENT, KEPT, ORIGIN
from ..io.reading import digests
from .batches import Batch
from .choices import ModelChoice, ParserChoice
from .columns import Rows
from .job_models import Labels, Models
from .stored_parses import parse_columns


class _Item(NamedTuple):
    document: Document
    draft: Any


class _WithModels(beam.DoFn):
    def __init__(self, models: Models) -> None:
        super().__init__()
        self.models = models


class Segment(_WithModels):
    """Batch in; out, the same with each document's sentences, and those of them that need a parse."""

    def process(self, batch: Batch, stored: StoredModel) -> Iterator[Batch]:
        yield batch.apply("segment", self._segment).apply("select", partial(self._select, stored))

    def _segment(self, batch: Batch) -> Batch:
        documents = [
            Document.of(
                text,
                procedure=self.models.procedure_of(procedure),
                mentions=mentions and [GivenMention(*span) for span in json.loads(mentions)],
            )
            for text, procedure, mentions in zip(
                *(batch.documents[c].to_pylist() for c in ("text", "procedure", "mentions"))
            )
        ]
        return replace(batch, items=documents)

    def _select(self, stored: StoredModel, batch: Batch) -> Batch:
        return replace(batch, items=list(map(_Item, batch.items, self.models.extractor(stored).select(batch.items))))


class Parse(beam.DoFn):
    """Batch in; out, the same with a parse of every sentence that needs one and has none stored."""

    def __init__(self, parser: ParserChoice) -> None:
        super().__init__()
        self.choice = parser

    def setup(self) -> None:
        self.parser = self.choice.load()

    def process(self, batch: Batch) -> Iterator[Batch]:
        yield batch.apply("parse", self._parse)

    def _parse(self, batch: Batch) -> Batch:
        wanted = dict.fromkeys(chain.from_iterable(item.draft.to_parse for item in batch.items))
        new = self.parser(words for words in wanted if words not in batch.parses)
        counts = Counter({"sentences.parsed": len(new), "sentences.stored": len(wanted) - len(new)})
        return replace(batch, parses={**batch.parses, **new}, counts=batch.counts + counts)


class Classify(_WithModels):
    """Batch in; out, the same with its rows of every table."""

    def process(self, batch: Batch, stored: StoredModel) -> Iterator[Batch]:
        yield batch.apply("classify", partial(self._classify, stored)).apply("tabulate", self._tabulate)

    def _classify(self, stored: StoredModel, batch: Batch) -> Batch:
        results = self.models.extractor(stored).extract([item.draft for item in batch.items], batch.parses)
        return replace(batch, items=list(zip(batch.items, results, strict=True)))

    def _tabulate(self, batch: Batch) -> Batch:
        models = self.models
        given, rows = batch.documents, Rows(batch.documents, models.id_column)
        documents, drafts = zip(*(item for item, _ in batch.items))
        columns = models.tabulate(rows, documents, [result for _, result in batch.items])
        english = [bool(document.sentences) for document in documents]
        words = [len(document.text.split()) for document in documents]
        columns[models.documents_table] |= {models.id_column: given["id"], "english": english, "words": words}
        columns["sentences"] = rows.sentences(documents)
        parsed = rows.flatten([list(draft.to_parse) for draft in drafts])
        columns["parses"] = {models.id_column: parsed.owners, **parse_columns(parsed.records, batch.parses)}
        columns["texts"] = {name: given[name] for name in DOCUMENT.names}
        columns["texts"] |= {models.id_column: given["id"], "digest": digests(given)}

        tables = {name: pa.Table.from_pydict(columns[name], models.schemas[name]) for name in columns}
        for name in given.drop_columns([*DOCUMENT.names, *ORIGIN.names]).column_names:
            tables[models.documents_table] = tables[models.documents_table].append_column(
                name.removeprefix(KEPT), given[name]
            )
        counts = Counter({"text.words": sum(words), "text.not_english": english.count(False)})
        if batch.earlier_labels is not None:
            counts += _shifts(batch.earlier_labels, models.labels(tables[models.labels_table]))
        return replace(batch, items=(), parses={}, tables=tables, counts=batch.counts + counts)


def _shifts(before: Mapping[tuple[Any, ...], str], after: Labels) -> Counter[str]:
    pairs = ((before.get(span, "none"), after.get(span, "none")) for span in before.keys() | after.keys())
    return Counter("shifts.unchanged" if old == new else f"shifts.{old} -> {new}" for old, new in pairs)


class Extract(beam.PTransform):
    """Batches of documents in, batches with their tables out. The classifiers are a side input."""

    def __init__(self, models: Models) -> None:
        super().__init__()
        self.models = models

    def expand(self, input_or_inputs: Any) -> beam.PCollection:
        choice = input_or_inputs.pipeline | "Model" >> beam.Create([self.models.model], reshuffle=False)
        stored = AsSingleton(choice | "Read model" >> beam.Map(ModelChoice.load))
        return (
            input_or_inputs
            | beam.ParDo(Segment(self.models), stored).with_output_types(Batch)
            | beam.ParDo(Parse(self.models.parser)).with_output_types(Batch)
            | beam.ParDo(Classify(self.models), stored).with_output_types(Batch)
        )
