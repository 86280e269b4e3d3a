"""Check an input and divide it into pieces, from its ids alone and before any work starts."""

from collections.abc import Iterator
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ....models.arrays import Flags, Indices
from ....models.errors import SitusError
from . import repeats, versions
from .documents import KEYS, DocumentSource, InputOptions
from .listing import list_input
from .mentions import list_mentions, read_mentions
from .pieces import Lines, Piece, Slice
from .repeats import Verdict
from .sources import Source, whole_numbers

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
        earlier_versions: pa.Table | None = None,
        may_be_empty: bool = False,
    ) -> None:
        """No result under `outside` is read.

        A night that appends gives `kept`, the kept columns' types, and the versions that the earlier nights sent.
        """
        listing = list_input(
            options.path,
            options.text_names,
            encoding=options.encoding,
            outside=outside,
            has_documents=True,
            may_be_empty=may_be_empty,
        )
        files, self.skipped = listing.sources, listing.skipped
        if files and files[0].layout.is_empty and files[0].type_of(files[0].require(options.text_names)) != pa.string():
            files = []  # pandas gives the columns of an empty frame any type.
        self.kept = kept or _kept_types(files, options)
        self.sources = [DocumentSource.of(file, options, self.kept) for file in files]
        self.columns = self.sources[0].roles if self.sources else {}
        """The first file's column for each role."""
        for other in self.sources:
            if differing := ({"id", "line"} & (other.roles.keys() ^ self.columns.keys())):
                raise SitusError(f"Only one of {files[0].path} and {other.source.path} has a {min(differing)} column.")
        self.joins_lines = "line" in self.columns

        tables = [pa.concat_tables([KEYS.empty_table(), *source.keys()]) for source in self.sources]
        keys = pa.concat_tables([KEYS.empty_table(), *tables])
        self.ids = keys["id"]
        self.offsets = np.cumsum([0, *map(len, tables)])
        self.sizes = np.cumsum([0, *(sum(file.layout.blocks) for file in files)])
        self._first_line = 0 if pc.min(keys["line"]).as_py() == 0 else 1

        version_columns = (each.roles["version"] for each in self.sources if {"id", "version"} <= each.roles.keys())
        earlier_versions = earlier_versions or versions.SCHEMA.empty_table()
        self.versions = versions.Versions.of(keys, next(version_columns, None), earlier_versions)

        groups = repeats.group_numbers(self.ids)
        self._times_seen, self._last_position = repeats.occurrences(groups)
        self._verdicts = self._judge(groups, keys)
        self.documents = len(self.ids)
        if self.joins_lines:
            # All the older versions of a note are one reject.
            is_older = self._verdicts == Verdict.OLDER_VERSION
            self.documents = len(np.unique(groups[~is_older])) + len(np.unique(groups[is_older]))

        self.mention_sources = list_mentions(mentions, options.encoding) if mentions else []
        self.mentions = read_mentions(self.mention_sources) if mentions else None
        if self.mentions and self.mentions.keys().isdisjoint(_mention_keys(self.ids)):
            raise SitusError(f"No question_id of {mentions} is in {options.path}. See --id-column.")

    @property
    def size(self) -> int:
        """In bytes, uncompressed."""
        return int(self.sizes[-1])

    def describe(self) -> list[dict[str, Any]]:
        """The files, as a manifest lists them: each with its `path`, its `bytes`, and its `digest` or time."""
        return self._described

    @cached_property
    def _described(self) -> list[dict[str, Any]]:
        sources = [*(source.source for source in self.sources), *self.mention_sources]
        return list({file["path"]: file for source in sources for file in source.file.describe()}.values())

    def pieces(self, multiple_of: int = 1, share_to_do: float = 1) -> list[Piece]:
        """Pieces of about equal size, which may cut through a row group or span many small files."""
        largest = max((block for source in self.sources for block in source.source.layout.blocks), default=0)
        piece_size = max(_PIECE_BYTES, largest // _MOST_PIECES_A_BLOCK)
        # A piece that joins lines holds all of its rows at once, however few of them are new.
        size = self.size if self.joins_lines else int(self.size * share_to_do)
        count = multiple_of * (size // (piece_size * multiple_of) + 1)
        cuts_in_bytes = np.linspace(0, self.size, count + 1)[1:-1]
        cuts = np.interp(cuts_in_bytes, self.sizes, self.offsets).round().astype(int).tolist()
        pieces = [self._piece(range(*bounds)) for bounds in pairwise(sorted({0, *cuts, len(self.ids)}))]
        return [piece for piece in pieces if piece.slices]

    def read(self) -> Iterator[pa.Table]:
        """All the documents, in this process."""
        for piece in self.pieces() if self.joins_lines else [self._piece(range(len(self.ids)))]:
            yield from piece.read()

    def _judge(self, groups: Indices, keys: pa.Table) -> NDArray[np.int8]:
        """A Verdict for each row."""
        verdicts = np.zeros(len(groups), np.int8)
        if "id" not in self.columns:
            return verdicts
        competes = repeats.has_repeated_line(groups, keys["line"]) if self.joins_lines else repeats.is_repeated(groups)
        is_older = repeats.is_older(groups, keys["version"], among=competes) | self.versions.is_superseded
        if not self.joins_lines:
            competes[is_older] = False
            competes[~is_older] = repeats.is_repeated(groups[~is_older])
            verdicts = repeats.judge_texts(groups, self._texts(competes))
        verdicts[is_older] = Verdict.OLDER_VERSION
        return verdicts

    def _texts(self, wanted: Flags) -> Iterator[tuple[int, str | bytes | None]]:
        """Each wanted row's position and text."""
        for source, (start, stop) in zip(self.sources, pairwise(self.offsets.tolist())):
            if wanted[start:stop].any():
                yield from compress(enumerate(source.texts(), start), wanted[start:stop])

    def _piece(self, positions: range) -> Piece:
        here = slice(positions.start, positions.stop)
        times_seen, ids = self._times_seen[here], self.ids[here]
        stop, lines, copies, mentions = positions.stop, None, {}, None
        if self.joins_lines:
            # A note belongs to the piece that has its first row, and its other rows may lie far beyond.
            is_first = times_seen == 0
            stop = int(self._last_position[here][is_first].max(initial=-1)) + 1
            lines = Lines(ids=ids.filter(is_first).drop_null().combine_chunks(), first=self._first_line)
        elif "id" not in self.columns:
            copies = {positions[row]: int(times_seen[row]) + 1 for row in np.flatnonzero(times_seen).tolist()}
        if self.mentions is not None:
            keys = zip(ids.to_pylist(), _mention_keys(ids))
            mentions = {id_: self.mentions[key] for id_, key in keys if key in self.mentions}
        return Piece(
            positions=positions,
            slices=self._slices(positions.start, stop),
            verdicts=self._verdicts[positions.start : stop],
            copies=copies,
            lines=lines,
            mentions=mentions,
        )

    def _slices(self, start: int, stop: int) -> tuple[Slice, ...]:
        slices = []
        first, last = int(self.offsets.searchsorted(start, "right")) - 1, int(self.offsets.searchsorted(stop))
        for index in range(first, last):
            offset, end = self.offsets[index : index + 2].tolist()
            if max(start, offset) < min(stop, end):
                slices.append(Slice(self.sources[index], offset, max(start - offset, 0), min(stop, end) - offset))
        return tuple(slices)


def _kept_types(files: list[Source], options: InputOptions) -> pa.Schema:
    if not files:
        return pa.schema(dict.fromkeys(options.keep, pa.string()))
    return pa.schema({name: files[0].type_of(files[0].require([name], "--keep")) for name in options.keep})


def _mention_keys(ids: pa.ChunkedArray) -> list[str | None]:
    """The ids as `Row.id` reads them."""
    return whole_numbers(pc.utf8_trim_whitespace(ids)).to_pylist()
