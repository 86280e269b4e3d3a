"""Write the analysis a file at a time, and keep of each table only what the manifest and the report need."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from ..io.runs import write_part
from ..io.tables import INTEGER, STRING

Row = dict[str, Any]


@dataclass(frozen=True)
class Ranking:
    """The rows of a table that the report shows."""

    rows: int
    order: str
    """Columns, each with a minus if the largest comes first. They leave no ties, so the report is deterministic."""
    one_per: str | None = None

    def first(self, table: pa.Table) -> pa.Table:
        order = [(name.lstrip("-"), "descending" if name[0] == "-" else "ascending") for name in self.order.split()]
        ranked = pc.sort_indices(table, order)
        if self.one_per:
            values = table[self.one_per].take(ranked)
            ranked = ranked.take(pc.index_in(pc.unique(values), values))
        return table.take(ranked[: self.rows])


_RANKINGS = {
    "surgeons": Ranking(100, "-notes surgeon_id"),
    "operations": Ranking(20, "-notes procedure operation approach"),
    "flags": Ranking(20, "-critical -problem_low surgeon_id procedure operation approach step problem"),
    "stock_sentences": Ranking(24, "-personal surgeon_id sentence", one_per="surgeon_id"),
    "note_scores": Ranking(15, "-unusualness note_id"),
    "clusters": Ranking(20, "-size cluster_id"),
    "complaints": Ranking(40, "-complaints concept_id region"),
    "regions": Ranking(30, "-complaints region"),
    "questions": Ranking(12, "-interest question_id"),
}
_FOR_THE_REPORT = {"flags": {"part": INTEGER}, "note_scores": {"part": INTEGER, "similar": STRING}}


@dataclass(frozen=True)
class Written:
    """It holds a digest for each file, and no more rows than the report shows."""

    rows: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, pa.Table] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def showing(cls, table: str, rows: pa.Table) -> Self:
        return cls(first={table: _RANKINGS[table].first(rows)} if table in _RANKINGS and len(rows) else {})

    def shown(self) -> dict[str, list[Row]]:
        return {name: self.first[name].to_pylist() if name in self.first else [] for name in _RANKINGS}


def add_up(receipts: Any) -> Written:
    total = Written()
    for receipt in receipts:
        total.rows.update(receipt.rows)
        total.counts.update(receipt.counts)
        total.files.update(receipt.files)
        for name, rows in receipt.first.items():
            total.first[name] = _RANKINGS[name].first(pa.concat_tables([total.first.get(name, rows[:0]), rows]))
    return total


@dataclass(frozen=True)
class Results:
    folder: str
    schemas: Mapping[str, pa.Schema]

    def write(self, table: str, number: int, rows: pa.Table | list[Row]) -> Written:
        """`number` names the file, so a retry replaces it. Columns beyond the table's go only to the report."""
        schema = self.schemas[table]
        wider = pa.schema([*schema, *_FOR_THE_REPORT.get(table, {}).items()])
        columns = pa.Table.from_pylist(rows, wider) if isinstance(rows, list) else rows
        files = write_part(self.folder, table, f"{number:06}", columns.select(schema.names).cast(schema))
        return replace(Written.showing(table, columns), rows=Counter({table: len(columns)}), files=files)

    def complete(self, written: Written) -> Written:
        """Every table exists, even when empty."""
        return add_up([written, *(self.write(table, 0, []) for table in self.schemas.keys() - written.rows.keys())])
