"""Stream the rows of one file as Arrow tables: Parquet, CSV and TSV, JSON Lines, or plain text."""

import csv
import io
import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ....models.errors import SitusError
from ..files import open_file

_CHUNK_BYTES = 1 << 20
_CHUNK_ROWS = 500
_NULLS = ("", "NULL", "\\N")  # As spreadsheets and databases write them.


@dataclass(frozen=True)
class Layout:
    """What can be known of a file without reading its rows."""

    schema: pa.Schema
    blocks: Sequence[int]
    """The uncompressed bytes of each stretch that can only be read from its start."""


@dataclass(frozen=True)
class Format:
    path: str
    size: int
    encoding: str

    def layout(self) -> Layout:
        raise NotImplementedError

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        """The rows from `start` on, a few at a time."""
        raise NotImplementedError


class Parquet(Format):
    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with open_file(self.path) as file:
            try:
                yield pq.ParquetFile(file, buffer_size=_CHUNK_BYTES, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                raise SitusError(
                    f"{self.path} is not a whole Parquet file: it is truncated, damaged or of another kind. "
                    "Copy it again, or give it the ending of its kind (.csv, .tsv, .jsonl, .txt)."
                ) from error

    def layout(self) -> Layout:
        with self._open() as file:
            sizes = [file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)]
            return Layout(file.schema_arrow, sizes)

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        with self._open() as file:
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                if start >= group.num_rows:
                    start -= group.num_rows
                    continue
                rows = min(max(_CHUNK_BYTES * group.num_rows // (group.total_byte_size + 1), 1), 4 * _CHUNK_ROWS)
                for batch in file.iter_batches(rows, [index], list(columns), use_threads=False):
                    if start < len(batch):
                        yield pa.Table.from_batches([batch.slice(start)])
                    start = max(start - len(batch), 0)


class _TextFormat(Format):
    """Every value is a string, so that ids keep their leading zeros."""

    def header(self) -> list[str]:
        raise NotImplementedError

    def records(self, columns: Sequence[str]) -> Iterator[Sequence[str | None]]:
        raise NotImplementedError

    def layout(self) -> Layout:
        return Layout(pa.schema([(name, pa.string()) for name in self.header()]), [self.size])

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        records = islice(self.records(columns), start, None)
        while chunk := list(islice(records, _CHUNK_ROWS)):
            yield pa.table([pa.array(values, pa.string()) for values in zip(*chunk)], list(columns))

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        with io.TextIOWrapper(open_file(self.path), self.encoding, newline="") as file:
            try:
                yield file
            except UnicodeError as error:
                raise SitusError(
                    f"{self.path} is not {self.encoding.removesuffix('-sig')} text. "
                    "Name its encoding, as in --encoding cp1252 or --encoding utf-16."
                ) from error


class Delimited(_TextFormat):
    @cached_property
    def _has_plain_quotes(self) -> bool:
        """Databases and Athena write tab-separated files in which a quotation mark is part of the text."""
        with self._open() as file:
            if "\t" not in file.readline():
                return False
        try:
            deque(self._lines(plain_quotes=False), maxlen=0)
        except SitusError:
            return True
        return False

    def _lines(self, *, plain_quotes: bool) -> Iterator[list[str]]:
        csv.field_size_limit(2**31 - 1)
        with self._open() as file:
            first = next((line for line in file if line.strip(",;\t \r\n")), "")
            if "\0" in first:
                raise SitusError(f"{self.path} is binary or UTF-16. For the latter, add --encoding utf-16.")
            # Excel names the delimiter in a line of its own. A file with one column has commas only in its text.
            delimiter = max("\t,;|" if self.path.lower().endswith(".tsv") else ",;\t|", key=first.count)
            lines = file if first.lower().startswith("sep=") else chain([first], file)
            # Spaces after a delimiter are part of the text, unless the header has them after every one.
            padded = first.count(delimiter + " ") == first.count(delimiter) > 0
            quoting = csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL
            reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=padded, strict=True)
            width = 0
            try:
                for cells in reader:
                    if not any(map(str.strip, cells)):
                        continue
                    width = width or max(i for i, cell in enumerate(cells, 1) if cell.strip())
                    if len(cells) < width or any(map(str.strip, cells[width:])):
                        raise csv.Error(f"{len(cells)} cells under a header of {width}")
                    yield cells[:width]
            except csv.Error as error:
                raise SitusError(
                    f"{self.path}, line {reader.line_num}: {error}. The file has text whose delimiters or quotation "
                    "marks are not quoted, is truncated, or has a title above its header. Save it again as CSV, with "
                    "the column names first."
                ) from error

    def header(self) -> list[str]:
        # Later rows are read too, since their width shows when the first is a title.
        return next(iter(list(islice(self._lines(plain_quotes=self._has_plain_quotes), 20))), [])

    def records(self, columns: Sequence[str]) -> Iterator[Sequence[str | None]]:
        lines = self._lines(plain_quotes=self._has_plain_quotes)
        places = list(map(next(lines).index, columns))
        return ([None if cells[place] in _NULLS else cells[place] for place in places] for cells in lines)


class JsonLines(_TextFormat):
    def _objects(self) -> Iterator[dict[str, object]]:
        with self._open() as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, dict):
                    raise SitusError(
                        f"{self.path}, line {number}: not a JSON object. The file is truncated or is not JSON Lines, "
                        "which has one object a line."
                    )
                yield record

    def header(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self._objects())))

    def records(self, columns: Sequence[str]) -> Iterator[Sequence[str | None]]:
        return ([as_string(record.get(column)) for column in columns] for record in self._objects())


class PlainText(_TextFormat):
    def header(self) -> list[str]:
        return ["text"]

    def records(self, columns: Sequence[str]) -> Iterator[Sequence[str | None]]:
        with self._open() as file:
            yield [file.read()]


def as_string(value: object) -> str | None:
    """A Python value as text: 7, 7.0 and "7" are one id, and NaN is null."""
    if isinstance(value, str):
        # JSON can hold half of an emoji, and UTF-8 cannot.
        return value.encode(errors="replace").decode()
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    return None if value is None else str(value)


FORMATS: dict[str, type[Format]] = {
    **dict.fromkeys(("", ".parquet", ".parq", ".pq"), Parquet),
    **dict.fromkeys((".csv", ".tsv"), Delimited),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), JsonLines),
    ".txt": PlainText,
}
