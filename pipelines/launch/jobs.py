"""Run a job that turns each document into rows: check, divide the work, run the pipeline, write the manifest."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import apache_beam as beam

from ...transforms.extract.job_models import Models
from ...transforms.io.reading import ReadBatches, Work
from ...transforms.io.runs import Run
from ...transforms.io.writing import WriteParts, add_up
from ..options import JobOptions
from . import output
from .planning import Request
from .processes import run_locally
from .runners import Runner
from .summary import summarize

M = TypeVar("M", bound=Models)
Build = Callable[[beam.Pipeline, M, ReadBatches, WriteParts], beam.PCollection]


def run_job(options: JobOptions, read_models: Callable[[], M], build: Build[M]) -> None:
    """The models are read only once the runner's options have reached the file systems."""
    started, runner = time.monotonic(), Runner.of(options)
    request = Request.check(options, read_models())
    folder, key = request.folder, request.key
    with output.reserve(folder, request.schemas, key, overwrite=options.overwrite, reads=request.reads) as finished:
        if finished:
            print(f"{options.output} already holds this run. Nothing was done.")
            return
        work, workers, completion = request.plan(runner)
        output.clear(folder)
        pipeline = partial(_pipeline, build, request.models, WriteParts(folder, request.schemas))
        if runner.is_local:
            completion.finish(run_locally(runner, pipeline, work, workers, completion.documents, options.verbose))
        else:
            # The pipeline writes the manifest, since a template's launcher is gone long before the job ends.
            runner.run(lambda p: pipeline(p, work) | beam.CombineGlobally(add_up) | beam.Map(completion.finish))
    if runner.waits:
        print(summarize(Run.open(folder).manifest, options.output, time.monotonic() - started))
    else:
        print(runner.unwatched(options.output))


def _pipeline(build: Build[M], models: M, write: WriteParts, pipeline: beam.Pipeline, work: Sequence[Work]) -> Any:
    """Work items in, a Receipt for each part that was written out."""
    return build(pipeline, models, ReadBatches(work), write)
