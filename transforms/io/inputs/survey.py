"""Check an input and divide it into pieces, from its ids alone and before any work starts."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....models.errors import SitusError
from .documents import DocumentSource, InputOptions
from .mentions import read_mentions
from .pieces import Piece, Slice
from .sources import find_sources

_PIECE_BYTES = 8 << 20
# A piece reads its row group from the start, so the pieces of one cost a thirtieth of their processing at this many.
_MOST_PIECES_A_BLOCK = 32


class Survey:
    """An input's files, columns, size and ids."""

    def __init__(
        self,
        options: InputOptions,
        *,
        mentions: str | None = None,
        outside: str | None = None,
        kept: pa.Schema | None = None,
    ) -> None:
        """Nothing under `outside` is read. `kept` gives the kept columns' types, in place of the first file's."""
        sources = find_sources(options.path, options.encoding, outside=outside)
        first = sources[0]
        self.kept = kept or pa.schema({name: first.type_of(first.require([name], "--keep")) for name in options.keep})
        self.sources = [DocumentSource.of(source, options, self.kept) for source in sources]
        for source in self.sources:
            if differing := ({"id", "line"} & (source.roles.keys() ^ self.sources[0].roles.keys())):
                raise SitusError(f"Only one of {first.path} and {source.source.path} has a {min(differing)} column.")
        self.joins_lines = "line" in self.sources[0].roles

        ids = [source.ids() for source in self.sources]
        self.offsets = np.cumsum([0, *map(len, ids)])
        self.ids = pa.chunked_array([chunk for column in ids for chunk in column.chunks], pa.string())
        self.sizes = np.cumsum([0, *(sum(source.layout.blocks) for source in sources)])
        self._times_seen, self._last_position = _occurrences(self.ids)
        self.documents = int((self._times_seen == 0).sum()) if self.joins_lines else len(self.ids)
        self.mention_sources = find_sources(mentions, options.encoding) if mentions else []
        self.mentions = read_mentions(self.mention_sources) if mentions else None
        if self.mentions and not pc.any(pc.is_in(self.ids, pa.array(list(self.mentions)))).as_py():
            raise SitusError(f"No question_id of {mentions} is in {options.path}. See --id-column.")

    @property
    def size(self) -> int:
        """In bytes, uncompressed."""
        return int(self.sizes[-1])

    def describe(self) -> list[dict[str, Any]]:
        """The files, as a manifest lists them."""
        sources = [*(source.source for source in self.sources), *self.mention_sources]
        return [{"path": source.path, "bytes": source.file.size, "modified": source.modified} for source in sources]

    def pieces(self, multiple_of: int = 1, share_to_do: float = 1) -> list[Piece]:
        """Pieces of about equal size, which may cut through a row group or span many small files."""
        largest = max((block for source in self.sources for block in source.source.layout.blocks), default=0)
        # A piece that joins lines holds all of its rows at once, however few of them are new.
        size = self.size if self.joins_lines else int(self.size * share_to_do)
        count = multiple_of * (size // (max(_PIECE_BYTES, largest // _MOST_PIECES_A_BLOCK) * multiple_of) + 1)
        cuts = np.interp(np.linspace(0, self.size, count + 1)[1:-1], self.sizes, self.offsets).round().astype(int)
        pieces = [self._piece(range(*bounds)) for bounds in pairwise(sorted({0, *cuts.tolist(), len(self.ids)}))]
        return [piece for piece in pieces if piece.slices]

    def read(self) -> Iterator[pa.Table]:
        """All the documents, in this process."""
        for piece in self.pieces() if self.joins_lines else [self._piece(range(len(self.ids)))]:
            yield from piece.read()

    def _piece(self, positions: range) -> Piece:
        here = slice(positions.start, positions.stop)
        seen, ids = self._times_seen[here], self.ids[here]
        mentions = None if self.mentions is None else _select(self.mentions, ids)
        if not self.joins_lines:
            repeats = {positions[i]: int(seen[i]) for i in np.flatnonzero(seen).tolist()}
            return Piece(positions, self._slices(positions.start, positions.stop), repeats, mentions=mentions)
        reach = int(self._last_position[here][seen == 0].max(initial=-1)) + 1
        own = ids.filter(pa.array(seen == 0)).drop_null().combine_chunks()
        return Piece(positions, self._slices(positions.start, reach), joined_ids=own, mentions=mentions)

    def _slices(self, start: int, stop: int) -> tuple[Slice, ...]:
        slices = []
        for index in range(int(self.offsets.searchsorted(start, "right")) - 1, int(self.offsets.searchsorted(stop))):
            offset, end = self.offsets[index : index + 2].tolist()
            if max(start, offset) < min(stop, end):
                slices.append(Slice(self.sources[index], offset, max(start - offset, 0), min(stop, end) - offset))
        return tuple(slices)


def _occurrences(ids: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, how many earlier rows have its id, and the position of the last that does. Nulls all differ."""
    codes = pc.index_in(ids, ids.unique(), skip_nulls=True).fill_null(-1).to_numpy()
    codes = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    order = np.argsort(codes, kind="stable")
    firsts, ends = (codes[order].searchsorted(codes, side) for side in ("left", "right"))
    return np.argsort(order) - firsts, order[ends - 1]


def _select(mentions: Mapping[str, str], ids: pa.ChunkedArray) -> dict[str, str]:
    return {id_: mentions[id_] for id_ in ids.to_pylist() if id_ in mentions}
