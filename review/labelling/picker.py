"""The labelling of one pool: what to offer each labeller next."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ...models.event_types import NOT_EVENT
from ...models.labels.records import EventLabel, Label
from .anchor import Place, PlaceKey
from .batches import Batches
from .learning import Learner, Predictions, Task
from .offers import CLUSTER, MISCLASSIFIED, SECOND_OPINION, Line, Offer
from .pool_labels import PoolLabels
from .samplers import SAMPLERS, State
from .store import Store

_SECOND_OPINIONS = 0.1
"""The share of draws that go to what a colleague has labelled, without which no agreement could be measured."""


class Picker:
    """Not safe for threads: the queue takes turns."""

    def __init__(self, learner: Learner, task: Task, store: Store, sampler: str, random: np.random.Generator) -> None:
        self.learner, self.pool, self._random = learner, learner.pool, random
        self.pool_labels = PoolLabels(store, task, self.pool)
        self.batches = Batches(self.pool, self.pool_labels)
        self.sampler = SAMPLERS[sampler](learner, random)
        self._before_labels = learner.fit({})
        training_labels = self.pool_labels.training_labels()
        self.predictions = learner.fit(training_labels) if training_labels else self._before_labels
        self.misclassified: Sequence[Sequence[int]] = ()
        self.sampler.prepare(self.pool_labels.labellers)

    def single(self, who: str, skipped: Collection[PlaceKey], held: Collection[PlaceKey]) -> Offer | None:
        """`held` is what is on other screens."""
        pool, labellers = self.pool, self.pool_labels.labellers
        passed = pool.wordings_at([*skipped, *held])
        if self._random.random() < _SECOND_OPINIONS:
            theirs = [item for item, names in labellers.items() if who not in names]
            if theirs := [item for item in theirs if pool.wording[item] not in passed]:
                return self.ask(int(self._random.choice(theirs)), SECOND_OPINION)
        free = self.pool_labels.free & ~np.isin(pool.wording, list(passed))
        pending = [pool.places[key] for key in held if key in pool.places]
        wrong = [[item for item in items if pool.wording[item] not in passed] for items in self.misclassified]
        draw = self.sampler.draw(State(self.predictions, free, labellers, wrong, pending))
        return draw and self.ask(*draw)

    def batch(self, passed: Collection[PlaceKey]) -> Offer | None:
        return self._batch(self.batches.best(self.predictions, self.pool.wordings_at(passed)))

    def batch_around(self, key: PlaceKey) -> Offer | None:
        return self._batch(self.batches.around(self.pool.places[key])) if key in self.pool.places else None

    def ask(self, item: int, reason: str) -> Offer:
        pool, wording = self.pool, self.pool.wording.item(item)
        # The colleague's label would be given away by a model that has learned it.
        predictions = self._before_labels if reason == SECOND_OPINION else self.predictions
        line = self._line([item], predictions)
        others = pool.items_of(pool.items[item].document) if isinstance(line.reading, EventLabel) else ()
        return Offer(
            way="active",
            reason=reason,
            lines=[replace(line, earlier=None) if reason == SECOND_OPINION else line],
            confidence=float(predictions.confidence[wording]),
            as_of=self.pool_labels.last,
            is_review=reason in (SECOND_OPINION, MISCLASSIFIED),
            readings={pool.items[other].start: predictions.suggest(pool.wording.item(other)) for other in others},
        )

    def ask_at(self, document: int, offset: int, reason: str) -> Offer:
        """About the item at an offset, or else the next one. In a note, about any word."""
        pool, items = self.pool, self.pool.items_of(document)
        item = next((each for each in items if offset < pool.items[each].end), items[-1])
        offer = replace(self.ask(item, reason), is_review=True)
        if not isinstance(offer.lines[0].reading, EventLabel):
            return offer
        words = (
            (index, Place(pool.anchors[document], start, end))
            for index, sentence in enumerate(pool.documents[document].sentences)
            for start, end in zip(sentence.starts, sentence.ends)
        )
        sentence, word = next((each for each in words if offset < each[1].end), (0, pool.place(item)))
        if word.key in pool.places:
            return offer
        line = Line(
            places=[word],
            document=pool.documents[document],
            sentence=sentence,
            reading=EventLabel(NOT_EVENT),
            earlier=self.pool_labels.at.get(word.key),
        )
        return replace(offer, lines=[line], confidence=1.0)

    def progress(self) -> tuple[int, int]:
        """The items with a label, and those together with the unlabelled ones that the model takes for something."""
        labelled = len(self.pool_labels.at)
        return labelled, labelled + int(self.predictions.matters[self.pool.wording[self.pool_labels.free]].sum())

    def _line(self, items: Sequence[int], predictions: Predictions) -> Line:
        first, wording = self.pool.items[items[0]], self.pool.wording.item(items[0])
        return Line(
            places=[self.pool.place(item) for item in items],
            document=self.pool.documents[first.document],
            sentence=first.sentence,
            reading=predictions.suggest(wording),
            earlier=self.pool_labels.label(items[0]) or self.pool_labels.of_wording.get(wording),
        )

    def _batch(self, wordings: Sequence[int]) -> Offer | None:
        if not wordings:
            return None
        predictions, members = self.predictions, [self.pool.members[wording] for wording in wordings]
        lines = [self._line(items[self.pool_labels.free[items]].tolist(), predictions) for items in members]
        votes = Counter[Label]()
        for line in lines:
            votes[line.reading] += len(line.places)
        ((usual, _),) = votes.most_common(1)
        common = usual if isinstance(usual, EventLabel) else None
        # A line that the model reads otherwise is no evidence for the batch's label.
        confidences = predictions.confidence[wordings] * [common in (None, line.reading) for line in lines]
        return Offer(
            way="batch",
            reason=CLUSTER,
            lines=lines,
            confidence=float(np.average(confidences, weights=[len(line.places) for line in lines])),
            as_of=self.pool_labels.last,
            common=common,
        )
