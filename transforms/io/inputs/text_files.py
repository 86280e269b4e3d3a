"""Files that each hold one document. Many make one table, since a table for each costs more than its text."""

import csv
import hashlib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

import pyarrow as pa

from ..files import FileMetadata, is_local, parent_of, read_bytes
from .delimited import Delimited
from .formats import Format, Layout, as_tables, codec_of, describe_file, open_text, wrong_encoding
from .headers import ROWS_SEARCHED, looks_like_an_id, plain_name, safe_to_show

_FILES_A_TABLE = 500
_REMOTE_FILES_SAMPLED = 20
_HEAD_CHARACTERS = 2_000
_ENDING = re.compile(r"(?i)\.(txt|rtf)(\.\w+)?$")


@dataclass(frozen=True, kw_only=True)
class TextFiles(Format):
    """Files of one folder. Each is a row, whose id is its path under `root`, without the ending."""

    files: Sequence[dict[str, Any]]
    """As a manifest lists them, which is also far quicker to send to a worker than records are."""
    root: str

    def layout(self) -> Layout:
        schema = pa.schema({"id": pa.string(), "text": pa.string()})
        return Layout(schema, [file["bytes"] for file in self.files])

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        return as_tables(([self._cell(file["path"], name) for name in columns] for file in self.files[start:]), columns)

    def _cell(self, path: str, column: str) -> str:
        if column == "id":
            return _ENDING.sub("", path.removeprefix(f"{self.root}/"))
        return _decode(path, read_bytes(path), self.encoding)

    def origins(self, rows: range) -> tuple[Sequence[str], Sequence[int]]:
        return [self.files[row]["path"] for row in rows], [0] * len(rows)

    def describe(self) -> list[dict[str, Any]]:
        return list(self.files)


def open_text_files(found: Sequence[FileMetadata], root: str, encoding: str, wanted: tuple[str, ...]) -> list[Format]:
    """A file that holds a table, as Excel's "Text (Tab delimited)" does, is read as one."""
    cell = "|".join(re.escape(plain_name(name)).replace("_", "[_ ]") for name in wanted)
    may_be_table = re.compile(rf'(?im)\A.*\t|(?:^|[\t,;|\r])[ "]*(?:{cell})[ "]*(?:[\t,;|\r]|$)')
    tables, documents = [], []
    for index, file in enumerate(found):
        digest = None
        # Each request to an object store takes tens of milliseconds, and the workers will make them all again.
        if is_local(root) or index < _REMOTE_FILES_SAMPLED or tables:
            data = read_bytes(file.path)
            digest = hashlib.sha256(data).hexdigest() if is_local(root) else None
            text = _decode(file.path, data, encoding)
            table = may_be_table.search(text, 0, _HEAD_CHARACTERS) and Delimited(
                file=file, encoding=encoding, wanted=wanted
            )
            if table and _is_table(table, text):
                tables.append(table)
                continue
        documents.append((file, digest))

    formats: list[Format] = list(tables)
    for _, group in groupby(documents, key=lambda document: parent_of(document[0].path)):
        in_folder = list(group)
        for first in range(0, len(in_folder), _FILES_A_TABLE):
            some = in_folder[first : first + _FILES_A_TABLE]
            files = [describe_file(file, digest) for file, digest in some]
            formats.append(TextFiles(file=some[0][0], encoding=encoding, wanted=wanted, files=files, root=root))
    return formats


def _is_table(file: Delimited, text: str) -> bool:
    """A note may start with "Name<tab>Value", and a message with "Text, call or write"."""
    heading, names = file.heading, file.header()
    has_id = any(re.search(r"(?i)(\b|_)(id|mrn)$", name) for name in names)
    if heading.has_wanted_name:
        return has_id or (heading.delimiter == "\t" and (len(names) > 1 or not heading.lines_above))
    # Its text column has another name, or it has no header. Either is an error, which is better than one long note.
    csv.field_size_limit(2**31 - 1)
    rows = [row for row in islice(csv.reader(io.StringIO(text, newline=""), delimiter="\t"), ROWS_SEARCHED) if row]
    if len(rows) < 2 or min(map(len, rows)) < 2 or any(row[0].rstrip().endswith(":") for row in rows):
        return False
    are_names = len(safe_to_show(names, stored_as_names=False)) == len(names)
    return are_names or all(looks_like_an_id(row[0]) for row in rows[1:])


def _decode(path: str, data: bytes, encoding: str) -> str:
    if codec_of(path):
        with open_text(path, encoding) as file:
            return file.read()
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise wrong_encoding(path, encoding) from error
