"""Use several cores, by handing tasks to worker processes.

Beam's own multi-process mode listens on every interface without authentication, and hangs when a worker dies.
"""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, cast

from ...models.errors import JobError, SitusError
from .runners import WORKER_DIED, Runner
from .worker import join_pool, serve

Send = Callable[[Any], object]
Task = Callable[[Send], object]
"""It is given the function by which it reports to the launcher."""


class Workers:
    """The processes of one job. None outlives the `with` block."""

    def __init__(self, runner: Runner, verbose: bool) -> None:
        self._runner, self._verbose = runner, verbose
        self._running: dict[Connection, BaseProcess] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def start_one(self, importing: str | None = None) -> None:
        """It imports that module while it waits for its first task."""
        context = _context()
        ours, theirs = context.Pipe()
        arguments = (theirs, self._runner.arguments, self._verbose, importing)
        process = context.Process(target=serve, args=arguments, daemon=True)
        process.start()
        self._running[ours] = process
        theirs.close()

    def run(self, first: Sequence[Task], later: Sequence[Task], count: int, receive: Send) -> None:
        """Each of `first` goes to a process of its own, and each of `later` to whichever of the `count` is free."""
        count = min(count, len(first) + len(later))
        if count <= 1 and not self._running:
            for task in (*first, *later):
                task(receive)
            return
        while len(self._running) < count:
            self.start_one()
        shared = iter(later)
        tasks = {pipe: chain(first[number : number + 1], shared) for number, pipe in enumerate(self._running)}
        try:
            while tasks:
                for pipe in cast(list[Connection], wait(list(tasks))):
                    message = pipe.recv()
                    if isinstance(message, SitusError):
                        raise message
                    if message is not None:
                        receive(message)
                    elif task := next(tasks[pipe], None):
                        pipe.send(task)
                    else:
                        del tasks[pipe]
                        self._running[pipe].kill()
        except (EOFError, ConnectionError):
            raise JobError(WORKER_DIED) from None
        finally:
            self._stop()

    def _stop(self) -> None:
        while self._running:
            pipe, process = self._running.popitem()
            process.kill()
            process.join()
            pipe.close()


@contextmanager
def process_pool(runner: Runner, workers: int, verbose: bool) -> Iterator[Executor]:
    """For a pipeline that shuffles, which cannot be run in shares."""
    with ProcessPoolExecutor(workers, _context(), join_pool, (runner.arguments, verbose)) as pool:
        pool.submit(int).result()  # The processes start now, before Beam has threads.
        yield pool


def _context() -> Any:
    # A fork starts with the libraries imported and the model decoded, but is safe only on Linux, with no other thread,
    # and before torch may have opened a GPU.
    forks = sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules
    return multiprocessing.get_context("fork" if forks else "spawn")
