"""Where labellers work on one procedure, or on questions. Reading documents and retraining go on in the background."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from threading import Event, RLock, Thread
from typing import Literal

import numpy as np

from ...models.errors import SitusError
from ...models.labels.records import EventLabel, Label, Span
from .batches import RECENT, Batch
from .learning import Task
from .picker import Picker, Question, Single
from .pool import Corpus, divide
from .samplers import PaperSampler
from .store import Entry, Store

Way = Literal["active", "batch"]

_DECISIONS_A_POOL = 250
"""Of those made one by one. The next pool is then read, so that a large run is sampled throughout."""
_STUDIED_DOCUMENTS = 1000
"""So many documents with labels go into every pool, for the model to learn from."""
_LEASE_SECONDS = 600


class StaleOffer(SitusError):
    def __init__(self) -> None:
        super().__init__("That item was no longer open, so nothing was saved. Here is another.")


@dataclass(frozen=True)
class Offer:
    """What one labeller has on the screen."""

    picker: Picker
    question: Question
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    made: float = field(default_factory=time.monotonic)


class WorkQueue:
    """Hold `lock` while reading an offer's picker."""

    def __init__(
        self, task: Task, corpus: Corpus, store: Store, sampler: str = "situs", seed: int | None = None
    ) -> None:
        self.task, self.store, self.lock = task, store, RLock()
        self._corpus, self._sampler, self._random = corpus, sampler, np.random.default_rng(seed)
        self._sizes = corpus.sizes(task.procedure)
        self.pools = divide(self._sizes, task.budget)
        self.turn = int(self._random.integers(len(self.pools)))
        self.picker: Picker | None = None
        self.reading = True
        self.failure: str | None = None
        self.corrected: defaultdict[str, deque[bool]] = defaultdict(partial(deque, maxlen=RECENT))
        """For each labeller's recent batches, whether they were not accepted as they came."""
        self._offers: dict[str, Offer] = {}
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

    def next(self, who: str, way: Way) -> Offer | None:
        with self.lock:
            self._offers.pop(who, None)
            if not (picker := self._synced()):
                return None
            recent = time.monotonic() - _LEASE_SECONDS
            others = [each.question for each in self._offers.values() if each.picker is picker and each.made > recent]
            return self._offer(who, picker, picker.batch(who, others) if way == "batch" else picker.single(who, others))

    def decide(self, who: str, offer_id: str, label: Label | None, unticked: Collection[int] = ()) -> None:
        """`unticked` are places among a batch's wordings."""
        with self.lock:
            offer = self._open_offer(who, offer_id)
            picker, question = offer.picker, offer.question
            if isinstance(question, Batch):
                self._accept(who, picker, question, label, set(unticked))
            else:
                entries = self._entries(picker, [question.item], label, question.label)
                mode = "marked" if question.reason == "LABELLER" else "active"
                self.store.record(who, mode, self.task.procedure, entries, reason=question.reason)
                self._singles += 1
                if self._singles % _DECISIONS_A_POOL == 0:
                    self.move_on()
            del self._offers[who]

    def mark(self, who: str, offer_id: str, word: Span, label: Label | None) -> Offer:
        """Label any other word of the note on the screen. The offer stays open."""
        with self.lock:
            offer = self._open_offer(who, offer_id)
            if not (
                isinstance(offer.question, Single) and isinstance(label, EventLabel) and self.task.allows(label, 0)
            ):
                raise SitusError("Only a word of the note on the screen can be marked, with a step of its procedure.")
            pool = offer.picker.pool
            document = pool.items[offer.question.item].document
            if not any(word in zip(each.starts, each.ends) for each in pool.documents[document].sentences):
                raise SitusError("That is not a word of the note.")
            entry = Entry(pool.anchors[document], *word, label)
            self.store.record(who, "marked", self.task.procedure, [entry], reason="LABELLER")
            offer.picker.pool_labels.sync()
            self._wake.set()
            return offer

    def open_line(self, who: str, offer_id: str, line: int) -> Offer | None:
        """Show one wording of a batch in its document, to be labelled on its own."""
        with self.lock:
            offer = self._open_offer(who, offer_id)
            if not isinstance(offer.question, Batch) or line not in range(len(offer.question.items)):
                raise SitusError("That is not a line of the batch on the screen.")
            return self._offer(who, offer.picker, offer.picker.ask(int(offer.question.items[line][0]), "LABELLER"))

    def skip(self, who: str, offer_id: str) -> None:
        with self.lock:
            offer = self._open_offer(who, offer_id)
            offer.picker.skip(who, offer.question)

    def undo(self, who: str, way: Way) -> Offer | None:
        """Take back the last decision, and ask that question again."""
        with self.lock:
            if not (undone := self.store.undo(who, self.task.procedure)):
                raise SitusError("You have nothing to undo.")
            if undone.mode == "batch" and self.corrected[who]:
                self.corrected[who].pop()
            picker = self._synced()
            if not picker or (item := picker.pool.places.get((undone.document, undone.start))) is None:
                return self.next(who, way)
            again = picker.batches.around(item, picker.predictions) if undone.mode == "batch" else None
            return self._offer(who, picker, again or picker.ask(item, "UNDONE"))

    def _accept(self, who: str, picker: Picker, batch: Batch, label: Label | None, unticked: set[int]) -> None:
        if not unticked < set(range(len(batch.wordings))):
            raise SitusError("Leave at least one sentence ticked, or skip the batch.")
        if picker.pool_labels.sync():
            self._wake.set()
        entries = []
        for place, (items, suggested) in enumerate(zip(batch.items, batch.suggestions)):
            # A batch never overrules what a colleague has labelled in the meantime.
            if place not in unticked:
                free, shown = items[picker.pool_labels.free[items]].tolist(), batch.label or suggested
                entries += self._entries(picker, free, label or shown, shown)
        if entries:
            left_out = sum(len(batch.items[place]) for place in unticked)
            self.store.record(who, "batch", self.task.procedure, entries, reason="CLUSTER", unticked=left_out)
            self.corrected[who].append(bool(unticked) or label not in (None, batch.label))
        picker.batches.split_off([batch.wordings[place] for place in unticked])

    def _entries(self, picker: Picker, places: list[int], label: Label | None, suggested: Label) -> list[Entry]:
        """For items of one wording."""
        items, anchors = [picker.pool.items[place] for place in places], picker.pool.anchors
        if label is None or not all(self.task.allows(label, item.end - item.start) for item in items[:1]):
            raise SitusError("That label does not fit this item. Reload the page.")
        return [Entry(anchors[item.document], item.start, item.end, label, suggested) for item in items]

    def _open_offer(self, who: str, offer_id: str) -> Offer:
        if not (offer := self._offers.get(who)) or offer.id != offer_id:
            raise StaleOffer
        return offer

    def _offer(self, who: str, picker: Picker, question: Question | None) -> Offer | None:
        if question:
            self._offers[who] = Offer(picker, question)
        return question and self._offers[who]

    def _synced(self) -> Picker | None:
        if self.picker and self.picker.pool_labels.sync():
            self._wake.set()
        return self.picker

    def _read_pool(self) -> None:
        turn = (self.turn + 1) % len(self.pools)
        studied = [id_ for id_ in self.store.studied(self.task.procedure, _STUDIED_DOCUMENTS) if id_ in self._sizes]
        learner = self.task.study(self._corpus.read(list(dict.fromkeys([*self.pools[turn], *studied]))))
        picker = Picker(learner, self.task, self.store, self._sampler, self._random) if learner else None
        with self.lock:
            self.picker, self.turn, self.reading = picker, turn, False

    def _keep_working(self) -> None:
        while True:
            self._wake.clear()
            started, was_reading = time.monotonic(), self.reading
            try:
                self.work()
                self.failure = None
            except Exception as error:  # Shown on the page. Only our own messages are known to quote no text.
                cause = str(error) if isinstance(error, SitusError) else f"{type(error).__name__}."
                self.failure, self.reading = f"The model could not be updated: {cause}", False
            # Retraining takes at most half of the time, so that the page stays quick on one core.
            time.sleep(0 if was_reading else time.monotonic() - started)
            self._wake.wait()
