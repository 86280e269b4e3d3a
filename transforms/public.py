"""The two extractions as transforms for a pipeline of your own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.pvalue import TaggedOutput

from ..models.extraction import WrittenBy
from .extract.batches import Batch
from .extract.job_models import ExtractionModels
from .extract.notes import NoteModels
from .extract.questions import QuestionModels
from .extract.steps import classify, parse, read_model, segment, tabulate
from .io.connectors import GatherBatches
from .io.inputs.documents import DOCUMENT, ORIGIN
from .io.inputs.formats import as_string
from .io.inputs.rtf import without_rtf
from .io.reading import admit
from .io.tables import INTERNAL_TABLES


class _ExtractRows(beam.PTransform):
    def __post_init__(self) -> None:
        super().__init__()

    def read_models(self) -> ExtractionModels:
        raise NotImplementedError

    def expand(self, input_or_inputs: Any) -> dict[str, beam.PCollection]:
        models = self.read_models()
        names = [name for name in models.job.tables if name not in INTERNAL_TABLES]
        model = read_model(input_or_inputs.pipeline, models.model)
        rows = (
            input_or_inputs
            | GatherBatches(partial(_as_batch, id_column=models.job.id_column))
            | beam.Map(segment, models, model)
            | beam.Map(parse, models.parser)
            | beam.Map(classify, models, model)
            | beam.Map(tabulate, models)
            | beam.FlatMap(_as_rows, names, models.job.tables["rejects"].names).with_outputs(*names)
        )
        return {name: rows[name] for name in names}


@dataclass(kw_only=True, eq=False)
class ExtractNotes(_ExtractRows):
    """In: `(id, text)` pairs, or dicts with `note_id`, `text` and optionally `surgeon_id` and `procedure`.

    Out: for each table of `situs notes`, by name, a PCollection of its rows as dicts.
    """

    models: str | Path | None = None
    procedures: str | Path | None = None
    parser: str | Path | None = None
    procedure: str = "auto"

    def read_models(self) -> ExtractionModels:
        return NoteModels.read(self.models, self.procedures, self.parser, self.procedure)


@dataclass(kw_only=True, eq=False)
class ExtractQuestions(_ExtractRows):
    """In: `(id, text)` pairs, or dicts with `question_id` and `text`.

    Out: for each table of `situs questions`, by name, a PCollection of its rows as dicts.
    """

    models: str | Path | None = None
    vocabulary: str | Path | None = None
    parser: str | Path | None = None
    written_by: WrittenBy = "patient"

    def read_models(self) -> ExtractionModels:
        return QuestionModels.read(self.models, self.vocabulary, self.parser, self.written_by)


def _as_batch(elements: Sequence[Any], id_column: str) -> Batch:
    rows = []
    for element in elements:
        row = element if isinstance(element, Mapping) else {"id": element[0], "text": element[1]}
        given = {**row, "id": row.get(id_column, row.get("id")), "text": row["text"]}
        rows.append({name: as_string(given.get(name)) for name in ("id", "text", "surgeon_id", "procedure")})
    return admit("", without_rtf(pa.Table.from_pylist(rows, pa.unify_schemas([DOCUMENT, ORIGIN]))))


def _as_rows(batch: Batch, names: Sequence[str], reject_columns: list[str]) -> Iterator[TaggedOutput]:
    for name, table in {**batch.tables, "rejects": batch.rejects.rename_columns(reject_columns)}.items():
        if name in names:
            yield from (TaggedOutput(name, row) for row in table.to_pylist())
