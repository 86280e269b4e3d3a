"""Use several cores for a pipeline that shuffles.

Beam's local runner is one process. So the shuffles stay in it, and each heavy step hands its elements to a pool.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import TaggedOutput
from apache_beam.transforms.window import GlobalWindows

# Beam copies a function before it runs it, so the way out of a pipeline has to be a global.
_pools: list[tuple[Executor, int]] = []


@contextmanager
def spreading(pool: Executor, workers: int) -> Iterator[None]:
    """For a pipeline that is built and run within it, in this process."""
    _pools.append((pool, workers))
    try:
        yield
    finally:
        _pools.pop()


class Spread(beam.PTransform):
    """`beam.FlatMap`, on the pool where there is one. With `tags` it has those outputs, and the main one is `main`."""

    def __init__(self, function: Callable[..., Iterable[Any]], *arguments: Any, tags: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.function, self.arguments, self.tags = function, arguments, tags

    def default_label(self) -> str:
        return self.function.__name__.strip("_").replace("_", " ").capitalize()

    def expand(self, input_or_inputs: Any) -> Any:
        if _pools:
            step = beam.ParDo(_OnThePool(self.function), *self.arguments)
        else:
            step = beam.FlatMap(self.function, *self.arguments)
        return input_or_inputs | (step.with_outputs(*self.tags, main="main") if self.tags else step)


class _OnThePool(beam.DoFn):
    """It keeps enough elements under way to occupy the pool, and gives their results in order."""

    def __init__(self, function: Callable[..., Iterable[Any]]) -> None:
        super().__init__()
        self.function = function

    def start_bundle(self) -> None:
        self._under_way: deque[Future[list[Any]]] = deque()

    def process(self, element: Any, *arguments: Any) -> Iterable[Any]:
        pool, workers = _pools[-1]
        self._under_way.append(pool.submit(_listed, self.function, element, *arguments))
        return self._under_way.popleft().result() if len(self._under_way) > 2 * workers else ()

    def finish_bundle(self) -> Iterator[Any]:
        while self._under_way:
            for result in self._under_way.popleft().result():
                if isinstance(result, TaggedOutput):
                    yield TaggedOutput(result.tag, GlobalWindows.windowed_value(result.value))
                else:
                    yield GlobalWindows.windowed_value(result)


def _listed(function: Callable[..., Iterable[Any]], *arguments: Any) -> list[Any]:
    return list(function(*arguments))
