"""One labeller's work in one browser tab: what is open there, what was skipped, and what Undo takes back."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...models.errors import SitusError
from ...models.labels.records import EventLabel, Label, Span
from ..server import Conflict
from .anchor import Place, PlaceKey
from .batches import RECENT
from .offers import LABELLER, LINE, UNDONE, Offer, Way
from .store import Entry, Mode
from .work_queue import WorkQueue

_ACTIONS_KEPT = 100
"""Undo goes further back by the store alone, which knows of no skips."""


@dataclass(frozen=True, kw_only=True)
class Action:
    """An answer, or a skip."""

    offer: Offer
    is_skip: bool = False
    decision: int | None = None
    """None if it saved nothing."""
    saved: int = 0
    line_labels: Mapping[int, Label] = field(default_factory=dict)
    """What it gave to a line that was opened on its own."""
    corrected: bool = False


class Session:
    """An offer stays open until it is answered or skipped, so nothing is lost by a look at another mode or item.

    Hold the queue's lock.
    """

    def __init__(self, queue: WorkQueue, who: str) -> None:
        self.queue, self.who = queue, who
        self.skipped: dict[Way, list[list[PlaceKey]]] = {"active": [], "batch": []}
        """The keys of each offer that was skipped."""
        self._open: list[Offer] = []
        """The last one of a mode is the one that it shows."""
        self._history = deque[Action](maxlen=_ACTIONS_KEPT)

    def current(self, way: Way) -> Offer | None:
        for offer in [each for each in reversed(self._open) if each.way == way]:
            if offer.is_review or any(self._unlabelled(offer)):
                return self._show(offer)
            self._open.remove(offer)
        skipped = [key for keys in self.skipped[way] for key in keys]
        return self._show(self.queue.draw(self, self.who, way, skipped))

    def open_at(self, id_: str, offset: int, reason: str) -> Offer | None:
        return self._show(self.queue.ask_at(id_, offset, reason))

    def offer(self, id_: str) -> Offer:
        for offer in self._open:
            if offer.id == id_:
                return offer
        raise Conflict("That item was no longer open, so nothing was saved.")

    def answer(self, offer: Offer, labels: Sequence[Label | None]) -> int:
        """Save a label for each line, or None for one that was unticked. Gives the number of labels saved."""
        if len(labels) != len(offer.lines) or not any(labels):
            raise SitusError("Leave at least one line ticked, or skip the batch.")
        if offer.way == "batch":
            action = self._accept(offer, labels)
        else:
            (line,) = offer.lines
            entries = self._entries(line.places, labels[0], offer.suggested(line))
            action = self._record(offer, "marked" if offer.reason == LABELLER else "active", offer.reason, entries)
            self.queue.count_single()
        self._open.remove(offer)
        return self._done(action)

    def answer_line(self, offer: Offer, number: int, label: Label) -> int:
        """Label all the copies of one line of a batch, again if need be. The batch stays open."""
        suggested = offer.suggested(offer.line(number))
        own = {each.decision for each in self._history if each.offer is offer}
        places = self._unlabelled(offer, except_by=own)[number]
        action = self._record(offer, "batch", LINE, self._entries(places, label, suggested))
        return self._done(replace(action, line_labels={number: label} if action.saved else {}))

    def mark(self, offer: Offer, word: Span, label: Label) -> int:
        """Label any other word of the note on the screen. The offer stays open."""
        line = offer.lines[0]
        is_word = any(word in zip(each.starts, each.ends) for each in line.document.sentences)
        if offer.way == "batch" or not isinstance(label, EventLabel) or not is_word:
            raise SitusError("Only a word of the note on the screen can be marked.")
        entries = self._entries([Place(line.places[0].anchor, *word)], label, None)
        return self._done(self._record(offer, "marked", LABELLER, entries))

    def skip(self, offer: Offer) -> None:
        self._open.remove(offer)
        self.skipped[offer.way].append(offer.keys)
        self._done(Action(offer=offer, is_skip=True))

    def undo(self) -> tuple[Offer | None, bool]:
        """Take back the last action. Gives its offer again, and whether it was a skip."""
        store, task = self.queue.store, self.queue.task
        while self._history:
            action = self._history[-1]
            # Another tab under the same name may have undone it.
            stood = action.decision is None or store.undo(self.who, task.name, action.decision)
            self._history.pop()
            if action.is_skip and action.offer.keys in self.skipped[action.offer.way]:
                self.skipped[action.offer.way].remove(action.offer.keys)
            if stood:
                return self._show(action.offer), action.is_skip
        if not (undone := store.undo(self.who, task.name)):
            raise SitusError("You have nothing to undo.")
        picker = self.queue.synced()
        if undone.mode == "batch" and picker and (batch := picker.batch_around(undone.key)):
            return self._show(batch), False
        try:
            offer = self.queue.ask_at(store.anchor(undone.document).id, undone.start, UNDONE)
        except SitusError:  # The document was labelled in another run.
            return None, False
        if offer.keys == [undone.key]:
            offer = replace(offer, lines=[replace(offer.lines[0], earlier=undone.label)])
        return self._show(offer), False

    def line_labels(self, offer: Offer) -> dict[int, Label]:
        """Of the lines of a batch that were saved on their own."""
        return {n: label for each in self._history if each.offer is offer for n, label in each.line_labels.items()}

    @property
    def corrected_batches(self) -> int:
        """How many of the recent ones were not accepted as they came."""
        accepted = [each for each in self._history if each.offer.way == "batch" and each.saved and not each.line_labels]
        return sum(each.corrected for each in accepted[-RECENT:])

    def _accept(self, offer: Offer, labels: Sequence[Label | None]) -> Action:
        entries, unticked, given = [], [], self.line_labels(offer)
        for number, (line, places, label) in enumerate(zip(offer.lines, self._unlabelled(offer), labels)):
            if label:
                entries += self._entries(places, label, offer.suggested(line))
                given.setdefault(number, label)
            else:
                unticked += places
        action = self._record(offer, "batch", offer.reason, entries, len(unticked))
        if picker := self.queue.picker:
            picker.batches.split_off(picker.pool.wordings_at(place.key for place in unticked))
        return replace(action, corrected=given != dict(enumerate(map(offer.shown, offer.lines))))

    def _unlabelled(self, offer: Offer, except_by: Collection[int | None] = ()) -> list[list[Place]]:
        """For each line, the places that have got no label since it was offered: a batch never overrules one."""
        documents = {place.anchor.key for line in offer.lines for place in line.places}
        since, task = self.queue.store.standing(documents, offer.as_of), self.queue.task.name
        taken = {each.key for each in since if each.decision not in except_by and each.procedure == task}
        return [[place for place in line.places if place.key not in taken] for line in offer.lines]

    def _entries(self, places: Sequence[Place], label: Label | None, suggested: Label | None) -> list[Entry]:
        """For places of one wording."""
        if not label or not all(self.queue.task.allows(label, each.end - each.start) for each in places[:1]):
            raise SitusError("That label does not fit this item, so nothing was saved.")
        return [Entry(*place, label, suggested) for place in places]

    def _record(self, offer: Offer, mode: Mode, reason: str, entries: list[Entry], unticked: int = 0) -> Action:
        if not entries:
            return Action(offer=offer)
        task, store = self.queue.task, self.queue.store
        decision = store.record(self.who, mode, task.name, entries, reason=reason, unticked=unticked)
        return Action(offer=offer, decision=decision, saved=len(entries))

    def _done(self, action: Action) -> int:
        self._history.append(action)
        return action.saved

    def _show(self, offer: Offer | None) -> Offer | None:
        if offer:
            self._open = [*(each for each in self._open if each is not offer), offer]
        self.queue.lease(self, offer)
        return offer
