"""Run a job that turns each document into rows: check, divide the work, run the pipeline, write the manifest."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import apache_beam as beam

from ...transforms.extract.job_models import Models
from ...transforms.io.reading import ReadBatches, Work
from ...transforms.io.runs import Run
from ...transforms.io.tables import LATEST_VERSIONS
from ...transforms.io.writing import WriteParts, add_up
from ...transforms.jobs import EXTRACTIONS, Job
from ..options import JobOptions
from .history import History
from .output import reserve
from .planning import Request
from .processes import run_locally
from .runners import Runner
from .summary import summarize

M = TypeVar("M", bound=Models)
Build = Callable[[beam.Pipeline, M, ReadBatches, WriteParts], beam.PCollection]


def run_job(options: JobOptions, job: Job, read_models: Callable[[], M], build: Build[M]) -> None:
    """The models are read only once the runner's options have reached the file systems."""
    started, runner = time.monotonic(), Runner.of(options)
    history = History.read(options, job.name, dry_run=runner.is_dry_run)
    request = Request.check(options, read_models(), history)
    with reserve(options, request.result) as destination:
        if not destination:
            return
        if history.attempt and options.append and not destination.replaces:
            history.attempt.write(request.manifest.inputs_fingerprint)
        work, workers, completion = request.plan(runner, destination)
        destination.clear()
        if job.name in EXTRACTIONS and (versions := request.survey.versions.latest) and not runner.is_dry_run:
            completion = completion.with_table(LATEST_VERSIONS, versions)
        pipeline = partial(_pipeline, build, request.models, WriteParts(destination.draft, request.schemas))
        if runner.is_local:
            completion.finish(run_locally(runner, pipeline, work, workers, completion.documents, options.verbose))
        else:
            # The pipeline writes the manifest, since a template's launcher is gone long before the job ends.
            runner.run(lambda p: pipeline(p, work) | beam.CombineGlobally(add_up) | beam.Map(completion.finish))
    if runner.waits:
        print(summarize(Run.open(options.output).manifest, options.output, time.monotonic() - started))
    else:
        print(runner.unwatched(options.output))


def _pipeline(
    build: Build[Any], models: Models, write: WriteParts, pipeline: beam.Pipeline, work: Sequence[Work]
) -> Any:
    """Work items in, a Receipt for each part that was written out."""
    return build(pipeline, models, ReadBatches(work), write)
