"""The labelling of one pool: what to offer each labeller next."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...models.labels.records import Label
from .batches import Batch, Batches
from .learning import Learner, Task
from .pool_labels import PoolLabels
from .samplers import SAMPLERS, State
from .store import Store

_SECOND_OPINIONS = 0.1
"""The share of draws that go to what a colleague has labelled, without which no agreement could be measured."""


@dataclass(frozen=True)
class Single:
    item: int
    reason: str
    label: Label
    confidence: float


Question = Single | Batch


class Picker:
    """Not safe for threads: the queue takes turns."""

    def __init__(self, learner: Learner, task: Task, store: Store, sampler: str, random: np.random.Generator) -> None:
        self.learner, self.pool, self._random = learner, learner.pool, random
        self.pool_labels = PoolLabels(store, task, self.pool)
        self.batches = Batches(self.pool, self.pool_labels)
        self.sampler = SAMPLERS[sampler](learner, random)
        self._before_labels = learner.fit({})
        self.predictions = (
            learner.fit(training_labels)
            if (training_labels := self.pool_labels.training_labels())
            else self._before_labels
        )
        self.misclassified: Sequence[Sequence[int]] = ()
        self._skipped: defaultdict[str, set[int]] = defaultdict(set)
        self.sampler.prepare(self.pool_labels.labellers)

    def single(self, who: str, elsewhere: Sequence[Question]) -> Single | None:
        """`elsewhere` is what the other labellers have on their screens."""
        passed, labellers = self._passed(who, elsewhere), self.pool_labels.labellers
        if self._random.random() < _SECOND_OPINIONS:
            theirs = [item for item, names in labellers.items() if who not in names]
            if theirs := [item for item in theirs if self.pool.wording[item] not in passed]:
                return self.ask(int(self._random.choice(theirs)), "SECOND_OPINION")
        free = self.pool_labels.free & ~np.isin(self.pool.wording, list(passed))
        pending = [question.item for question in elsewhere if isinstance(question, Single)]
        draw = self.sampler.draw(State(self.predictions, free, labellers, self.misclassified, pending))
        return draw and self.ask(*draw)

    def batch(self, who: str, elsewhere: Sequence[Question]) -> Batch | None:
        return self.batches.best(self.predictions, self._passed(who, elsewhere))

    def ask(self, item: int, reason: str) -> Single:
        # A model that has learned the colleague's label would give it away.
        predictions = self._before_labels if reason == "SECOND_OPINION" else self.predictions
        wording = int(self.pool.wording[item])
        return Single(item, reason, predictions.suggest(wording), float(predictions.confidence[wording]))

    def skip(self, who: str, question: Question) -> None:
        self._skipped[who].update(self._wordings(question))

    def progress(self) -> tuple[int, int]:
        """The items with a label, and those together with the unlabelled ones that the model takes for something."""
        labelled = len(self.pool_labels.at)
        return labelled, labelled + int(self.predictions.matters[self.pool.wording[self.pool_labels.free]].sum())

    def _passed(self, who: str, elsewhere: Sequence[Question]) -> set[int]:
        return self._skipped[who].union(*map(self._wordings, elsewhere))

    def _wordings(self, question: Question) -> Sequence[int]:
        return question.wordings if isinstance(question, Batch) else [int(self.pool.wording[question.item])]
