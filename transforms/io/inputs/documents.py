"""Rows of any source as documents: an id, a text, and what else the user gave."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from ....models.errors import SitusError
from ....models.fingerprints import fingerprint
from .formats import Delimited
from .sources import Source, as_strings

DOCUMENT = pa.schema([(name, pa.string()) for name in ("id", "text", "surgeon_id", "procedure", "mentions")])
KEPT = "kept."
"""The kept columns follow those, under this prefix, so that a user's column may have any name."""
ORIGIN = pa.schema([("source", pa.string()), ("row", pa.int64()), ("position", pa.int64()), ("reason", pa.string())])
"""Where a row came from (`position` counts through all the files), and why it is rejected, if it is."""


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """Where the documents are. A column left as None is looked for under its usual names."""

    path: str
    id_column: str | None = None
    text_column: str | None = None
    surgeon_column: str | None = None
    line_column: str | None = None
    keep: tuple[str, ...] = ()
    encoding: str = "utf-8"
    usual_ids: tuple[str, ...] = ("note_id", "question_id", "id")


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

        texts = [options.text_column] if options.text_column else ["text", "note_text"]
        is_epic = not source.find(["text"]) and source.find(["note_text"])
        found = {
            "text": (text := source.require(texts, "--text-column")),
            "id": column(options.id_column, "--id-column", *options.usual_ids),
            "surgeon_id": column(options.surgeon_column, "--surgeon-column", "surgeon_id", "surgeon"),
            "procedure": source.find(["procedure"]),
            "line": column(options.line_column, "--line-column", *(["line"] if is_epic else [])),
            **{KEPT + name: source.require([name], "--keep") for name in kept.names},
        }
        if source.type_of(text) not in (pa.string(), pa.binary(), pa.large_binary(), pa.binary_view()):
            raise SitusError(
                f'{source.path}: column "{text}" holds {source.type_of(text)}, not text. See --text-column.'
            )
        for name in filter(None, found.values()):
            if pa.types.is_nested(kind := source.type_of(name)):
                raise SitusError(f'{source.path}: column "{name}" holds {kind}, and Situs reads only plain values.')
        if found["line"] and not found["id"]:
            source.require(options.usual_ids, "--id-column")
        return cls(source, {role: name for role, name in found.items() if name is not None}, kept)

    def ids(self) -> pa.ChunkedArray:
        """Read with as little else as possible. A file with no ids gets them from its texts."""
        role = "id" if "id" in self.roles else "text"
        tables = self.source.rows({role: self.roles[role]})
        return pa.chunked_array([chunk for table in tables for chunk in self._ids(table).chunks], pa.string())

    def rows(self, start: int, stop: int, offset: int) -> Iterator[pa.Table]:
        """Rows `start` to `stop` of a file whose first row is at position `offset`."""
        for table in self.source.rows(self.roles, start):
            table = table.slice(0, stop - start)
            rows = range(start, start + len(table))
            start = rows.stop
            blank = pa.nulls(len(table), pa.string())
            texts, reasons = self._texts(table["text"])
            columns = {
                "id": self._ids(table),
                "text": texts,
                **{name: self._cast(table, name) if name in self.roles else blank for name in DOCUMENT.names[2:]},
                **{KEPT + field.name: self._cast(table, KEPT + field.name, field.type) for field in self.kept},
                "source": pa.repeat(self.source.path, len(table)),
                "row": pa.array(rows, pa.int64()),
                "position": pa.array(range(offset + rows.start, offset + rows.stop), pa.int64()),
                "reason": reasons or blank,
            }
            if "line" in self.roles:
                columns["line"] = self._cast(table, "line", pa.float64())
            yield pa.table(columns)
            if start >= stop:
                return

    def _ids(self, table: pa.Table) -> pa.ChunkedArray:
        if "id" in self.roles:
            return self._cast(table, "id")
        texts, _ = self._texts(table["text"])
        return pa.chunked_array([[fingerprint(text or "") for text in texts.to_pylist()]], pa.string())

    def _cast(self, table: pa.Table, role: str, kind: pa.DataType | None = None) -> pa.ChunkedArray:
        values = table[role]
        if isinstance(self.source.file, Delimited):
            # One null makes pandas write a column of whole numbers as 7.0, and a CSV has no types to undo that by.
            values = pc.replace_substring_regex(values, r"^(\d+)\.0$", r"\1")
        try:
            return values.cast(kind) if kind else as_strings(values)
        except pa.ArrowException:
            problem = f'column "{self.roles[role]}" has a value that cannot be read as {kind or "text"}'
            raise SitusError(f"{self.source.path}: {problem}. Give it one type, or name another column.") from None

    def _texts(self, values: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.Array | None]:
        if values.type == pa.string():
            return values, None
        texts, reasons = [], []
        for data in values.to_pylist():
            try:
                text, reason = (data and data.decode(self.source.file.encoding)) or None, None
            except UnicodeError:
                text, reason = None, "text in another encoding (see --encoding)"
            texts.append(text)
            reasons.append(reason)
        return pa.chunked_array([texts], pa.string()), pa.array(reasons, pa.string())


def join_lines(table: pa.Table) -> pa.Table:
    """One row for each note that was cut into numbered rows. The cuts may fall inside a word, so nothing is added."""
    notes: list[dict[str, Any]] = []
    ordered = table.sort_by([("id", "ascending"), ("line", "ascending")]).to_pylist()
    for _, group in groupby(ordered, key=lambda row: row["id"] or row["position"]):
        rows = list(group)
        lines = [row["line"] for row in rows]
        note = {name: next((row[name] for row in rows if row[name] is not None), None) for name in table.column_names}
        first = min(rows, key=lambda row: row["position"])
        note |= {name: first[name] for name in ("source", "row", "position")}
        note["text"] = "".join(row["text"] or "" for row in rows)
        if len(rows) > 1 and (None in lines or len(set(lines)) < len(lines)):
            note["reason"] = "line numbers blank or repeated"
        notes.append(note)
    return pa.Table.from_pylist(notes, table.schema).drop_columns("line").sort_by("position")
