"""Use several cores for a pipeline that shuffles.

Beam's local runner is one process. So the shuffles stay in it, and each heavy step hands its elements to a pool.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any

import apache_beam as beam

# Beam copies a function before it runs it, so the way out of a pipeline has to be a global.
_pools: list[Executor] = []


@contextmanager
def spreading(pool: Executor) -> Iterator[None]:
    """For a pipeline that is built and run within it, in this process."""
    _pools.append(pool)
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
            elements = input_or_inputs | beam.combiners.ToList()
            step = beam.FlatMap(_on_the_pool, self.function, *self.arguments)
        else:
            elements, step = input_or_inputs, beam.FlatMap(self.function, *self.arguments)
        return elements | (step.with_outputs(*self.tags, main="main") if self.tags else step)


def _on_the_pool(elements: list[Any], function: Callable[..., Iterable[Any]], *arguments: Any) -> Iterator[Any]:
    return chain.from_iterable(_pools[-1].map(partial(_listed, function, arguments), elements))


def _listed(function: Callable[..., Iterable[Any]], arguments: tuple[Any, ...], element: Any) -> list[Any]:
    return list(function(element, *arguments))
