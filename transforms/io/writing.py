"""Write each batch as one part of every table, and count its rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from time import thread_time
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.metrics import Metrics

from ..extract.batches import Batch
from .runs import row_count, write_part


@dataclass
class Receipt:
    """Which parts were written, and the sum of their batches' counts. It holds no text."""

    parts: dict[str, int] = field(default_factory=dict)
    """With the bytes of the documents in each."""
    files: dict[str, str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def group(self, name: str) -> dict[str, Any]:
        """The counts keyed "name.…", largest first."""
        ranked = sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        return {key.removeprefix(f"{name}."): count for key, count in ranked if key.startswith(f"{name}.")}


def add_up(receipts: Iterable[Receipt]) -> Receipt:
    total = Receipt()
    for receipt in receipts:
        total.parts |= receipt.parts
        total.files |= receipt.files
        total.counts.update(receipt.counts)
    return total


class WriteParts(beam.DoFn):
    """Batch in, Receipt out. A part's name comes from the input alone, so a retry replaces it and doubles nothing."""

    def __init__(self, folder: str, schemas: Mapping[str, pa.Schema]) -> None:
        super().__init__()
        self.folder, self.schemas = folder, schemas

    def process(self, batch: Batch) -> Iterator[Receipt]:
        started = thread_time()
        tables = {**batch.tables, "rejects": batch.rejects.rename_columns(self.schemas["rejects"].names)}
        counts = batch.counts + Counter(f"rejects.{reason}" for reason in batch.rejects["reason"].to_pylist())
        counts.update({"documents.processed": len(batch.documents), "documents.rejected": len(batch.rejects)})
        written = {}
        for name, schema in self.schemas.items():
            rows = tables[name] if name in tables else schema.empty_table()
            written |= write_part(self.folder, name, batch.part, rows)
            counts[f"rows.{name}"] = row_count(rows)
        for key, count in counts.items():
            if key.startswith(("documents.", "rows.")):
                Metrics.counter("situs", key.replace(".", "_")).inc(count)
        counts.update({"cpu_seconds.write": thread_time() - started})
        size = batch.size or tables.get("texts", batch.documents).nbytes
        yield Receipt(parts={batch.part: size}, files=written, counts=counts)
