"""The models and tables of the notes job."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from ...models.errors import SitusError
from ...models.events import EventExtractor, load_procedures, procedure_texts
from ...models.events.recognition import Recognizer
from ...models.events.records import Event, Finding, Note, NoteProcedure, NoteStep
from ...models.extraction import Document
from ...models.facts.records import Fact, Material
from ...models.fingerprints import fingerprint
from ...models.learning.storage import StoredModel
from ...models.text.fields import Field
from ..io import files
from ..jobs import NOTES
from .choices import ModelChoice, ParserChoice
from .columns import Rows
from .job_models import ExtractionModels, Labels


@dataclass(frozen=True)
class NoteModels(ExtractionModels):
    job = NOTES

    model: ModelChoice
    procedure_files: dict[str, str]
    """The user's, by name: a worker may not see the launcher's disk."""
    parser: ParserChoice
    procedure: str | None

    @classmethod
    def read(
        cls,
        models: str | Path | None = None,
        procedures: str | Path | None = None,
        parser: str | Path | None = None,
        procedure: str = "auto",
    ) -> Self:
        texts = procedure_texts(files.local_folder(procedures) if procedures else None)
        known = load_procedures(texts)
        if procedure != "auto" and procedure not in known:
            raise SitusError(
                f"--procedure {procedure} is unknown. Choose from auto, {', '.join(known)}, "
                "or add its file with --procedures DIR."
            )
        named = None if procedure == "auto" else procedure
        return cls(ModelChoice.of(NOTES.model, models), texts, ParserChoice.of(parser), named)

    def fingerprints(self) -> dict[str, str]:
        procedures = fingerprint(*chain.from_iterable(self.procedure_files.items()))
        return super().fingerprints() | {"procedures": procedures, "procedure": self.procedure or "auto"}

    def describe(self) -> dict[str, Any]:
        return {"procedure_files": self.procedure_files}

    def decode(self, stored: StoredModel) -> EventExtractor:
        return EventExtractor(stored, procedures=self.procedure_files, parser=self.parser.load())

    def procedure_of(self, column: str | None) -> str | None:
        if column and self.procedure and not self._recognizer.names_operation(column):
            return self.procedure
        return column or self.procedure

    @cached_property
    def _recognizer(self) -> Recognizer:
        return Recognizer(load_procedures(self.procedure_files))

    def tabulate(self, rows: Rows, documents: Sequence[Document], results: Sequence[Note]) -> dict[str, dict[str, Any]]:
        events = rows.flatten([note.events for note in results])
        steps = rows.flatten([note.steps for note in results])
        procedures = rows.flatten([note.procedures for note in results])
        findings = rows.flatten([note.findings for note in results])
        facts = rows.flatten([list(note.facts.values()) for note in results])
        fields = rows.flatten([note.fields for note in results])
        materials = rows.flatten([note.materials for note in results])
        event, step, material = events.columns(Event), steps.columns(NoteStep), materials.columns(Material)
        of_the_note = [name for name in NOTES.tables["notes"].names if hasattr(Note, name)]
        return {
            "notes": {
                "surgeon_id": rows.documents["surgeon_id"],
                **{name: [getattr(note, name) for note in results] for name in of_the_note},
            },
            "events": {
                **event,
                "event_id": events.ids("e"),
                "note_id": events.owners,
                "sentence_id": events.ids("s", event["sentence"]),
            },
            "note_procedures": {**procedures.columns(NoteProcedure), "note_id": procedures.owners},
            "note_steps": {**step, "note_id": steps.owners, "event_id": steps.ids("e", step["event"])},
            "findings": {**findings.columns(Finding), "note_id": findings.owners},
            "facts": {**facts.columns(Fact), "note_id": facts.owners},
            "fields": {**fields.columns(Field), "note_id": fields.owners},
            "materials": {**material, "note_id": materials.owners, "event_id": materials.ids("e", material["event"])},
        }

    @staticmethod
    def labels(table: pa.Table) -> Labels:
        columns = (table[name].to_pylist() for name in ("note_id", "start", "event_type", "steps"))
        return {(id_, start): "+".join(steps) or event_type for id_, start, event_type, steps in zip(*columns)}
