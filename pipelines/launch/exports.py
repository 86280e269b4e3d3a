"""What the exports share: opening the run, and writing a folder whole or not at all."""

import json
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from ...models.errors import SitusError
from ...models.fingerprints import digest, fingerprint
from ...transforms.code import export_code
from ...transforms.exports.codes import Crosswalk
from ...transforms.io import files
from ...transforms.io.manifest import Manifest
from ...transforms.io.runs import Run
from ...transforms.jobs import EXTRACTIONS
from ..options import ExportOptions, UsesBeam
from .output import Result, reserve
from .runners import Runner

Chunks = Iterable[tuple[str, int, bytes]]
"""Each is a file's name, a count of rows, and the bytes to add to that file."""


def open_locally(args: UsesBeam, folder: str, jobs: Collection[str]) -> Run:
    if not Runner.of(args).is_local:
        raise SitusError("An export runs in one local process. Leave out --runner.")
    return Run.open(folder, jobs)


def open_run(args: ExportOptions) -> tuple[Run, Crosswalk]:
    run = open_locally(args, args.run, EXTRACTIONS)
    return run, Crosswalk.of(files.local_folder(args.vocabulary)) if args.vocabulary else Crosswalk()


def export(
    job: str,
    args: UsesBeam,
    run: Run,
    options: dict[str, Any],
    names: Sequence[str],
    write: Callable[[], Chunks],
) -> None:
    """`options` are all that decides the content, besides the run. `names` are the files that `write` fills."""
    key = fingerprint(job, run.id, json.dumps(options), export_code())
    with reserve(args, Result(job=job, key=key, reads=[run.folder])) as destination, ExitStack() as stack:
        if not destination:
            return
        folder = destination.folder
        own = Manifest.read(folder).loose_files if destination.replaces else []
        others = [files.join(folder, name) for name in names if name not in own]
        if not args.overwrite and (taken := next(filter(files.exists, others), None)):
            raise SitusError(f"{taken} exists. Name another --output, or add --overwrite.")

        # The drafts have no name, so nothing is left of them however the process ends.
        scratch = folder if files.is_local(folder) else None
        drafts = {name: stack.enter_context(tempfile.TemporaryFile(dir=scratch)) for name in names}
        rows, digests = dict.fromkeys(names, 0), {}
        for name, count, data in write():
            drafts[name].write(data)
            rows[name] += count
        destination.clear()
        for name, draft in drafts.items():
            draft.seek(0)
            digests[name] = digest(draft)
            draft.seek(0)
            files.write_file(files.join(destination.draft, name), draft)
        destination.finish(
            Manifest.start(job, key, run=run.reference, options=options).replace(rows=rows, files=digests)
        )
    for name, count in rows.items():
        print(f"{files.join(args.output.rstrip('/'), name)}: {count:,} rows")


def describe_table(path: str) -> dict[str, object]:
    if not (file := files.metadata(path)):
        raise SitusError(f"{path} is not a file. Name the table's own file, such as CONCEPT.csv.")
    if not files.is_local(path):
        return {"path": path, "bytes": file.size_in_bytes, "modified": file.last_updated_in_seconds}
    with files.open_file(path) as content:
        return {"path": path, "bytes": file.size_in_bytes, "digest": digest(content)}
