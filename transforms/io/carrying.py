"""Work items that take an earlier run's documents: they carry its rows over, or classify the documents again."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..extract.batches import REJECTED, Batch
from ..extract.job_models import ExtractionModels
from ..extract.stored_parses import read_parses
from . import files
from .inputs.documents import DOCUMENT, KEPT, ORIGIN
from .parquet import row_count
from .reading import admit
from .runs import Run, part_name

_ROWS_A_DOCUMENT = 5
_NO_DOCUMENTS = pa.unify_schemas([DOCUMENT, ORIGIN]).empty_table()


@dataclass(frozen=True)
class Reused:
    """Parts of the previous run that become one part of this run, less the documents that changed or are gone."""

    run: Run
    name: str
    dropped: Mapping[str, pa.Array]
    """For each of those parts, the ids to leave out."""

    def read(self, table: str, *, keep_dictionaries: bool = False) -> pa.Table:
        slices = []
        for part, dropped in self.dropped.items():
            rows = self.run.read_part(table, part, keep_dictionaries=keep_dictionaries)
            ids = rows[self.run.job.id_column].combine_chunks().dictionary_encode()
            is_dropped = pc.is_in(ids.dictionary, dropped).to_numpy(zero_copy_only=False).take(ids.indices.to_numpy())
            # A document's rows lie together, so what stays is a few slices, which need no copying.
            edges = np.flatnonzero(np.diff(np.concatenate([[True], is_dropped, [True]]))).tolist()
            slices += [rows.slice(start, stop - start) for start, stop in zip(edges[::2], edges[1::2])] or [rows[:0]]
        return pa.concat_tables(slices)


@dataclass(frozen=True)
class Carried(Reused):
    """Their rows are copied, which needs no model."""

    def batches(self) -> Iterator[Batch]:
        job = self.run.job
        names = [name for name in job.tables if name != "rejects"]
        [(part, dropped), *others] = self.dropped.items()
        if others or len(dropped):
            tables, size = {name: self.read(name, keep_dictionaries=self._is_repetitive(name)) for name in names}, 0
        else:
            tables, size = {name: self.run.read_bytes(name, part) for name in names}, self.run.manifest.parts[part]
        count = row_count(tables["texts"])
        counts = Counter({"documents.read": count, "documents.reused": count})
        yield Batch(self.name, _NO_DOCUMENTS, _NO_DOCUMENTS.select(REJECTED), counts, tables=tables, size=size)

    def _is_repetitive(self, table: str) -> bool:
        """Whether copying it as dictionaries pays. That is never so for a table with one row a document."""
        rows = self.run.manifest.rows
        return rows.get(table, 0) >= _ROWS_A_DOCUMENT * rows["texts"]


@dataclass(frozen=True)
class Redone(Reused):
    """They are classified again, since a model, an option or the code has changed."""

    kind: type[ExtractionModels]
    reuses_parses: bool

    def batches(self) -> Iterator[Batch]:
        job = self.run.job
        texts, listed = self.read("texts"), self.read(job.name)
        kept = listed.drop_columns(job.tables[job.name].names)
        source = files.join(self.run.folder, part_name("texts", next(iter(self.dropped))))
        origin = [pa.repeat(source, len(texts)), *(pa.nulls(len(texts), field.type) for field in list(ORIGIN)[1:])]
        documents = pa.table(
            [*texts.drop_columns("digest").columns, *kept.columns, *origin],
            [*DOCUMENT.names, *(KEPT + name for name in kept.column_names), *ORIGIN.names],
        )
        yield replace(
            admit(self.name, documents),
            parses=read_parses(self.read("parses")) if self.reuses_parses else {},
            earlier_labels=self.kind.labels(self.read(job.labels_table)),
        )
