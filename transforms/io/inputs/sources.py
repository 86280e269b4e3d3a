"""A file as a table, with its columns found by name."""

import difflib
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from ....models.errors import SitusError
from .delta import DeltaFile
from .formats import Format, Layout, Parquet, as_string
from .headers import plain_name, safe_to_show
from .json_files import Json

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_TEXT_LIKE = re.compile("(?i)text|body|narrative|report|content|message|transcri|question$|note$|term|phrase")
_MOST_NAMES_SHOWN = 40


@dataclass(frozen=True)
class Source:
    """`constants` are the columns that the file's partition gives."""

    file: Format
    layout: Layout
    constants: Mapping[str, str | None]

    @classmethod
    def of(cls, file: Format) -> Self:
        pairs = (folder.split("=", 1) for folder in file.path.split("/")[:-1] if "=" in folder)
        constants = {unquote(key): None if value == _HIVE_NULL else unquote(value) for key, value in pairs}
        return cls(file, file.layout(), {**constants, **(file.partition if isinstance(file, DeltaFile) else {})})

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.layout.schema.names, *self.constants]))

    def find(self, names: Sequence[str]) -> str | None:
        """The first of these columns that the file has, in any case and with any stray spaces."""
        for name in names:
            found = [column for column in self.layout.schema.names if plain_name(column) == plain_name(name)]
            found = found or [column for column in self.constants if plain_name(column) == plain_name(name)]
            found = [column for column in found if column == name] or found
            if len(found) > 1:
                raise SitusError(f'{self.path} has several columns called "{name}". Rename all but one.')
            if found:
                return found[0]
        return None

    def require(self, names: Sequence[str], flag: str | None = None) -> str:
        if (found := self.find(names)) is not None:
            return found
        problem = f'{self.path} has no column "{names[0]}".'
        columns = [column for column in self.layout.schema.names if column.strip()]
        shown = safe_to_show(columns, stored_as_names=isinstance(self.file, Parquet | Json))
        if flag == "--text-column":
            likely = [name for name in shown if _TEXT_LIKE.search(name) and not name.lower().endswith("id")]
        else:
            likely = [name for name in shown if difflib.get_close_matches(plain_name(names[0]), [plain_name(name)])]
        advice = f" Try {flag} {shlex.quote(likely[0])}." if flag and likely else f" See {flag}." if flag else ""
        if len(shown) == len(columns):
            listed = ", ".join([*shown, *self.constants][:_MOST_NAMES_SHOWN])
            raise SitusError(f"{problem} Its columns are {listed or 'none'}.{advice}")
        known = f" Among its columns are {', '.join(shown[:_MOST_NAMES_SHOWN])}." if shown else ""
        raise SitusError(
            f"{problem}{known} Its first row is not shown, as it may be a document: if so, add a header row.{advice}"
        )

    def type_of(self, column: str) -> pa.DataType:
        if column not in self.layout.schema.names:
            return pa.string()
        kind = self.layout.schema.field(column).type
        kind = kind.value_type if pa.types.is_dictionary(kind) else kind
        return pa.string() if kind in (pa.large_string(), pa.string_view(), pa.null()) else kind

    def rows(self, roles: Mapping[str, str], start: int = 0) -> Iterator[pa.Table]:
        """The file's rows from `start` on, with each role's column under the role's name."""
        stored = list(dict.fromkeys(column for column in roles.values() if column in self.layout.schema.names))
        for table in self.file.rows(stored or self.layout.schema.names[:1], start):
            yield pa.table({role: self._column(table, column, stored) for role, column in roles.items()})

    def _column(self, table: pa.Table, column: str, stored: Sequence[str]) -> pa.Array | pa.ChunkedArray:
        if column in stored:
            return table[column].cast(self.type_of(column))
        return pa.repeat(pa.scalar(self.constants[column], pa.string()), len(table))


def as_strings(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Ids and names as text, whatever their type: 7, 7.0 and "7" are one id. A blank is null."""
    if pa.types.is_floating(values.type) or pa.types.is_nested(values.type):
        values = pa.chunked_array([list(map(as_string, values.to_pylist()))], pa.string())
    elif pa.types.is_fixed_size_binary(values.type) or isinstance(values.type, pa.UuidType):
        uuids = [value and (value.hex() if isinstance(value, bytes) else str(value)) for value in values.to_pylist()]
        values = pa.chunked_array([uuids], pa.string())
    values = values.cast(pa.string())
    return pc.if_else(pc.equal(pc.utf8_trim_whitespace(values), ""), None, values)


def with_plain_nanoseconds(table: pa.Table) -> pa.Table:
    """Times in nanoseconds as integers. Python's own types cannot hold them, and a job does not load pandas."""
    fields = [each.with_type(pa.int64()) if getattr(each.type, "unit", None) == "ns" else each for each in table.schema]
    return table if fields == list(table.schema) else table.cast(pa.schema(fields))


def whole_numbers(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """One null makes pandas write a column of ids as 7.0, and a CSV has no types to undo that by."""
    return pc.replace_substring_regex(values, r"^(\d+)\.0$", r"\1")
