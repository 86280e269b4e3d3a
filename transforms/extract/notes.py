"""The models of the notes job.

Their code is imported only where it runs: a launcher that reuses an earlier run needs just their fingerprints.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from ...models.errors import SitusError
from ...models.extraction import Document
from ...models.fingerprints import fingerprint
from ...models.learning.storage import StoredModel
from ..io import files
from ..jobs import NOTES
from .choices import ModelChoice, ParserChoice
from .columns import Rows
from .job_models import ExtractionModels, Labels

if TYPE_CHECKING:
    from ...models.events import EventExtractor, Note
    from ...models.events.recognition import Recognizer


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
        named = None if procedure == "auto" else procedure
        texts = _checked_procedures(procedures, named) if procedures or named is not None else {}
        return cls(ModelChoice.of(NOTES.model, models), texts, ParserChoice.of(parser), named)

    def absent_procedures(self) -> list[str]:
        """Those of the user's labels that have no file here, so that their notes would get the generic steps."""
        if not self.model.folder:
            return []
        from ...models.events.procedure import load_procedures

        return sorted(set(self.model.load().card.corrections) - load_procedures(self.procedure_files).keys())

    def fingerprints(self) -> dict[str, str]:
        procedures = fingerprint(*chain.from_iterable(self.procedure_files.items()))
        return super().fingerprints() | {"procedures": procedures, "procedure": self.procedure or "auto"}

    def describe(self) -> dict[str, Any]:
        return {"procedure_files": self.procedure_files}

    def decode(self, stored: StoredModel) -> EventExtractor:
        from ...models.events import EventExtractor

        return EventExtractor(stored, procedures=self.procedure_files, parser=self.parser.load())

    def procedure_of(self, column: str | None) -> str | None:
        if column and self.procedure and not self._recognizer.names_operation(column):
            return self.procedure
        return column or self.procedure

    @cached_property
    def _recognizer(self) -> Recognizer:
        from ...models.events import load_procedures
        from ...models.events.recognition import Recognizer

        return Recognizer(load_procedures(self.procedure_files))

    def tabulate(self, rows: Rows, documents: Sequence[Document], results: Sequence[Note]) -> dict[str, dict[str, Any]]:
        from .note_tables import note_columns

        return note_columns(rows, results)

    @staticmethod
    def labels(table: pa.Table) -> Labels:
        columns = (table[name].to_pylist() for name in ("note_id", "start", "event_type", "steps"))
        return {(id_, start): "+".join(steps) or event_type for id_, start, event_type, steps in zip(*columns)}


def _checked_procedures(folder: str | Path | None, named: str | None) -> dict[str, str]:
    """The user's procedure files. `named` must be among them or the built-in ones."""
    from ...models.events import load_procedures, procedure_texts

    texts = procedure_texts(files.local_folder(folder) if folder else None)
    if named is not None and named not in (known := load_procedures(texts)):
        raise SitusError(
            f"--procedure {named} is unknown. Choose from auto, {', '.join(known)}, "
            "or add its file with --procedures DIR."
        )
    return texts
