"""Work items: ranges of rows that any worker can read for itself, so that no text is ever shuffled."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .documents import DocumentSource
from .lines import join_lines
from .repeats import REASONS
from .rtf import without_rtf

BATCH_BYTES = 1 << 20
BATCH_ROWS = 8_000


@dataclass(frozen=True)
class Slice:
    source: DocumentSource
    offset: int
    """The position of the file's first row."""
    start: int
    stop: int


@dataclass(frozen=True, kw_only=True)
class Lines:
    """For an input whose notes are cut into rows."""

    ids: pa.Array
    """The notes that are this piece's, among all those in its slices."""
    first: int
    """The number of a note's first row."""


@dataclass(frozen=True, kw_only=True)
class Piece:
    """The documents whose first row is at one of `positions`."""

    positions: range
    slices: tuple[Slice, ...]
    verdicts: NDArray[np.int8]
    """For each row of the slices, what became of it among the rows that share its id."""
    copies: Mapping[int, int]
    """Where ids are made from the text: for each position whose text was seen before, which copy it is."""
    lines: Lines | None
    mentions: Mapping[str, str] | None
    unchanged: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    """Positions to pass over, since the previous run has them."""

    def read(self) -> Iterator[pa.Table]:
        """Tables of DOCUMENT, kept and ORIGIN columns, each of about BATCH_BYTES of text."""
        stored = (table for part in self.slices for table in part.source.rows(part.start, part.stop, part.offset))
        tables: Iterable[pa.Table] = map(self._settle, stored)
        if self.lines:
            own = pa.concat_tables(self._own_rows(table, self.lines) for table in tables)
            tables = [join_lines(own, self.lines.first)]
        return rebatch(without_rtf(self._changed_rows(table)) for table in tables)

    def _settle(self, table: pa.Table) -> pa.Table:
        """Add what only the whole input shows."""
        positions = table["position"].to_numpy()
        ids = table["id"].to_pylist() if self.copies or self.mentions is not None else []
        verdicts = pa.array(REASONS, pa.string()).take(self.verdicts[positions - self.positions.start])
        columns = {"reason": pc.coalesce(verdicts, table["reason"])}
        if self.copies:
            copies = map(self.copies.get, positions.tolist())
            ids = [f"{id_}-{copy}" if copy else id_ for id_, copy in zip(ids, copies)]
            columns["id"] = pa.array(ids, pa.string())
        if self.mentions is not None:
            columns["mentions"] = pa.array([self.mentions.get(id_, "[]") for id_ in ids], pa.string())
        for name, values in columns.items():
            table = table.set_column(table.schema.get_field_index(name), name, values)
        return table

    def _own_rows(self, table: pa.Table, lines: Lines) -> pa.Table:
        in_range = (pc.field("position") >= self.positions.start) & (pc.field("position") < self.positions.stop)
        return table.filter(pc.field("id").isin(lines.ids) | (pc.field("id").is_null() & in_range))

    def _changed_rows(self, table: pa.Table) -> pa.Table:
        return table.filter(~np.isin(table["position"].to_numpy(), self.unchanged)) if len(self.unchanged) else table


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
