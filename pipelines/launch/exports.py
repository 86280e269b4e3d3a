"""What the OMOP and FHIR exports share: opening the run, and writing a folder whole or not at all."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from ...models.errors import SitusError
from ...models.fingerprints import fingerprint
from ...transforms.code import export_code
from ...transforms.exports.codes import Crosswalk
from ...transforms.io import files
from ...transforms.io.manifest import MANIFEST, Manifest
from ...transforms.io.runs import Run
from ...transforms.jobs import EXTRACTIONS
from ..options import ExportOptions
from . import output
from .runners import Runner

Chunks = Iterable[tuple[str, int, bytes]]
"""Each is a file's name, a count of rows, and the bytes to add to that file."""


def open_run(args: ExportOptions) -> tuple[Run, Crosswalk]:
    if not Runner.of(args).is_local:
        raise SitusError("An export runs in one local process. Leave out --runner.")
    run = Run.open(args.run, EXTRACTIONS)
    return run, Crosswalk.of(files.local_folder(args.vocabulary)) if args.vocabulary else Crosswalk()


def export(
    job: str,
    args: ExportOptions,
    run: Run,
    options: dict[str, Any],
    names: Sequence[str],
    write: Callable[[], Chunks],
) -> None:
    """`options` are all that decides the content, besides the run. `names` are the files that `write` fills."""
    folder = files.absolute(args.output)
    key = fingerprint(job, run.id, json.dumps(options), export_code())
    manifest, paths = files.join(folder, MANIFEST), [files.join(folder, name) for name in names]
    with (
        output.reserve(folder, (), key, overwrite=args.overwrite, reads=[run.folder]) as finished,
        ExitStack() as stack,
    ):
        if finished and all(map(files.exists, paths)):
            print(f"{args.output} already holds this export. Nothing was done.")
            return
        if files.exists(manifest):
            if (earlier := Manifest.read(folder)).job != job:
                raise SitusError(f"{folder} holds a result of `situs {earlier.job}`. Name another --output.")
            paths += (files.join(folder, files.name_of(name)) for name in earlier.rows)
        elif not args.overwrite and (taken := next(filter(files.exists, paths), None)):
            raise SitusError(f"{taken} exists. Name another --output, or add --overwrite.")

        # The drafts have no name, so nothing is left of them however the process ends.
        drafts, rows = {}, Counter[str]()
        for name, count, data in write():
            if name not in drafts:
                drafts[name] = stack.enter_context(
                    tempfile.TemporaryFile(dir=folder if files.is_local(folder) else None)
                )
            drafts[name].write(data)
            rows[name] += count
        for path in filter(files.exists, [manifest, *paths]):
            files.delete([path])
        for name, draft in drafts.items():
            draft.seek(0)
            files.write_file(files.join(folder, name), draft)
        Manifest.start(job, key, run=run.reference, options=options).replace(rows=dict(rows)).write(folder)
    for name, count in rows.items():
        print(f"{files.join(args.output.rstrip('/'), name)}: {count:,} rows")


def describe_table(path: str) -> dict[str, object]:
    if not (file := files.metadata(path)):
        raise SitusError(f"{path} is not a file. Name the table's own file, such as CONCEPT.csv.")
    return {"path": path, "bytes": file.size_in_bytes, "modified": file.last_updated_in_seconds}
