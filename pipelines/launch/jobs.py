"""Run a job that turns each document into rows: check, divide the work, run the pipeline, write the manifest."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa

from ...models.errors import SitusError
from ...models.fingerprints import fingerprint
from ...transforms.extract.job_models import Models
from ...transforms.extract.steps import Extract
from ...transforms.io import files
from ...transforms.io.completion import Accounts
from ...transforms.io.inputs import Survey
from ...transforms.io.inputs.pieces import BATCH_BYTES
from ...transforms.io.reading import Fresh, ReadBatches, Work
from ...transforms.io.runs import Run
from ...transforms.io.writing import WriteParts, add_up
from . import output
from .processes import run_locally, workers_for
from .reuse import find_previous, kept_before, reuse
from .runners import Runner
from .summary import summarize

_SMALLEST_CLUSTER_PIECE = 128 << 10


@dataclass(frozen=True)
class Job:
    name: str
    id_column: str
    schemas: Mapping[str, pa.Schema]
    settings: Mapping[str, str]
    """Fingerprints of all that decides the rows, besides the input."""
    transform: Callable[[], beam.PTransform]
    """Makes the transform from batches of documents to batches with their tables."""
    models: Models | None = None
    """For a job that takes --previous."""

    @classmethod
    def extraction(cls, name: str, models: Models) -> "Job":
        # An unusable model fails here, before any work.
        extractor = models.extractor(models.model.load())
        if extractor.parser.name != "compact":
            extractor.parser.load()
        return cls(name, models.id_column, models.schemas, models.settings(), partial(Extract, models), models)


@dataclass(frozen=True)
class Pipeline:
    """Work items in, a Receipt for each part that was written out."""

    job: Job
    folder: str

    def __call__(self, pipeline: beam.Pipeline, work: Sequence[Work]) -> Any:
        batches = pipeline | ReadBatches(work) | self.job.transform()
        return batches | beam.ParDo(WriteParts(self.folder, self.job.schemas))


def run_job(job: Job, args: Any, runner: Runner, **more: Any) -> None:
    """`args` has the options of `add_job_arguments`, and perhaps those of `add_extraction_arguments`."""
    started, folder = time.monotonic(), files.absolute(args.output)
    reading = args.input_options(job.id_column, **more)
    previous = find_previous(args, job.name, folder) if job.models else None
    kept = kept_before(previous, job.models, reading.keep) if previous and job.models and args.append else None
    survey = Survey(reading, mentions=getattr(args, "mentions", None), outside=folder, kept=kept)
    job = _keeping(job, survey.kept)

    options = {**asdict(replace(reading, path=files.absolute(reading.path))), "append": getattr(args, "append", False)}
    # What an appending run holds depends on where it started from; any other's does not.
    base = files.absolute(args.previous) if options["append"] else None
    inputs = survey.describe()
    key = fingerprint(json.dumps([job.name, inputs, options, job.settings, base]))
    reads = [*(source.source.path for source in survey.sources), *([previous.folder] if previous else [])]
    with output.claim(folder, job.schemas, key, overwrite=args.overwrite, reads=reads) as finished:
        if finished:
            print(f"{args.output} already holds this run. Nothing was done.")
            return
        manifest: dict[str, Any] = output.describe(job.name, key)
        manifest |= {"inputs": inputs, "options": _options(args), "models": job.settings}
        manifest |= {"columns": survey.sources[0].roles, "kept": survey.kept.names}
        manifest |= job.models.describe() if job.models else {}
        difference = reuse(survey, previous, job.models, append=args.append) if previous and job.models else None

        share_to_do = 1 - len(difference.unchanged) / max(survey.documents, 1) if difference else 1
        workers = workers_for(args.workers, survey.size * share_to_do, difference) if runner.is_local else 1
        pieces = survey.pieces(_least_pieces(runner, workers, int(survey.size * share_to_do)), share_to_do)
        work: list[Work] = [Fresh(piece) for piece in pieces]
        expected = survey.documents
        if previous and difference:
            work = [*map(Fresh, difference.remaining(pieces)), *difference.work]
            expected += difference.changes["unchanged"] - len(difference.unchanged)
            manifest["previous"] = {"folder": previous.folder, **difference.changes}
            manifest["previous"]["redone_for"] = [
                k for k, v in job.settings.items() if previous.manifest["models"].get(k) != v
            ]

        accounts = Accounts(folder, job.schemas, manifest, expected, survey.documents, args.max_rejects)
        build = Pipeline(job, folder)
        output.clear(folder)
        if runner.is_local:
            accounts.close(run_locally(runner, build, work, workers=workers, documents=expected, verbose=args.verbose))
        else:
            # The pipeline writes the manifest, since a template's launcher is gone long before the job ends.
            runner.run(lambda p: build(p, work) | beam.CombineGlobally(add_up) | "Manifest" >> beam.Map(accounts.close))
    if runner.waits:
        print(summarize(Run.open(folder), args.output, time.monotonic() - started))
    else:
        print(runner.unwatched(args.output))


def _least_pieces(runner: Runner, workers: int, size: int) -> int:
    """Several for each worker, so that they finish together. A cluster does not say how many workers it will have."""
    if runner.is_local:
        return workers * (4 if workers > 1 and size > 4 * workers * BATCH_BYTES else 1)
    return min(max(size // _SMALLEST_CLUSTER_PIECE, 2), 32)


def _keeping(job: Job, kept: pa.Schema) -> Job:
    if not job.models:
        return job
    table = job.models.documents_table
    if taken := set(kept.names) & set(job.schemas[table].names):
        raise SitusError(f"--keep {min(taken)}: the {table} table has a column of that name already. Leave it out.")
    return replace(job, schemas={**job.schemas, table: pa.unify_schemas([job.schemas[table], kept])})


def _options(args: Any) -> dict[str, Any]:
    """Beam's options are left out, since they may hold keys to an object store."""
    private = ("beam_arguments", "runner_option", "verbose")
    return json.loads(
        json.dumps({name: value for name, value in vars(args).items() if name not in private}, default=str)
    )
