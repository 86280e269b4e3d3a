"""The work on one procedure, or on questions, that labellers share. Reading and retraining go on in the background."""

import time
from collections.abc import Collection, Hashable, Sequence
from threading import Event, RLock, Thread

import numpy as np

from ...models.errors import SitusError
from ...models.labels.records import Label
from ..server import report_failure
from .anchor import Anchor, PlaceKey
from .learning import Task
from .offers import Offer, Way
from .picker import Picker
from .pool import Corpus, divide
from .samplers import PaperSampler
from .store import Store

_DECISIONS_A_POOL = 250
"""Of those made one by one. The next pool is then read, so that a large run is sampled throughout."""
_STUDIED_DOCUMENTS = 1000
"""So many documents with labels go into every pool, for the model to learn from."""
_PREVIEW = 50
"""Labelling starts on one part in so many of the first pool, while the whole is read."""
_LEASE_SECONDS = 600


class WorkQueue:
    """Hold `lock` while using it, except for `work`."""

    def __init__(
        self, task: Task, corpus: Corpus, store: Store, sampler: str = "situs", seed: int | None = None
    ) -> None:
        self.task, self.store, self.lock = task, store, RLock()
        self._corpus, self._sampler, self._random = corpus, sampler, np.random.default_rng(seed)
        self.sizes = corpus.sizes(task.procedure)
        self.pools = divide(self.sizes, task.budget)
        self.turn = int(self._random.integers(len(self.pools)))
        self.picker: Picker | None = None
        self.reading = True
        self.is_preview = False
        self.failure: str | None = None
        self._leases: dict[Hashable, tuple[float, Collection[PlaceKey]]] = {}
        self._singles = 0
        self._wake = Event()

    def start(self) -> None:
        Thread(target=self._keep_working, daemon=True).start()

    def work(self) -> None:
        """Read the next pool if that is due, or else learn from the labels so far."""
        if self.reading:
            self._read_pool()
        elif picker := self.picker:
            with self.lock:
                training_labels, singly = picker.pool_labels.training_labels(), list(picker.pool_labels.labellers)
            picker.predictions = picker.learner.fit(training_labels)
            if isinstance(picker.sampler, PaperSampler):
                picker.misclassified = picker.learner.misclassified({item: training_labels[item] for item in singly})

    def move_on(self) -> None:
        if len(self.pools) > 1:
            self.reading = True
            self._wake.set()

    def count_single(self) -> None:
        self._singles += 1
        if self._singles % _DECISIONS_A_POOL == 0:
            self.move_on()

    def synced(self) -> Picker | None:
        """The picker, with all that the store now holds."""
        if self.picker and self.picker.pool_labels.sync():
            self._wake.set()
        return self.picker

    def draw(self, holder: Hashable, who: str, way: Way, skipped: Collection[PlaceKey]) -> Offer | None:
        # A preview has only a part of each cluster.
        if not (picker := self.synced()) or (way == "batch" and self.is_preview):
            return None
        held = self.held_by_others(holder)
        return picker.batch([*skipped, *held]) if way == "batch" else picker.single(who, skipped, held)

    def lease(self, holder: Hashable, offer: Offer | None) -> None:
        """Keep what is on one screen off the others, for a while."""
        self._leases[holder] = time.monotonic() + _LEASE_SECONDS, offer.keys if offer else ()

    def held_by_others(self, holder: Hashable) -> list[PlaceKey]:
        self._leases = {each: lease for each, lease in self._leases.items() if lease[0] > time.monotonic()}
        return [key for each, (_, keys) in self._leases.items() if each != holder for key in keys]

    def ask_at(self, id_: str, offset: int, reason: str) -> Offer:
        """About a place in any of the task's documents, whether or not the pool has it."""
        picker = self.synced()
        if not picker or id_ not in picker.pool.numbers:
            picker = self._read([id_] if id_ in self.sizes else [])
        if not picker or not picker.pool.items:
            raise SitusError("That document is not in this run, or has nothing to label.")
        return picker.ask_at(picker.pool.numbers[id_], offset, reason)

    def labels_in(self, anchor: Anchor, starts: Sequence[int]) -> dict[int, Label]:
        """Those that stand at these offsets."""
        picker = self.synced()
        if picker and anchor.id in picker.pool.numbers:
            labels = picker.pool_labels.at
        else:
            standing = self.store.standing([anchor.key])
            labels = {each.key: each.label for each in standing if self.task.allows(each.label, each.end - each.start)}
        return {start: labels[anchor.key, start] for start in starts if (anchor.key, start) in labels}

    def _read(self, ids: Sequence[str]) -> Picker | None:
        learner = self.task.study(self._corpus.read(list(dict.fromkeys(ids))))
        return Picker(learner, self.task, self.store, self._sampler, self._random) if learner else None

    def _read_pool(self) -> None:
        turn = (self.turn + 1) % len(self.pools)
        ids = self.pools[turn]
        studied = [id_ for id_ in self.store.studied(self.task.name, _STUDIED_DOCUMENTS) if id_ in self.sizes]
        if not self.picker and sum(map(self.sizes.__getitem__, ids)) > self.task.budget / 10:
            preview = self._read([*ids[::_PREVIEW], *studied[: _STUDIED_DOCUMENTS // _PREVIEW]])
            with self.lock:
                self.picker, self.is_preview = preview, True
        picker = self._read([*ids, *studied])
        with self.lock:
            self.picker, self.turn, self.reading, self.is_preview = picker, turn, False, False

    def _keep_working(self) -> None:
        while True:
            self._wake.clear()
            started, was_reading = time.monotonic(), self.reading
            try:
                self.work()
                self.failure = None
            except Exception as error:
                self.failure, self.reading = f"The model could not be updated: {report_failure(error)}", False
            # Retraining takes at most half of the time, so that the page stays quick on one core.
            time.sleep(0 if was_reading else time.monotonic() - started)
            self._wake.wait()
