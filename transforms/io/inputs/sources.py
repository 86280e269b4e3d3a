"""Find the files that a path names, and the columns that play each role in them."""

import codecs
import difflib
import glob
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from ....models.errors import SitusError
from .. import files
from ..runs import LOCK
from .formats import FORMATS, Format, Layout, PlainText, as_string

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_TEXT_LIKE = re.compile("(?i)text|body|narrative|report|content|message|transcri|question$|note$|term|phrase")


@dataclass(frozen=True)
class Source:
    """One file. `constants` are the columns that its path gives: partitions, or a text file's id."""

    file: Format
    layout: Layout
    constants: Mapping[str, str | None]
    modified: float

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
            exact = [column for column in found if column == name]
            if len(exact or found) > 1:
                raise SitusError(f'{self.path} has several columns called "{name}". Rename all but one.')
            if found:
                return (exact or found)[0]
        return None

    def require(self, names: Sequence[str], flag: str | None = None) -> str:
        if (found := self.find(names)) is not None:
            return found
        problem = f'{self.path} has no column "{names[0]}".'
        if not all(len(column) <= 40 and len(column.split()) <= 4 for column in self.columns):
            # What stands where the names should be is then a document, which no message may quote.
            raise SitusError(f"{problem} Its first row does not look like column names: add a header row.")
        if flag == "--text-column":
            likely = [
                column for column in self.columns if _TEXT_LIKE.search(column) and plain_name(column)[-2:] != "id"
            ]
        else:
            likely = [
                column
                for column in self.columns
                if difflib.get_close_matches(plain_name(names[0]), [plain_name(column)])
            ]
        advice = "" if not flag else f" Try {flag} {shlex.quote(likely[0].strip())}." if likely else f" See {flag}."
        raise SitusError(f"{problem} Its columns are {', '.join(self.columns[:40]) or 'none'}.{advice}")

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
            yield pa.table(
                {
                    role: table[column].cast(self.type_of(column))
                    if column in stored
                    else pa.repeat(pa.scalar(self.constants[column], pa.string()), len(table))
                    for role, column in roles.items()
                }
            )


def find_sources(path: str, encoding: str = "utf-8", *, outside: str | None = None) -> list[Source]:
    """The files of a file, folder or glob, without markers, checksums, empty files, results and `outside`."""
    try:
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        "".encode(encoding)
    except LookupError as error:
        raise SitusError(f"--encoding {encoding} is unknown. Try cp1252, latin-1 or utf-16.") from error
    root = files.absolute(path)
    if found := files.matching(glob.escape(root)):
        root = files.parent_of(root)
    elif not (found := files.inside(root)) and glob.has_magic(root):
        found, root = files.matching(root), files.parent_of(re.split(r"[*?\[]", root)[0])
    if not found:
        raise SitusError(f"{path} does not exist, or holds no file.")
    written = {outside, *(files.parent_of(file.path) for file in found if files.name_of(file.path) == LOCK)}
    results = tuple(f"{folder}/" for folder in written if folder and not f"{root}/".startswith(f"{folder}/"))
    data = [
        file
        for file in found
        if (len(found) == 1 or not re.search(r"/[._][^/=]*(/|$)", file.path.removeprefix(root)))
        and (file.size_in_bytes or file.path.lower().endswith(".txt"))
        and (len(found) == 1 or not file.path.startswith(results))
    ]
    if not data:
        raise SitusError(f"{path} is empty: it holds no file with data.")
    kinds = {_format_of(file.path): file.path for file in data}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        raise SitusError(
            f"{path} holds files of several kinds, such as {files.name_of(first)} and {files.name_of(second)}. "
            f"Choose with a glob, as in '{files.join(root, '**/*' + PurePosixPath(first).suffix)}'."
        )
    [kind] = kinds
    opened = [(kind(file.path, file.size_in_bytes, encoding), file.last_updated_in_seconds) for file in data]
    return [Source(file, file.layout(), _constants(file, root), modified) for file, modified in opened]


def as_strings(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Ids and names as text, whatever their type: 7, 7.0 and "7" are one id. A blank is null."""
    if pa.types.is_floating(values.type) or pa.types.is_nested(values.type):
        values = pa.chunked_array([list(map(as_string, values.to_pylist()))], pa.string())
    elif pa.types.is_fixed_size_binary(values.type) or isinstance(values.type, pa.UuidType):
        uuids = [value and (value.hex() if isinstance(value, bytes) else str(value)) for value in values.to_pylist()]
        values = pa.chunked_array([uuids], pa.string())
    values = values.cast(pa.string())
    return pc.if_else(pc.equal(pc.utf8_trim_whitespace(values), ""), None, values)


def _format_of(path: str) -> type[Format]:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix not in FORMATS:
        raise SitusError(
            f"{path}: Situs does not read {suffix} files. Save it as Parquet, CSV, TSV, JSON Lines or .txt, "
            "or leave it out with a glob."
        )
    return FORMATS[suffix]


def _constants(file: Format, root: str) -> dict[str, str | None]:
    pairs = (folder.split("=", 1) for folder in file.path.split("/")[:-1] if "=" in folder)
    constants = {unquote(key): None if value == _HIVE_NULL else unquote(value) for key, value in pairs}
    if isinstance(file, PlainText):
        constants["id"] = file.path.removeprefix(root + "/")[: -len(".txt")]
    return constants


def plain_name(name: str) -> str:
    """A column's name in lower case, with underscores for its spaces."""
    return "_".join(name.replace("\ufeff", "").casefold().split())
