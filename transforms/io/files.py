"""Paths on any file system that Beam has. Beam takes a second to import, so a local path does without it."""

# A run has hundreds of files and an input may have thousands, on which pathlib takes longer than the disk does.
# ruff: noqa: PTH103, PTH105, PTH112, PTH116, PTH118, PTH120, PTH123, PTH207

import errno
import glob
import io
import os
import re
import shutil
import stat
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from ...models.errors import SitusError

_AS_STORED = "uncompressed"  # Beam would otherwise unpack a file by its ending.
_UMASK = threading.Lock()  # It can be read only by setting it.
_store_options: list[tuple[str, ...]] = []


class FileMetadata(NamedTuple):
    path: str
    size_in_bytes: int
    last_updated_in_seconds: float


def set_store_options(beam_arguments: tuple[str, ...]) -> None:
    """They reach Beam's file systems when a remote path is first used. A cluster sets its workers' options itself."""
    _store_options[:] = [beam_arguments]


def _stores() -> Any:
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions

    if _store_options:
        FileSystems.set_options(PipelineOptions(list(_store_options[0])))
        _store_options.clear()
    return FileSystems


def is_local(path: str) -> bool:
    return "://" not in path or not re.match(r"[a-zA-Z][-a-zA-Z0-9+.]*://", path)


def absolute(path: str | Path) -> str:
    """A path that means the same to a worker in another folder."""
    path = str(path).removeprefix("file://")
    if is_local(path):
        return str(Path(path).expanduser().resolve())
    try:
        _stores().get_filesystem(path)
    except ValueError as error:
        raise SitusError(
            f"No file system is installed for {path}. gs:// needs situs[gcp], s3:// situs[aws]."
        ) from error
    return path.rstrip("/")


def join(folder: str, *names: str) -> str:
    return "/".join((folder, *names))


def name_of(path: str) -> str:
    return path.rsplit("/", 1)[-1]


def parent_of(path: str) -> str:
    return path.rsplit("/", 1)[0]


def matching(pattern: str) -> list[FileMetadata]:
    """The files that a glob matches, sorted."""
    if is_local(pattern):
        # Beam would walk the whole tree under the pattern's first wildcard.
        found = list(filter(None, map(_local_file, _local_paths(pattern))))
    else:
        try:
            listed = _stores().match([pattern])[0].metadata_list
        except OSError as error:
            raise SitusError(
                f"Cannot list {pattern}. Check the bucket's name, the endpoint and your access."
            ) from error
        found = [FileMetadata(file.path, file.size_in_bytes, file.last_updated_in_seconds) for file in listed]
    return sorted(file for file in found if not file.path.endswith("/"))


def _local_paths(pattern: str) -> Iterator[str]:
    if not pattern.endswith("/**"):
        return glob.iglob(pattern, recursive=True, include_hidden=True)
    # For a final **, glob would try to list every file as if it were a folder.
    roots = glob.iglob(pattern.removesuffix("**"), recursive=True, include_hidden=True)
    folders = (each for root in roots for each in os.walk(root, followlinks=True))
    return (os.path.join(folder, name) for folder, _, names in folders for name in names)


def _local_file(path: str) -> FileMetadata | None:
    """None for a folder or a broken link."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return FileMetadata(path, status.st_size, status.st_mtime) if stat.S_ISREG(status.st_mode) else None


def inside(folder: str, pattern: str = "**") -> list[FileMetadata]:
    return matching(join(glob.escape(folder), pattern))


def metadata(path: str) -> FileMetadata | None:
    return next(iter(matching(glob.escape(path))), None)


def exists(path: str) -> bool:
    return metadata(path) is not None


def open_file(path: str) -> IO[bytes]:
    with _as_os_errors(path):
        return Path(path).open("rb") if is_local(path) else _stores().open(path, compression_type=_AS_STORED)


def read_bytes(path: str) -> bytes:
    if is_local(path):
        with io.FileIO(path) as file:  # A third of the cost of pathlib and a buffer, for a small file.
            return file.readall()
    with _as_os_errors(path), open_file(path) as file:
        return file.read()


def write_bytes(path: str, data: bytes | memoryview) -> None:
    write_file(path, io.BytesIO(data))


def write_file(path: str, source: IO[bytes]) -> None:
    """Write a file whole or not at all, so that a retried or killed worker leaves no half of one."""
    if not is_local(path):
        _upload(path, source)
        return
    shut_others_out()  # A cluster's worker has not been through the command line.
    draft = os.path.join(_made_folder_of(path), f".situs-{uuid.uuid4().hex}.tmp")
    try:
        with open(draft, "wb") as file:
            shutil.copyfileobj(source, file)
        os.replace(draft, path)
    except BaseException:
        delete([draft])
        raise


def _made_folder_of(path: str) -> str:
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        os.makedirs(folder, exist_ok=True)
    return folder


def _upload(path: str, source: IO[bytes]) -> None:
    try:
        with _as_os_errors(path), _stores().create(path, compression_type=_AS_STORED) as file:
            shutil.copyfileobj(source, file)
    except BaseException:
        # Beam cannot call an upload off: closing it, even for Ctrl-C, makes an object of what was sent so far.
        with suppress(OSError):
            delete([path])
        raise


def shut_others_out() -> None:
    """Make new files private to their owner. A umask that already shuts others out, such as 007, is left as it is."""
    with _UMASK:
        if (umask := os.umask(0o077)) & 0o007 == 0o007:
            os.umask(umask)


def move(source: str, target: str) -> None:
    if is_local(source):
        _made_folder_of(target)
        os.replace(source, target)
    else:
        with _as_os_errors(target):
            _stores().copy([source], [target])
        delete([source])


def delete_folder(folder: str) -> None:
    if not is_local(folder):
        delete([file.path for file in inside(folder)])
    elif Path(folder).exists():
        shutil.rmtree(folder)


def delete_empty_folders(folders: Iterable[str]) -> None:
    for folder in filter(is_local, folders):
        with suppress(OSError):
            Path(folder).rmdir()


def delete(paths: list[str]) -> None:
    # Locally and on GCS, FileSystems.delete takes a path for a glob, so that "run[1]" would mean "run1".
    for path in filter(is_local, paths):
        Path(path).unlink(missing_ok=True)
    if remote := [path for path in paths if not is_local(path)]:
        with _as_os_errors(remote[0]):
            if remote[0].startswith("gs://"):
                store = _stores().get_filesystem(remote[0])._gcsIO()
                for path in remote:
                    store.delete(path)
            else:
                _stores().delete(remote)


@contextmanager
def _as_os_errors(path: str) -> Iterator[None]:
    """Each object store's client raises exceptions of its own."""
    try:
        yield
    except Exception as error:
        if is_local(path):
            raise
        raise OSError(
            errno.EIO, "The object store failed. Check the path, the endpoint and your access", path
        ) from error


def local_folder(folder: str | Path) -> Path:
    """The folder itself, or a private copy of a remote one that lasts as long as this process."""
    folder = absolute(folder)
    return Path(folder) if is_local(folder) else Path(_download(folder).name)


@cache
def _download(folder: str) -> tempfile.TemporaryDirectory[str]:
    found = inside(folder)
    if not found:
        raise SitusError(f"{folder} does not exist or is empty.")
    copy = tempfile.TemporaryDirectory(prefix="situs-")
    for file in found:
        target = Path(copy.name, *(part for part in file.path.removeprefix(folder).split("/") if part != ".."))
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_file(file.path) as source, target.open("wb") as sink:
            shutil.copyfileobj(source, sink)
    return copy
