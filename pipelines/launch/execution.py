"""Carry out a job's plan, in local processes or on a cluster."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

import pyarrow as pa
from tqdm import tqdm

from ...transforms.extract.batches import Batch
from ...transforms.extract.job_models import Models
from ...transforms.io.carrying import Carried
from ...transforms.io.completion import Completion
from ...transforms.io.reading import Work
from ...transforms.io.writing import Receipt, add_up, write_batch
from ...transforms.jobs import Job
from .planning import Plan
from .processes import Send, Workers
from .runners import Runner, failing_in_one_line


def pipeline_module(job: Job) -> str:
    """The module whose `build` is the job's pipeline. Importing it imports Beam."""
    return f"situs.pipelines.{job.name}"


@dataclass(frozen=True, kw_only=True)
class Execution:
    runner: Runner
    models: Models
    folder: str
    schemas: Mapping[str, pa.Schema]

    def submit(self, plan: Plan, completion: Completion) -> None:
        """The pipeline writes the manifest, since a template's launcher is gone long before the job ends."""
        import apache_beam as beam

        work = [*plan.work, *plan.carried]
        self.runner.run(lambda p: self._receipts(p, work) | beam.CombineGlobally(add_up) | beam.Map(completion.finish))

    def run_locally(self, plan: Plan, workers: Workers, documents: int) -> Receipt:
        """Some processes each run the pipeline on a share of the work. Any that is free carries earlier rows over."""
        shares = [partial(self._run_share, share) for share in plan.shares()]
        copies = [partial(self._carry, carried) for carried in plan.carried]
        if len(shares) > 1:
            import_module(pipeline_module(self.models.job))  # Once, for all the processes that are forked.
        receipts: list[Receipt] = []
        tqdm.monitor_interval = 0  # Its thread would rule out forking.
        with tqdm(total=documents, unit=" documents", disable=None, leave=False) as progress:

            def receive(receipt: Receipt) -> None:
                receipts.append(receipt)
                progress.update(receipt.counts["documents.read"])

            workers.run(shares, copies, plan.processes, receive)
        return add_up(receipts)

    def _receipts(self, pipeline: Any, work: Sequence[Work]) -> Any:
        """Work items in, a Receipt for each part that was written out."""
        from ...transforms.io.connectors import ReadBatches, WriteParts

        build = import_module(pipeline_module(self.models.job)).build
        return build(pipeline, self.models, ReadBatches(work), WriteParts(self.folder, self.schemas))

    def _run_share(self, share: Sequence[Work], send: Send) -> None:
        import apache_beam as beam

        _ThisProcess.share, _ThisProcess.send = share, send
        self.runner.run(lambda p: self._receipts(p, [_ThisProcess()]) | "Report" >> beam.Map(_report))

    def _carry(self, carried: Carried, send: Send) -> None:
        with failing_in_one_line():
            for batch in carried.batches():
                send(write_batch(batch, self.folder, self.schemas))


class _ThisProcess:
    """The one work item of a local pipeline, which stands for the process's whole share.

    Beam pickles and compresses whatever is in a pipeline, so the share and the way to the launcher stay outside.
    """

    share: ClassVar[Sequence[Work]]
    send: ClassVar[Send]

    def batches(self) -> Iterator[Batch]:
        for work in self.share:
            yield from work.batches()


def _report(receipt: Receipt) -> None:
    _ThisProcess.send(receipt)
