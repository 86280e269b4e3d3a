"""Write the analysis a file at a time, and keep of each file only what the manifest needs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from ..io.runs import write_part

Row = dict[str, Any]


@dataclass(frozen=True)
class Written:
    rows: Counter[str] = field(default_factory=Counter)
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each."""


def add_up(receipts: Any) -> Written:
    total = Written()
    for receipt in receipts:
        total.rows.update(receipt.rows)
        total.files.update(receipt.files)
    return total


@dataclass(frozen=True)
class Results:
    folder: str
    schemas: Mapping[str, pa.Schema]

    def write(self, table: str, number: int, rows: pa.Table | list[Row]) -> Written:
        """`number` names the file, so a retry replaces it. Columns beyond the table's are dropped."""
        schema = self.schemas[table]
        rows = pa.Table.from_pylist(rows, schema) if isinstance(rows, list) else rows.select(schema.names).cast(schema)
        return Written(Counter({table: len(rows)}), write_part(self.folder, table, f"{number:06}", rows))

    def write_each(self, tables: Mapping[str, list[Row]], number: int) -> Iterator[Written]:
        return (self.write(table, number, rows) for table, rows in tables.items() if rows)

    def complete(self, written: Written) -> Written:
        """Every table exists, even when empty."""
        return add_up([written, *(self.write(table, 0, []) for table in self.schemas.keys() - written.rows.keys())])
