"""The element that flows through a job: a batch of documents, with what has been worked out about them so far."""

from __future__ import annotations

import gc
import logging
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from ...models.errors import JobError, SitusError
from ...models.text.parsing import Parses

REJECTED = ("id", "source", "row", "reason")


@dataclass(frozen=True)
class Batch:
    """One batch becomes one part of every table."""

    part: str
    documents: pa.Table
    """The accepted documents: DOCUMENT, kept and ORIGIN columns. A batch that is carried over has none."""
    rejects: pa.Table
    counts: Counter[str] = field(default_factory=Counter)
    """Keyed "group.name". They add up to the manifest's."""
    items: Sequence[Any] = ()
    """For each document, what the last step made of it."""
    parses: Parses = field(default_factory=dict)
    earlier_labels: Mapping[tuple[Any, ...], str] | None = None
    """For documents that are processed again: what the previous run said."""
    tables: Mapping[str, Any] = field(default_factory=dict)
    """The rows of each table, or the bytes of a part that is carried over whole."""
    size: int = 0
    """For a batch that is carried over: the bytes of its documents."""

    def rejecting(self, reasons: Sequence[str | None]) -> Batch:
        """Move each document that has a reason to the rejects."""
        if not any(reasons):
            return self
        column = pa.array(reasons, pa.string())
        marked = self.documents.select(REJECTED[:-1]).append_column("reason", column)
        return replace(
            self,
            documents=self.documents.filter(column.is_null()),
            rejects=pa.concat_tables([self.rejects, marked.filter(column.is_valid())]),
            items=[item for item, reason in zip(self.items, reasons) if not reason],
        )

    def apply(self, name: str, step: Callable[[Batch], Batch]) -> Batch:
        """Run a step on all the documents. One that makes it raise is rejected, and the rest are spared."""
        if not len(self.documents):
            return self
        started = time.thread_time()
        with _collector_paused():
            batch = self
            if isinstance(result := _attempt(step, batch), str):
                batch = self.rejecting(self._failures(step, 0, len(self.documents)))
                result = _attempt(step, batch) if len(batch.documents) else batch
        if isinstance(result, str):
            raise JobError(f"The {name} step failed on a batch, and on none of its documents alone ({result}).")
        return replace(result, counts=result.counts + Counter({f"cpu_seconds.{name}": time.thread_time() - started}))

    def _failures(self, step: Callable[[Batch], Batch], start: int, stop: int) -> list[str | None]:
        some = replace(self, documents=self.documents[start:stop], items=self.items[start:stop])
        if not isinstance(result := _attempt(step, some), str):
            return [None] * (stop - start)
        middle = (start + stop) // 2
        return [result] if middle == start else self._failures(step, start, middle) + self._failures(step, middle, stop)


def _attempt(step: Callable[[Batch], Batch], batch: Batch) -> Batch | str:
    """The step's result, or the reason why it has none."""
    try:
        return step(batch)
    except (SitusError, OSError, MemoryError):
        raise
    except Exception as error:
        # The exception's message may quote the text, so only its kind and place are told.
        logging.info("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        return f"internal error ({type(error).__name__})"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A step makes a million small objects and no cycles, and the collector would scan them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
