"""Where a result is written, so that a finished one is replaced only by another finished one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..jobs import EXTRACTIONS, JOBS
from . import files
from .manifest import MANIFEST, Manifest
from .tables import LATEST_VERSIONS

ATTEMPT = "_unfinished.json"
"""In a folder of runs, it marks a night that was started and has no result yet."""
_REPLACEMENT = "_replacement"

_TABLES = {table for job in JOBS.values() for table in (*job.tables, *job.fixed_tables)}
_TABLES |= {table for job in EXTRACTIONS.values() for table in (*job.analysis_tables, LATEST_VERSIONS)}
_PART = re.compile(r"situs-(?:(?:previous-)?\d+|empty)\.parquet")
_TEMPORARY = re.compile(r"\.situs-[0-9a-f]{32}\.tmp")


@dataclass(frozen=True)
class Destination:
    folder: str
    replaces: bool
    """Whether the folder holds a finished result."""

    @property
    def draft(self) -> str:
        """Where the job writes its files."""
        return files.join(self.folder, _REPLACEMENT) if self.replaces else self.folder

    def clear(self) -> None:
        """Delete what an attempt that failed has left, and nothing else."""
        files.delete_folder(files.join(self.folder, _REPLACEMENT))
        if not self.replaces:
            _delete_parts(self.folder)

    def finish(self, manifest: Manifest) -> None:
        manifest.write(self.draft)
        if self.replaces:
            finish_replacing(self.folder)
        _delete_existing([files.join(self.folder, ATTEMPT)])


def is_being_replaced(folder: str) -> bool:
    return files.exists(files.join(folder, _REPLACEMENT, MANIFEST))


def finish_replacing(folder: str) -> None:
    """Move a finished replacement into place. If this is cut short at any point, running it again completes it."""
    draft, manifest = files.join(folder, _REPLACEMENT), files.join(folder, MANIFEST)
    new = Manifest.read(draft)
    if files.exists(manifest):
        outdated = {*Manifest.read(folder).loose_files} - {*new.files}
        _delete_existing([*(files.join(folder, name) for name in outdated), manifest])
    _delete_parts(folder, keeping=new.files)
    waiting = {file.path for file in files.inside(draft)}
    for name in (*new.files, MANIFEST):
        if files.join(draft, name) in waiting:
            files.move(files.join(draft, name), files.join(folder, name))
    files.delete_folder(draft)
    files.delete_empty_folders(files.join(folder, table) for table in _TABLES - new.rows.keys())


def is_part(folder: str, path: str) -> bool:
    """Whether a file is one that Situs writes for a table of this folder. It deletes no other."""
    table, _, name = path.removeprefix(f"{folder}/").partition("/")
    return table in _TABLES and _PART.fullmatch(name) is not None


def _delete_parts(folder: str, keeping: Iterable[str] = ()) -> None:
    kept = {files.join(folder, name) for name in keeping}
    found = (file.path for pattern in ("*/situs-*", ".situs-*", "*/.situs-*") for file in files.inside(folder, pattern))
    own = (path for path in found if is_part(folder, path) or _TEMPORARY.fullmatch(files.name_of(path)))
    files.delete([path for path in own if path not in kept])


def _delete_existing(paths: list[str]) -> None:
    files.delete(list(filter(files.exists, paths)))
