"""Find the files that a path names, and open each in its format."""

import codecs
import glob
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ....models.errors import SitusError
from .. import files
from ..files import FileMetadata
from ..manifest import MANIFEST, Manifest
from ..runs import LOCK
from .delimited import Delimited
from .delta import delta_tables, live_files
from .formats import Format, Parquet, codec_of
from .json_files import Json
from .sources import Source
from .text_files import open_text_files
from .workbooks import sheets_of

_KINDS = {
    **dict.fromkeys(("", ".parquet", ".parq", ".pq"), "parquet"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "delimited"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".txt", ".rtf"), "text"),
}
# "_year=2021" is a partition, and "~$notes.xlsx" is Excel's mark on an open workbook.
_HIDDEN = re.compile(r"/([._]|~\$)[^/=]*(/|$)")
_PART = re.compile(r"\w+/situs-([\w-]*\d|empty)\.parquet")


@dataclass(frozen=True)
class Listing:
    sources: list[Source]
    skipped: list[str]
    """Files of the same kind that were passed over for their names."""


def list_input(
    path: str,
    wanted: Sequence[str],
    *,
    encoding: str = "utf-8",
    outside: str | None = None,
    has_documents: bool = False,
    may_be_empty: bool = False,
) -> Listing:
    """The data of a file, folder or glob. `wanted` are the names of a column that it must have.

    `outside` is a folder that the job will write. With `has_documents`, a text file may be one document.
    """
    encoding, wanted = _checked(encoding), tuple(wanted)
    found, root, is_folder = _matching(path)
    if not found and not (may_be_empty and files.is_local(root) and glob.glob(f"{glob.escape(root)}/")):  # noqa: PTH207
        raise SitusError(f"{path} does not exist, or holds no file.")

    formats: list[Format] = []
    for table in delta_tables(found, root, is_whole_folder=is_folder):
        formats += live_files(table, found, encoding)
        found = [file for file in found if not file.path.startswith(f"{table}/")]
    data, hidden = found, []
    if is_folder or len(found) > 1:
        found = _without_results(found, root, outside)
        hidden = [file for file in found if _HIDDEN.search(file.path, len(root))]
        data = [file for file in found if not _HIDDEN.search(file.path, len(root))]
    # An empty text file is a document with no text.
    data = [file for file in data if file.size_in_bytes or _KINDS.get(_ending(file.path)) == "text"]

    kind = _one_kind(data, path, root) if data else None
    if kind == "text" and has_documents:
        formats += open_text_files(data, root, encoding, wanted)
    elif kind == "workbook":
        formats += [sheet for file in data for sheet in sheets_of(file, wanted)]
    else:
        format_ = {"parquet": Parquet, "json": Json}.get(kind or "", Delimited)
        formats += [format_(file=file, encoding=encoding, wanted=wanted) for file in data]

    sources = list(map(Source.of, formats))
    sources = [source for source in sources if not source.layout.is_empty] or [
        source for source in sources if source.find(wanted)
    ]
    skipped = _skipped(hidden, data, root)
    if not sources and not may_be_empty:
        note = " Names that start with _ or . are passed over." if skipped else ""
        raise SitusError(f"{path} is empty: it holds no file with data.{note}")
    return Listing(sources, skipped)


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise SitusError(f"--encoding {encoding} is unknown. Try cp1252, latin-1 or utf-16.") from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _matching(path: str) -> tuple[list[FileMetadata], str, bool]:
    """The files, the folder that all are under, and whether they are all that it holds."""
    whole = files.absolute(path)
    if file := files.metadata(whole):
        return [file], files.parent_of(whole), False
    if (found := files.inside(whole)) or not glob.has_magic(whole):
        return found, whole, True
    return files.matching(whole), files.parent_of(re.split(r"[*?\[]", whole)[0]), False


def _without_results(found: list[FileMetadata], root: str, outside: str | None) -> list[FileMetadata]:
    """Situs's own files are no input. A user's files beside them are."""
    locked, with_manifest = (
        {files.parent_of(file.path) for file in found if file.path.endswith(f"/{name}")} for name in (LOCK, MANIFEST)
    )
    if outside and f"{outside}/".startswith(f"{root}/"):
        locked.add(outside)
    own = set()
    for folder in locked | with_manifest:
        names = ["report.html"] if folder in locked else []
        with suppress(SitusError, OSError):
            names = ["report.html", MANIFEST, *Manifest.read(folder).rows]
        if names:
            own |= {files.join(folder, name) for name in names}
            inside = (file.path for file in found if file.path.startswith(f"{folder}/"))
            own |= {path for path in inside if _PART.fullmatch(path, len(folder) + 1)}
    return [file for file in found if file.path not in own]


def _ending(path: str) -> str:
    """In lower case, and without that of a compression: ".csv" for notes.CSV.gz."""
    name = files.name_of(path.rpartition(".")[0] if codec_of(path) else path)
    return "." + name.rpartition(".")[2].lower() if "." in name else ""


def _one_kind(data: Sequence[FileMetadata], path: str, root: str) -> str:
    examples = {_ending(file.path): file.path for file in data}
    for ending, example in examples.items():
        if ending not in _KINDS:
            way = "Unpack it" if ending in (".zip", ".tar", ".tgz", ".7z", ".xz") else "Save it as CSV or Parquet"
            raise SitusError(f"{example}: Situs does not read {ending} files. {way}, or leave it out with a glob.")
    kinds = {_KINDS[ending]: example for ending, example in examples.items()}
    if len(kinds) > 1:
        first, second, *_ = map(files.name_of, kinds.values())
        pattern = files.join(root, "**/*" + first[first.lower().rindex(_ending(first)) :])
        raise SitusError(
            f"{path} holds files of several kinds, such as {first} and {second}. Choose with a glob, as in '{pattern}'."
        )
    return next(iter(kinds))


def _skipped(hidden: Sequence[FileMetadata], data: Sequence[FileMetadata], root: str) -> list[str]:
    """Markers, checksums and the files that macOS and Excel keep beside a user's are not worth a mention."""
    endings = ({_ending(file.path) for file in data if hidden} or set(_KINDS)) - {""}
    litter = re.compile(r"/(\._|~\$|\.situs-|_temporary/)")
    return [file.path for file in hidden if _ending(file.path) in endings and not litter.search(file.path, len(root))]
