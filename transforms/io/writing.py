"""Write each batch as one part of every table, and count its rows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from time import thread_time
from typing import Any

import pyarrow as pa

from ..extract.batches import Batch
from .parquet import row_count
from .runs import write_part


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


def write_batch(batch: Batch, folder: str, schemas: Mapping[str, pa.Schema]) -> Receipt:
    """A part's name comes from the input alone, so a retry replaces it and doubles nothing."""
    started = thread_time()
    tables = {**batch.tables, "rejects": batch.rejects.rename_columns(schemas["rejects"].names)}
    counts = batch.counts + Counter(f"rejects.{reason}" for reason in batch.rejects["reason"].to_pylist())
    counts.update({"documents.processed": len(batch.documents), "documents.rejected": len(batch.rejects)})
    written = {}
    for name, schema in schemas.items():
        rows = tables[name] if name in tables else schema.empty_table()
        written |= write_part(folder, name, batch.part, rows)
        counts[f"rows.{name}"] = row_count(rows)
    counts.update({"cpu_seconds.write": thread_time() - started})
    size = batch.size or tables.get("texts", batch.documents).nbytes
    return Receipt(parts={batch.part: size}, files=written, counts=counts)
