"""Work items: ranges of rows that any worker can read for itself, so that no text is ever shuffled."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .documents import DocumentSource, join_lines

BATCH_BYTES = 1 << 20
BATCH_ROWS = 8_000


@dataclass(frozen=True)
class Slice:
    source: DocumentSource
    offset: int
    """The position of the file's first row."""
    start: int
    stop: int


@dataclass(frozen=True)
class Piece:
    """The documents whose first row is at one of `positions`."""

    positions: range
    slices: tuple[Slice, ...]
    repeats: Mapping[int, int] = field(default_factory=dict)
    """For each position whose id was seen before, how often."""
    joined_ids: pa.Array | None = None
    """Where notes are cut into rows: the ids that are this piece's, among all those in its slices."""
    mentions: Mapping[str, str] | None = None
    unchanged: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    """Positions to pass over, since the previous run has them."""

    def read(self) -> Iterator[pa.Table]:
        """Tables of DOCUMENT, kept and ORIGIN columns, each of about BATCH_BYTES of text."""
        tables = (t for part in self.slices for t in part.source.rows(part.start, part.stop, part.offset))
        if self.joined_ids is not None:
            tables = [join_lines(pa.concat_tables(map(self._own_rows, tables)))]
        return rebatch(self._settle(table) for table in tables)

    def _own_rows(self, table: pa.Table) -> pa.Table:
        in_range = (pc.field("position") >= self.positions.start) & (pc.field("position") < self.positions.stop)
        return table.filter(pc.field("id").isin(self.joined_ids) | (pc.field("id").is_null() & in_range))

    def _settle(self, table: pa.Table) -> pa.Table:
        if len(self.unchanged):
            table = table.filter(pa.array(~np.isin(table["position"].to_numpy(), self.unchanged)))
        ids, reasons = table["id"].to_pylist(), table["reason"].to_pylist()
        numbered = {part.source.source.path for part in self.slices if "id" not in part.source.roles}
        for i, position in enumerate(table["position"].to_pylist() if self.repeats else ()):
            if (seen := self.repeats.get(position)) and table["source"][i].as_py() in numbered:
                ids[i] = f"{ids[i]}-{seen + 1}"
            elif seen:
                reasons[i] = "duplicate id"
        columns = {"id": ids, "reason": reasons}
        if self.mentions is not None:
            columns["mentions"] = [self.mentions.get(id_, "[]") for id_ in ids]
        for name, values in columns.items():
            table = table.set_column(table.schema.get_field_index(name), name, pa.array(values, pa.string()))
        return table


def rebatch(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Cut and join tables into batches that are big enough to be fast, and small enough to bound memory."""
    held, size = [], 0
    for table in tables:
        costs = np.maximum(pc.binary_length(table["text"]).fill_null(0).to_numpy(), BATCH_BYTES // BATCH_ROWS)
        first = 0
        for row, cost in enumerate(costs.tolist(), 1):
            size += cost
            if size >= BATCH_BYTES:
                yield pa.concat_tables([*held, table.slice(first, row - first)])
                held, size, first = [], 0, row
        if first < len(table):
            held.append(table.slice(first))
    if held:
        yield pa.concat_tables(held)
