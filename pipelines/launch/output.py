"""Take hold of an output folder without harming what is in it."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ...models.errors import SitusError
from ...transforms.io import files
from ...transforms.io.destination import Destination, finish_replacing, is_being_replaced, is_part
from ...transforms.io.manifest import MANIFEST
from ...transforms.io.runs import LOCK, Run
from ...transforms.jobs import JOBS
from ..options import WritesOutput


@dataclass(frozen=True, kw_only=True)
class Result:
    """What a command is about to write."""

    job: str
    key: str
    tables: Collection[str] = ()
    reads: Collection[str] = ()
    """The paths that it is made from, which must not be replaced."""


@contextmanager
def reserve(options: WritesOutput, result: Result) -> Iterator[Destination | None]:
    """Lock the output folder. Gives None, and says so, if it holds this very result already: schedulers retry."""
    folder = files.absolute(options.output)
    if any(path == folder or is_part(folder, path) for path in result.reads):
        raise SitusError(f"{folder} is also read by this job, and a run is never changed. Name a new --output.")
    with locked(folder):
        earlier = Run.open(folder) if files.exists(files.join(folder, MANIFEST)) else None
        # An analysis or an export is quickly made again, and the run that it would replace may not be.
        if earlier and earlier.manifest.job != result.job and result.job not in JOBS:
            raise SitusError(f"{folder} holds a result of `situs {earlier.manifest.job}`. Name another --output.")
        _refuse_foreign_files(folder, result.tables)
        if earlier and not options.overwrite:
            if earlier.manifest.key != result.key:
                raise SitusError(
                    f"{folder} holds a finished result of other inputs, options, models or code. "
                    "Name another --output, or add --overwrite."
                )
            if not (damaged := earlier.damaged_file()):
                what = "run" if result.job in JOBS else "export" if result.job.startswith("export") else "analysis"
                what = "draft" if result.job == "discover" else what
                print(f"{options.output} already holds this {what}. Nothing was done.")
                yield None
                return
            print(f"{damaged} is missing or damaged, so the result is made again.")
        yield Destination(folder, replaces=earlier is not None)


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Also completes a replacement that was cut short. An object store has no lock."""
    with ExitStack() as stack:
        if files.is_local(folder):
            try:
                Path(folder).mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(Path(folder, LOCK), blocking=False))
            except Timeout as error:
                raise SitusError(
                    f"Another job is writing to {folder}. Wait for it, or name another --output."
                ) from error
            except OSError as error:
                raise SitusError(f"Cannot write to {folder}: {error.strerror}. Name another --output.") from error
        if is_being_replaced(folder):
            finish_replacing(folder)
        yield


def _refuse_foreign_files(folder: str, tables: Collection[str]) -> None:
    for table in tables:
        for file in files.inside(folder, f"{table}/**"):
            if not is_part(folder, file.path) and not files.name_of(file.path).startswith((".", "_")):
                raise SitusError(
                    f"{file.path} was not written by Situs, and would be read as part of the table. "
                    "Move it, or name another --output."
                )
