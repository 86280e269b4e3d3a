"""The store's labels on one pool, kept in step with whatever any labeller writes."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ...models.labels.records import Label
from .anchor import PlaceKey
from .learning import Task, TrainingLabels
from .pool import Pool
from .store import Recorded, Store


class PoolLabels:
    def __init__(self, store: Store, task: Task, pool: Pool) -> None:
        self._store, self._pool, self._allows = store, pool, lru_cache(1024)(task.allows)
        self._documents = {anchor.key for anchor in pool.anchors}
        self._clear()
        self.sync()

    def sync(self) -> bool:
        """Whether the store had news."""
        last, undone = self._store.news(self.last)
        if last == self.last:
            return False
        if undone:
            self._clear()
        for recorded in self._store.standing(self._documents, self.last):
            self._add(recorded)
        self.last = last
        return True

    def training_labels(self) -> TrainingLabels:
        """The labels given one at a time come last, so that they are the last to be left out."""
        return dict(self._in_batches.values()) | self._singly

    def label(self, item: int) -> Label | None:
        return self.at.get(self._pool.place(item).key)

    def _clear(self) -> None:
        self.last = 0
        """The number of the last decision that it knows of."""
        self._singly: dict[int, Label] = {}
        self._in_batches: dict[int, tuple[int, Label]] = {}
        """By wording: one item stands for all its copies."""
        self.at: dict[PlaceKey, Label] = {}
        """By document key and offset. It also has the marked words, which may be no item."""
        self.of_wording: dict[int, Label] = {}
        """The label last given to any copy."""
        self.free = np.ones(len(self._pool.items), bool)
        self.labellers: defaultdict[int, set[str]] = defaultdict(set)
        """Who has labelled each item on its own, outside a batch."""

    def _add(self, recorded: Recorded) -> None:
        # A step may have been taken out of the procedure's file since.
        if not self._allows(recorded.label, recorded.end - recorded.start):
            return
        self.at[recorded.document, recorded.start] = recorded.label
        item = self._pool.places.get((recorded.document, recorded.start))
        if item is None or self._pool.items[item].end != recorded.end:
            return
        self.free[item] = False
        self.of_wording[self._pool.wording.item(item)] = recorded.label
        if recorded.mode == "batch":
            self._in_batches[self._pool.wording.item(item)] = item, recorded.label
        else:
            self._singly.pop(item, None)
            self._singly[item] = recorded.label
            self.labellers[item].add(recorded.who)
