"""What the samplers and the page need from a model, whether it reads notes or questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...models.labels.records import Label
from .pool import Indices, Numbers, Pool, Source

TrainingLabels = Mapping[int, Label]
"""Labels by item, oldest first."""


@dataclass(frozen=True)
class Predictions:
    """What a model thinks of a pool. Each array has an entry a wording."""

    suggest: Callable[[int], Label]
    confidence: Numbers
    """The probability that the suggestion is right."""
    margins: Sequence[Numbers]
    """For each classifier, its raw confidence. Infinite where it has nothing to decide."""
    label_value: Numbers
    """How much a label would teach."""
    matters: Numbers
    """1 where the suggestion is an event or holds a mention, else 0."""
    trained_on: frozenset[int] = frozenset()
    """The items whose labels it has learned from."""


class Learner(Protocol):
    pool: Pool
    kin: Indices
    """The same number for wordings that teach much the same."""

    def fit(self, training_labels: TrainingLabels) -> Predictions: ...

    def misclassified(self, training_labels: TrainingLabels) -> Sequence[Sequence[int]]:
        """For each classifier, the items that it gets wrong when it has not learned from them."""
        ...


class Task(Protocol):
    """The labelling of one procedure's notes, or of questions."""

    @property
    def procedure(self) -> str | None: ...

    @property
    def name(self) -> str | None:
        """What the store files its decisions under."""
        ...

    @property
    def budget(self) -> int:
        """The words in one pool."""
        ...

    def study(self, sources: Sequence[Source]) -> Learner | None:
        """None if the documents hold nothing to label."""
        ...

    def allows(self, label: Label, length: int) -> bool:
        """Whether the label can be given to an item of so many characters."""
        ...


def margin(probability: Numbers) -> Numbers:
    """A probability on the scale of an SVM's margins, where ±1 is about 0.88 and 0.12."""
    odds = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(odds / (1 - odds)) / 2


def distinct(pool: Pool, training_labels: TrainingLabels, limit: int) -> dict[int, Label]:
    """One item for each wording and label, so that a thousand copies count once. At most the last `limit`."""
    last = {(pool.wording[item], label): item for item, label in training_labels.items()}
    return {item: label for (_, label), item in list(last.items())[-limit:]}
