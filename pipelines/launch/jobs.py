"""Run a job that turns each document into rows: check, divide the work, run the pipeline, write the manifest."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import apache_beam as beam

from ...transforms.extract.job_models import Models
from ...transforms.io.reading import ReadBatches, Work
from ...transforms.io.runs import Run
from ...transforms.io.writing import WriteParts, add_up
from ..options import JobOptions
from . import output
from .planning import Plan, Request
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
        plan = request.plan(runner)
        output.clear(folder)
        _execute(plan, _Pipeline(build, request.models, WriteParts(folder, request.schemas)), runner, options.verbose)
    if runner.waits:
        print(summarize(Run.open(folder).manifest, options.output, time.monotonic() - started))
    else:
        print(runner.unwatched(options.output))


@dataclass(frozen=True)
class _Pipeline:
    """Work items in, a Receipt for each part that was written out."""

    build: Build[Any]
    models: Models
    write: WriteParts

    def __call__(self, pipeline: beam.Pipeline, work: Sequence[Work]) -> Any:
        return self.build(pipeline, self.models, ReadBatches(work), self.write)


def _execute(plan: Plan, build: _Pipeline, runner: Runner, verbose: bool) -> None:
    completion = plan.completion
    if runner.is_local:
        documents = completion.in_input + completion.appended_to
        completion.finish(run_locally(runner, build, plan.work, plan.workers, documents=documents, verbose=verbose))
    else:
        # The pipeline writes the manifest, since a template's launcher is gone long before the job ends.
        last_step = "Manifest" >> beam.Map(completion.finish)
        runner.run(lambda pipeline: build(pipeline, plan.work) | beam.CombineGlobally(add_up) | last_step)
