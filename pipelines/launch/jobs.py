"""Run a job that turns each document into rows: check, divide the work, run the pipeline, write the manifest."""

import sys
import time
from collections.abc import Callable

from ...transforms.extract.job_models import Models
from ...transforms.io.destination import Destination
from ...transforms.io.runs import Run
from ...transforms.io.tables import LATEST_VERSIONS
from ...transforms.jobs import EXTRACTIONS, Job
from ..options import JobOptions
from .execution import Execution, pipeline_module
from .history import History
from .output import reserve
from .planning import Request, cores
from .processes import Workers
from .runners import Runner
from .summary import summarize


def run_job(options: JobOptions, job: Job, read_models: Callable[[], Models]) -> None:
    """The models are read only once the runner's options have reached the file systems."""
    started, runner = time.monotonic(), Runner.of(options)
    history = History.read(options, job.name, dry_run=runner.is_dry_run)
    models = read_models()
    with Workers(runner, options.verbose) as workers:
        if history.base and (options.workers or cores()) > 1 and "apache_beam" not in sys.modules:
            # One core imports Beam while another compares the input with the earlier run.
            workers.start_one(importing=pipeline_module(job))
        request = Request.check(options, models, history)
        with reserve(options, request.result) as destination:
            if not destination:
                return
            _write(request, runner, workers, destination)
    if runner.waits:
        print(summarize(Run.open(options.output).manifest, options.output, time.monotonic() - started))
    else:
        print(runner.unwatched(options.output))


def _write(request: Request, runner: Runner, workers: Workers, destination: Destination) -> None:
    attempt, versions = request.history.attempt, request.survey.versions.latest
    if attempt and request.options.append and not destination.replaces:
        attempt.write(request.manifest.inputs_fingerprint)
    plan, completion = request.plan(runner, destination)
    destination.clear()
    if versions and request.manifest.job in EXTRACTIONS and not runner.is_dry_run:
        completion = completion.with_table(LATEST_VERSIONS, versions)
    execution = Execution(runner=runner, models=request.models, folder=destination.draft, schemas=request.schemas)
    if runner.is_local:
        completion.finish(execution.run_locally(plan, workers, completion.documents))
    else:
        execution.submit(plan, completion)
