"""Take hold of an output folder without harming what is in it."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...models.errors import SitusError
from ...transforms.io import files
from ...transforms.io.manifest import MANIFEST
from ...transforms.io.runs import LOCK, PART_PATTERN, Run


@contextmanager
def reserve(
    folder: str, tables: Collection[str], key: str, *, overwrite: bool, reads: Collection[str] = ()
) -> Iterator[Run | None]:
    """Lock the folder. Gives the run in it if that is finished and has this key: schedulers retry.

    Otherwise gives None, and `clear` may follow. `reads` are the paths that the job needs, which must not be cleared.
    """
    if any(path == folder or (files.parent_of(files.parent_of(path)) == folder and _is_part(path)) for path in reads):
        raise SitusError(f"{folder} is also read by this job, and a run is never changed. Name a new --output.")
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
        if files.exists(files.join(folder, MANIFEST)):
            finished = Run.open(folder)
            if not overwrite:
                if finished.manifest.key != key:
                    raise SitusError(
                        f"{folder} holds a finished run of other inputs, options, models or code. "
                        "Name another --output, or add --overwrite."
                    )
                yield finished
                return
        for table in tables:
            for file in files.inside(folder, f"{table}/**"):
                if not _is_part(file.path) and not files.name_of(file.path).startswith((".", "_")):
                    raise SitusError(
                        f"{file.path} was not written by Situs, and would be read as part of the table. "
                        "Move it, or name another --output."
                    )
        yield None


def clear(folder: str) -> None:
    """Delete what an earlier run wrote, its manifest first, and nothing else."""
    for pattern in (MANIFEST, f"*/{PART_PATTERN}", ".situs-*.tmp", "*/.situs-*.tmp"):
        files.delete([file.path for file in files.inside(folder, pattern)])


def _is_part(path: str) -> bool:
    return Path(path).match(PART_PATTERN)
