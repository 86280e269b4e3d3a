"""Use several cores by running the same pipeline in several processes, each on its share of the work items.

Beam's own multi-process mode listens on every interface without authentication, and hangs when a worker dies.
"""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, cast

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from tqdm import tqdm

from ...models.errors import JobError, SitusError
from ...transforms.io.reading import Work
from ...transforms.io.writing import Receipt, add_up
from .runners import WORKER_DIED, Runner
from .worker import join_pool, serve

Build = Callable[[beam.Pipeline, Sequence[Work]], beam.PCollection]

# Beam copies a function before it runs it, so the way out of a pipeline has to be a global.
_listener: list[Callable[[Receipt], object]] = []


def run_locally(
    runner: Runner, build: Build, work: Sequence[Work], workers: int, documents: int, verbose: bool
) -> Receipt:
    receipts: list[Receipt] = []
    shares = [work[first::workers] for first in range(min(workers, len(work)))]
    tqdm.monitor_interval = 0  # Its thread would rule out forking.
    with tqdm(total=documents, unit=" documents", disable=None, leave=False) as progress:

        def receive(receipt: Receipt) -> None:
            receipts.append(receipt)
            progress.update(receipt.counts["documents.read"])

        if len(shares) > 1:
            _run_in_processes(runner, build, shares, verbose, receive)
        elif shares:
            _run_share(runner, build, work, receive)
    return add_up(receipts)


@contextmanager
def process_pool(runner: Runner, workers: int, verbose: bool) -> Iterator[Executor]:
    """For a pipeline that shuffles, which cannot be run in shares."""
    with ProcessPoolExecutor(workers, _context(), join_pool, (runner.arguments, verbose)) as pool:
        pool.submit(int).result()  # The processes start now, before Beam has threads.
        yield pool


def _context() -> Any:
    # A fork starts with Beam imported and the model decoded, but is safe only on Linux, with no other thread, and
    # before torch may have opened a GPU.
    forks = sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules
    return multiprocessing.get_context("fork" if forks else "spawn")


def _run_share(runner: Runner, build: Build, share: Sequence[Work], send: Callable[[Receipt], object]) -> None:
    _listener[:] = [send]
    FileSystems.set_options(runner.options())
    runner.run(lambda pipeline: build(pipeline, share) | "Report" >> beam.Map(_report))


def _report(receipt: Receipt) -> None:
    _listener[0](receipt)


def _run_in_processes(
    runner: Runner, build: Build, shares: list[Sequence[Work]], verbose: bool, receive: Callable[[Receipt], None]
) -> None:
    context, running = _context(), {}
    try:
        for _ in shares:
            ours, theirs = context.Pipe()
            running[ours] = context.Process(target=serve, args=(theirs, verbose), daemon=True)
            running[ours].start()
            theirs.close()
        # Sent only now: a process reads its share once its imports are done, and `start` would wait for that.
        for pipe, share in zip(running, shares):
            pipe.send(partial(_run_share, runner, build, share))
        while running:
            for pipe in cast(list[Connection], wait(list(running))):
                message = pipe.recv()
                if isinstance(message, SitusError):
                    raise message
                if message is None:
                    running.pop(pipe).join()
                else:
                    receive(message)
    except (EOFError, ConnectionError):
        raise JobError(WORKER_DIED) from None
    finally:
        for process in running.values():
            process.kill()
            process.join()
