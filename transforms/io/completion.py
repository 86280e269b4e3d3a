"""The last step of a job: check that every row is accounted for, and only then write the manifest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from ...models.errors import JobError
from ..jobs import JOBS
from .destination import Destination
from .inputs.repeats import DIFFERENT_TEXTS, DUPLICATE, OLDER_VERSION
from .manifest import Manifest
from .reading import EMPTY
from .runs import write_part
from .writing import Receipt

_WRONG_IDS = " If notes are cut into rows, see --line-column; if the ids are the wrong ones, --id-column."
_HINTS = {DUPLICATE: _WRONG_IDS, DIFFERENT_TEXTS: f"{_WRONG_IDS} If notes have versions, see --version-column."}


@dataclass(frozen=True, kw_only=True)
class Completion:
    destination: Destination
    schemas: Mapping[str, pa.Schema]
    manifest: Manifest
    """As much of it as was known before the job."""
    in_input: int
    documents: int
    """Those of the input, and those that --append carries over."""
    max_rejects: float

    def with_table(self, name: str, rows: pa.Table) -> Self:
        """Write a table that the launcher has whole, and that would be too large to travel in the pipeline."""
        written = write_part(self.destination.draft, name, "0", rows)
        return replace(self, manifest=self.manifest.replace(files=written, rows={name: len(rows)}))

    def finish(self, receipt: Receipt) -> None:
        documents = {name: receipt.counts[f"documents.{name}"] for name in ("read", "processed", "reused", "rejected")}
        settled = documents["processed"] + documents["reused"] + documents["rejected"]
        if documents["read"] != self.documents or settled != self.documents:
            raise JobError(
                f"Expected {self.documents:,} documents, and accounted for {documents}. "
                "The input must not change while the job runs."
            )
        self._check_rejects(receipt.group("rejects"))
        written = receipt.files | self.manifest.files
        if not receipt.parts:
            for name, schema in self.schemas.items():
                written |= write_part(self.destination.draft, name, "empty", schema.empty_table())
        rows = {name: receipt.counts[f"rows.{name}"] for name in self.schemas} | self.manifest.rows
        for name, fixed in JOBS[self.manifest.job].fixed_tables.items():
            table = fixed.builder()()
            written |= write_part(self.destination.draft, name, "0", table)
            rows[name] = len(table)
        manifest = self.manifest.replace(
            files=dict(sorted(written.items())),
            documents=documents,
            rows=rows,
            cpu_seconds={step: round(seconds, 3) for step, seconds in receipt.group("cpu_seconds").items()},
            parts=dict(sorted(receipt.parts.items())) or {"empty": 0},
            **{group: receipt.group(group) for group in ("rejects", "text", "sentences", "shifts")},
        )
        self.destination.finish(manifest)

    def _check_rejects(self, reasons: dict[str, int]) -> None:
        blank = reasons.pop(EMPTY, 0)
        filled = self.in_input - blank - reasons.pop(OLDER_VERSION, 0)
        if blank and not filled and self.max_rejects < 1:
            raise JobError(
                f"All {blank:,} texts are blank. Check the export and --text-column. "
                "If they are meant to be, add --max-rejects 1."
            )
        if (failed := sum(reasons.values())) > self.max_rejects * filled:
            commonest = next(iter(reasons))
            raise JobError(
                f'{failed:,} of {filled:,} non-empty rows were rejected, most as "{commonest}": '
                f"see {self.destination.draft}/rejects."
                + _HINTS.get(commonest, "")
                + " --max-rejects raises the limit."
            )
