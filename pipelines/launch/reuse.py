"""What `--previous` and `--append` mean, and when they are refused."""

from collections.abc import Sequence

import pyarrow as pa

from ...models.errors import SitusError
from ...transforms.extract.job_models import ExtractionModels
from ...transforms.io import files
from ...transforms.io.inputs import Survey
from ...transforms.io.manifest import MANIFEST
from ...transforms.io.previous import Difference, compare
from ...transforms.io.runs import PART_PATTERN, Run
from ..options import JobOptions


def find_previous(args: JobOptions, job: str, output: str) -> Run | None:
    """The run named, or the newest finished one in the folder named, or none on the first night."""
    if not args.previous:
        if args.append:
            raise SitusError("--append adds to an earlier run. Name that run with --previous.")
        return None
    folder = files.absolute(args.previous)
    if files.exists(files.join(folder, MANIFEST)) or files.inside(folder, f"texts/{PART_PATTERN}"):
        return Run.open(folder, [job])
    folders = [files.parent_of(file.path) for file in files.inside(folder, f"*/{MANIFEST}")]
    runs = [run for run in (Run.open(child) for child in folders if child != output) if run.manifest.job == job]
    # A mistyped path must not pass for a first night: appending to nothing would drop every earlier document.
    if not runs and args.append and not output.startswith(folder + "/"):
        raise SitusError(f"--previous {args.previous} holds no finished run to append to. Check the path.")
    return max(runs, key=lambda run: run.manifest.started, default=None)


def kept_before(previous: Run, keep: Sequence[str]) -> pa.Schema:
    """Appended rows take the earlier rows' types: one null makes pandas write whole numbers as floats."""
    if list(keep) != (kept := previous.manifest.kept):
        raise SitusError(f"--append needs the same --keep as {previous.folder}: {' '.join(kept) or 'none'}.")
    listed = previous.read_part(previous.job.name, previous.parts()[0]).schema
    return pa.schema([listed.field(name) for name in kept])


def reuse(survey: Survey, previous: Run, models: ExtractionModels, *, append: bool) -> Difference:
    difference = compare(survey, previous, models, append=append)
    removed, before = difference.changes.removed, previous.manifest.rows["texts"]
    if removed > before / 2:
        raise SitusError(
            f"The input lacks {removed:,} of the {before:,} documents of {previous.folder}. If it holds only new and "
            "changed ones, add --append. If the others are really gone, leave out --previous."
        )
    return difference
