"""Stream the rows of one file as Arrow tables: what every format does, and Parquet."""

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ....models.errors import SitusError
from ..files import FileMetadata, is_local, open_file

CODECS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bz2", ".zst": "zstd"}
CHUNK_BYTES = 1 << 20
_MOST_CHUNK_ROWS = 4_000
_COMPRESSION_RATIO = 4

Record = Sequence[str | None]


@dataclass(frozen=True)
class Layout:
    """What can be known of a file without reading its rows."""

    schema: pa.Schema
    blocks: Sequence[int]
    """The uncompressed bytes of each stretch that can only be read from its start."""
    is_empty: bool = False
    """It has no rows, and its columns need not be right: pandas writes none for an empty frame."""


@dataclass(frozen=True, kw_only=True)
class Format:
    file: FileMetadata
    encoding: str
    wanted: tuple[str, ...]
    """Column names by which a header is told from a title above it."""

    @property
    def path(self) -> str:
        return self.file.path

    def layout(self) -> Layout:
        raise NotImplementedError

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        """The rows from `start` on, a few at a time."""
        raise NotImplementedError

    def origins(self, rows: range) -> tuple[Sequence[str], Sequence[int]]:
        """The file of each of these rows, and its number in that file."""
        return [self.path] * len(rows), rows

    def describe(self) -> list[dict[str, Any]]:
        """The files, as a manifest lists them."""
        if not is_local(self.path):
            return [describe_file(self.file, None)]
        with open_file(self.path) as file:
            return [describe_file(self.file, hashlib.file_digest(file, "sha256").hexdigest())]  # pyright: ignore[reportArgumentType]


def describe_file(file: FileMetadata, digest: str | None) -> dict[str, Any]:
    """An object store sets the time of each write itself, so its files need not be read for a digest."""
    version = {"digest": digest} if digest else {"modified": file.last_updated_in_seconds}
    return {"path": file.path, "bytes": file.size_in_bytes, **version}


class Parquet(Format):
    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with open_file(self.path) as file:
            try:
                yield pq.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False, page_checksum_verification=True)
            except (pa.ArrowException, OSError) as error:
                raise SitusError(
                    f"{self.path} is not a whole Parquet file: it is truncated, damaged or of another kind. "
                    "Copy it again, or give it the ending of its kind (.csv, .tsv, .jsonl, .txt)."
                ) from error

    def layout(self) -> Layout:
        with self._open() as file:
            sizes = [file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)]
            return Layout(file.schema_arrow, sizes, is_empty=not file.metadata.num_rows)

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        with self._open() as file:
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                if start >= group.num_rows:
                    start -= group.num_rows
                    continue
                count = _chunk_rows(group.num_rows, group.total_byte_size)
                for batch in file.iter_batches(count, [index], list(columns), use_threads=False):
                    if start < len(batch):
                        yield pa.Table.from_batches([batch.slice(start)])
                    start = max(start - len(batch), 0)


class Untyped(Format):
    """A format whose values are all read as strings, so that ids keep their leading zeros."""

    def header(self) -> Sequence[str]:
        raise NotImplementedError

    def records(self, columns: Sequence[str]) -> Iterator[Record]:
        raise NotImplementedError

    def layout(self) -> Layout:
        names = self.header()
        size = self.file.size_in_bytes * (_COMPRESSION_RATIO if codec_of(self.path) else 1)
        return Layout(pa.schema([(name, pa.string()) for name in names]), [size], is_empty=not names)

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        return as_tables(islice(self.records(columns), start, None), columns)


def as_tables(records: Iterator[Record], columns: Sequence[str]) -> Iterator[pa.Table]:
    count = 100
    while chunk := list(islice(records, count)):
        table = pa.table([pa.array(values, pa.string()) for values in zip(*chunk)], list(columns))
        count = _chunk_rows(len(table), table.nbytes)
        yield table


def _chunk_rows(rows: int, size: int) -> int:
    """How many rows make a chunk, if `rows` of them take `size` bytes."""
    return min(max(CHUNK_BYTES * rows // (size + 1), 1), _MOST_CHUNK_ROWS)


def codec_of(path: str) -> str | None:
    return CODECS.get("." + path.rpartition(".")[2].lower())


@contextmanager
def open_text(path: str, encoding: str) -> Iterator[IO[str]]:
    """Unpacks a compressed file as it is read."""
    codec = codec_of(path)
    with open_file(path) as stored:
        try:
            stream: Any = pa.CompressedInputStream(stored, codec) if codec else stored
            yield io.TextIOWrapper(stream, encoding, newline="")
        except UnicodeError as error:
            raise wrong_encoding(path, encoding) from error
        except OSError as error:
            if not codec:
                raise
            raise SitusError(
                f"{path} is not a whole {codec} file: it is truncated or damaged. Copy it again."
            ) from error


def wrong_encoding(path: str, encoding: str) -> SitusError:
    return SitusError(
        f"{path} is not {encoding.removesuffix('-sig')} text. "
        "Save it as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16."
    )


def as_string(value: object) -> str | None:
    """A Python value as text: 7, 7.0 and "7" are one id, and NaN is null."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, str):
        # JSON can hold half of an emoji, and UTF-8 cannot.
        return value.encode(errors="replace").decode()
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    return None if value is None else str(value)
