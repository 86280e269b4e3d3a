"""Rows of any source as documents: an id, a text, and what else the user gave."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....models.errors import SitusError
from ....models.fingerprints import fingerprint
from .delimited import Delimited
from .json_files import Json
from .sources import Source, as_strings, whole_numbers
from .workbooks import LONGEST_CELL, Sheet

DOCUMENT = pa.schema([(name, pa.string()) for name in ("id", "text", "surgeon_id", "procedure", "mentions")])
KEPT = "kept."
"""The kept columns follow those, under this prefix, so that a user's column may have any name."""
ORIGIN = pa.schema([("source", pa.string()), ("row", pa.int64()), ("position", pa.int64()), ("reason", pa.string())])
"""Where a row came from (`position` counts through all the files), and why it is rejected, if it is."""
KEYS = pa.schema([("id", pa.string()), ("version", pa.string()), ("line", pa.float64())])
"""What tells the rows of an input apart."""

# Epic's CONTACT_DATE_REAL orders a note's contacts, and NOTE_CSN_ID numbers them as they are made.
_USUAL_VERSIONS = ("version", "note_version", "contact_date_real", "note_csn_id", "last_updated", "updated_at")


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """Where the documents are. A column left as None is looked for under its usual names."""

    path: str
    id_column: str | None = None
    text_column: str | None = None
    surgeon_column: str | None = None
    line_column: str | None = None
    version_column: str | None = None
    keep: tuple[str, ...] = ()
    encoding: str = "utf-8"
    usual_ids: tuple[str, ...] = ("note_id", "question_id", "id")

    @property
    def text_names(self) -> tuple[str, ...]:
        return (self.text_column,) if self.text_column else ("text", "note_text")


@dataclass(frozen=True)
class DocumentSource:
    """A file, and the column in it for each part of a document."""

    source: Source
    roles: dict[str, str]
    kept: pa.Schema

    @classmethod
    def of(cls, source: Source, options: InputOptions, kept: pa.Schema) -> Self:
        def column(named: str | None, flag: str, *usual: str) -> str | None:
            return source.require([named], flag) if named else source.find(usual)

        text = source.require(options.text_names, "--text-column")
        is_epic = not source.find(["text"]) and source.find(["note_text"])
        found = {
            "text": text,
            "id": column(options.id_column, "--id-column", *options.usual_ids),
            "surgeon_id": column(options.surgeon_column, "--surgeon-column", "surgeon_id", "surgeon"),
            "procedure": source.find(["procedure"]),
            "line": column(options.line_column, "--line-column", *(["line"] if is_epic else [])),
            "version": column(options.version_column, "--version-column", *_USUAL_VERSIONS),
            **{KEPT + name: source.require([name], "--keep") for name in kept.names},
        }
        roles = {role: name for role, name in found.items() if name is not None}
        if (kind := source.type_of(text)) not in (pa.string(), pa.binary(), pa.large_binary(), pa.binary_view()):
            raise SitusError(f'{source.path}: column "{text}" holds {kind}, not text. See --text-column.')
        for role, name in roles.items():
            if role != "version" and pa.types.is_nested(kind := source.type_of(name)):
                raise SitusError(f'{source.path}: column "{name}" holds {kind}, and Situs reads only plain values.')
        if "line" in roles and "id" not in roles:
            source.require(options.usual_ids, "--id-column")
        return cls(source, roles, kept)

    def keys(self) -> Iterator[pa.Table]:
        """Tables of KEYS, read with as little else as possible. A file with no ids gets them from its texts."""
        needed = ("id", "version", "line") if "id" in self.roles else ("text",)
        for table in self.source.rows({role: self.roles[role] for role in needed if role in self.roles}):
            yield pa.table(
                [self._ids(table), self._cast(table, "version"), self._cast(table, "line", pa.float64())], KEYS.names
            )

    def texts(self) -> Iterator[str | bytes | None]:
        for table in self.source.rows({"text": self.roles["text"]}):
            yield from table["text"].to_pylist()

    def rows(self, start: int, stop: int, offset: int) -> Iterator[pa.Table]:
        """Rows `start` to `stop` of a file whose first row is at position `offset`."""
        for table in self.source.rows(self.roles, start):
            table = table.slice(0, stop - start)
            rows = range(start, start + len(table))
            paths, numbers = self.source.file.origins(rows)
            texts, reasons = self._texts(table["text"])
            columns = {
                "id": self._ids(table),
                "text": texts,
                "surgeon_id": self._names(table, "surgeon_id"),
                "procedure": self._identifiers(table, "procedure"),
                "mentions": pa.nulls(len(table), pa.string()),
                **{KEPT + field.name: self._cast(table, KEPT + field.name, field.type) for field in self.kept},
                "source": pa.array(paths, pa.string()),
                "row": pa.array(numbers, pa.int64()),
                "position": pa.array(offset + np.arange(rows.start, rows.stop)),
                "reason": reasons,
            }
            if "line" in self.roles:
                columns["line"] = self._cast(table, "line", pa.float64())
            yield pa.table(columns)
            start = rows.stop
            if start >= stop:
                return

    def _ids(self, table: pa.Table) -> pa.ChunkedArray:
        if "id" in self.roles:
            return self._identifiers(table, "id")
        texts, _ = self._texts(table["text"])
        return pa.chunked_array([[fingerprint(text or "") for text in texts.to_pylist()]], pa.string())

    def _identifiers(self, table: pa.Table, role: str) -> pa.ChunkedArray:
        values = self._cast(table, role)
        return whole_numbers(values) if isinstance(self.source.file, Delimited | Json) else values

    def _names(self, table: pa.Table, role: str) -> pa.Array:
        """A stray space, or an accent stored apart from its letter, must not make two surgeons of one."""
        written = self._identifiers(table, role).combine_chunks().dictionary_encode()
        names = [unicodedata.normalize("NFC", name.strip()) for name in written.dictionary.to_pylist()]
        return pa.array(names, pa.string()).take(written.indices)

    def _cast(self, table: pa.Table, role: str, kind: pa.DataType | None = None) -> pa.ChunkedArray:
        if role not in table.column_names:
            return pa.chunked_array([pa.nulls(len(table), kind or pa.string())])
        values = table[role]
        try:
            if kind and values.type == pa.string() and (pa.types.is_integer(kind) or role == "line"):
                values = whole_numbers(pc.utf8_trim_whitespace(as_strings(values)))
            return values.cast(kind) if kind else as_strings(values)
        except pa.ArrowException:
            wanted = "a line number" if role == "line" else kind or "text"
            problem = f'column "{self.roles[role]}" has a value that cannot be read as {wanted}'
            raise SitusError(f"{self.source.path}: {problem}. Give it one type, or name another column.") from None

    def _texts(self, values: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.Array | pa.ChunkedArray]:
        """The texts, and for each the reason why it cannot be used, if there is one."""
        if isinstance(self.source.file, Sheet):
            is_cut = pc.equal(pc.utf8_length(values), LONGEST_CELL)
            return values, pc.if_else(is_cut, f"text cut at Excel's limit of {LONGEST_CELL:,} characters", None)
        if values.type == pa.string():
            return values, pa.nulls(len(values), pa.string())
        texts, reasons = [], []
        for data in values.to_pylist():
            try:
                text, reason = (data and data.decode(self.source.file.encoding)) or None, None
            except UnicodeError:
                text, reason = None, "text in another encoding (see --encoding)"
            texts.append(text)
            reasons.append(reason)
        return pa.chunked_array([texts], pa.string()), pa.array(reasons, pa.string())
