"""CSV and TSV, as spreadsheets, databases and Spark write them."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ....models.errors import SitusError
from .formats import CHUNK_BYTES, Record, Untyped, open_text
from .headers import NULLS, ROWS_SEARCHED, find_header, likeliest_header, looks_like_an_id, trimmed

_HEAD_CHARACTERS = 1 << 16
_ROW_ENDINGS = ("\n", "\r", '"', ".", "?", "!")  # A file that ends otherwise may have been cut off.
_ESCAPED = re.compile(r'\\(["\\])')


class Quotes(Enum):
    """How a quotation mark in the text is written."""

    DOUBLED = auto()
    AFTER_BACKSLASH = auto()
    AS_IT_IS = auto()


@dataclass(frozen=True, kw_only=True)
class Heading:
    delimiter: str
    names: Sequence[str]
    lines_above: int
    has_wanted_name: bool

    @property
    def is_padded(self) -> bool:
        """Spaces after a delimiter are part of the text, unless the header has them after every one."""
        return len(self.names) > 1 and all(name.startswith(" ") for name in self.names[1:])


class Delimited(Untyped):
    @cached_property
    def heading(self) -> Heading:
        with open_text(self.path, self.encoding) as file:
            head = file.read(_HEAD_CHARACTERS)
        if "\0" in head.partition("\n")[0]:
            raise SitusError(f"{self.path} is binary or UTF-16. For the latter, add --encoding utf-16.")
        # A file with one column gets the first of these.
        delimiters = ",;\t|" if ".csv" in self.path.lower()[-9:] else "\t,;|"
        headings = [_heading(head, delimiter, self.wanted) for delimiter in delimiters]
        found = [heading for heading in headings if heading.has_wanted_name] or headings
        return min(found, key=lambda heading: (len(heading.names) < 2, heading.lines_above, -len(heading.names)))

    def header(self) -> list[str]:
        return [name.strip().strip('"') for name in self.heading.names]

    def records(self, columns: Sequence[str]) -> Iterator[Record]:
        places = list(map(self.header().index, columns))
        return ([None if row[place] in NULLS else row[place] for place in places] for row in self._rows(self._quotes))

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        """Arrow reads a file without quoting many times faster, as far as its rows are regular. Athena's run to GBs."""
        done = 0
        if self._quotes is Quotes.AS_IT_IS and not self.heading.is_padded:
            with open_text(self.path, self.encoding) as file:
                deque(islice(file, self.heading.lines_above + 1), maxlen=0)
                while block := file.read(CHUNK_BYTES) + file.readline():
                    if (table := self._regular_rows(block, columns)) is None:
                        break
                    if start < done + len(table):
                        yield table.slice(max(start - done, 0))
                    done += len(table)
                else:
                    return
        yield from super().rows(columns, max(start, done))

    def _regular_rows(self, block: str, columns: Sequence[str]) -> pa.Table | None:
        """None if a row has another width than the header, or may be blank or the header again."""
        places = [str(place) for place in range(len(self.heading.names))]
        wanted = [places[self.header().index(column)] for column in columns]
        data = block.encode()
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=places, use_threads=False, block_size=len(data)),
                pyarrow.csv.ParseOptions(delimiter=self.heading.delimiter, quote_char=False),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(places, pa.string()),
                    include_columns=sorted({"0", *wanted}),
                    null_values=NULLS,
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        first_cells = pc.utf8_trim_whitespace(table["0"]).fill_null("")
        if pc.any(pc.is_in(first_cells, pa.array(["", self.heading.names[0].strip()]))).as_py():
            return None
        return table.select(wanted).rename_columns(list(columns))

    @cached_property
    def _quotes(self) -> Quotes:
        """The first way of quoting by which the whole file is sound."""
        has_quotes = has_escapes = False
        with open_text(self.path, self.encoding) as file:
            while chunk := file.read(CHUNK_BYTES) + file.readline():
                has_quotes = has_quotes or '"' in chunk
                has_escapes = has_escapes or '\\"' in chunk
        if not has_quotes:
            return Quotes.AS_IT_IS
        others = [Quotes.AFTER_BACKSLASH] if has_escapes else []
        if self.heading.delimiter == "\t":
            others.append(Quotes.AS_IT_IS)
        for quotes in [Quotes.DOUBLED, *others] if others else []:
            try:
                deque(self._rows(quotes), maxlen=0)
                return quotes
            except SitusError:
                continue
        return Quotes.DOUBLED

    def _rows(self, quotes: Quotes) -> Iterator[list[str]]:
        """The filled rows below the header, each at least as wide as it."""
        csv.field_size_limit(2**31 - 1)
        heading, width = self.heading, len(self.heading.names)
        with open_text(self.path, self.encoding) as file:
            lines = _Lines(islice(file, heading.lines_above, None), quotes)
            reader = csv.reader(
                lines,
                delimiter=heading.delimiter,
                quoting=csv.QUOTE_NONE if quotes is Quotes.AS_IT_IS else csv.QUOTE_MINIMAL,
                skipinitialspace=heading.is_padded,
                strict=True,
            )
            try:
                names, first, has_short_rows = next(reader, []), None, False
                for cells in reader:
                    # Files that were joined end to end repeat their header.
                    if cells == names or not "".join(cells).strip():
                        continue
                    first = first or cells
                    if len(cells) < width:
                        is_ended = has_short_rows or lines.last.endswith(_ROW_ENDINGS)
                        if not (lines.last.rstrip().endswith('"') or (is_ended and _starts_like(cells, first))):
                            raise csv.Error(f"{len(cells)} cells under a header of {width}")
                        cells, has_short_rows = cells + [""] * (width - len(cells)), True
                    elif len(cells) > width and "".join(cells[width:]).strip():
                        raise csv.Error(f"{len(cells)} cells under a header of {width}")
                    yield cells
                if quotes is Quotes.AS_IT_IS and not lines.last.endswith(_ROW_ENDINGS) and lines.last.count('"') % 2:
                    raise csv.Error("unexpected end of data")
            except csv.Error as error:
                raise SitusError(
                    f"{self.path}, line {heading.lines_above + reader.line_num}: {error}. The file is truncated, or "
                    "has text whose delimiters, line breaks or quotation marks are not quoted. Save it again as CSV."
                ) from error


class _Lines:
    """A file's lines, as the csv module takes them, with the last one that it took."""

    def __init__(self, lines: Iterator[str], quotes: Quotes) -> None:
        self.lines = map(_unescape, lines) if quotes is Quotes.AFTER_BACKSLASH else lines
        self.last = ""

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.last = line
            yield line


def _unescape(line: str) -> str:
    return _ESCAPED.sub(lambda match: '""' if match[1] == '"' else "\\", line)


def _starts_like(short: Sequence[str], first: Sequence[str]) -> bool:
    """Whether a short row only lacks its empty cells, and is not the rest of a text with an unquoted line break."""
    if looks_like_an_id(first[0]):
        return looks_like_an_id(short[0]) or not short[0].strip()
    return len(short) > 1 and (" " in first[0].strip() or " " not in short[0].strip())


def _heading(head: str, delimiter: str, wanted: Sequence[str]) -> Heading:
    reader: Any = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    rows, first_lines = [], [0]
    for row in islice(reader, ROWS_SEARCHED):
        rows.append(row)
        first_lines.append(reader.line_num)
    found = find_header(rows, wanted)
    index = likeliest_header(rows) if found is None else found
    return Heading(
        delimiter=delimiter,
        names=[] if index is None else trimmed(rows[index]),
        lines_above=first_lines[index or 0],
        has_wanted_name=found is not None,
    )
