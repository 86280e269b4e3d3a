"""Which cluster to offer as a batch, and whether batches can still be trusted."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...models.labels.records import EventLabel, Label
from .learning import Predictions
from .pool import Indices, Pool
from .pool_labels import PoolLabels

_MOST_WORDINGS = 30
"""A batch labels only what it shows. The rest of a larger cluster comes in another."""
RECENT = 10
_MOST_CORRECTED = 3
_LEAST_SURE = 0.6


@dataclass(frozen=True)
class Batch:
    """`items` has the unlabelled items of each wording, the commonest wording first.

    The words of a cluster of events take one `label`. Sentences have none in common: each takes its own suggestion.
    """

    wordings: Sequence[int]
    items: Sequence[Indices]
    suggestions: Sequence[Label]
    label: Label | None
    confidence: float

    @property
    def size(self) -> int:
        return sum(map(len, self.items))


class Batches:
    def __init__(self, pool: Pool, pool_labels: PoolLabels) -> None:
        self._pool, self._pool_labels = pool, pool_labels
        self._cluster = pool.cluster.copy()

    def best(self, predictions: Predictions, passed: Collection[int]) -> Batch | None:
        """The largest and surest cluster with two or more unlabelled items, outside the `passed` wordings."""
        counts = self._unlabelled()
        counts[list(passed)] = 0
        sizes = np.bincount(self._cluster, counts)
        sureness = np.bincount(self._cluster, counts * predictions.confidence) / np.maximum(sizes, 1)
        # A cluster of words that are no event adds nothing to the tables, so it waits.
        matters = np.bincount(self._cluster, counts * (predictions.matters + 0.0001))
        merit = np.where(sizes > 1, matters * sureness**2, 0)
        return self._batch(int(merit.argmax()), counts, predictions) if merit.any() else None

    def around(self, item: int, predictions: Predictions) -> Batch | None:
        return self._batch(int(self._cluster[self._pool.wording[item]]), self._unlabelled(), predictions)

    def split_off(self, wordings: Sequence[int]) -> None:
        """Each unticked wording becomes a cluster of its own."""
        self._cluster[list(wordings)] = self._cluster.max() + 1 + np.arange(len(wordings))

    def _unlabelled(self) -> Indices:
        return np.bincount(self._pool.wording[self._pool_labels.free], minlength=len(self._cluster))

    def _said(self, wording: int) -> Label | None:
        members = self._pool.members[wording]
        return self._pool_labels.label(int(members[~self._pool_labels.free[members]][0]))

    def _batch(self, cluster: int, counts: Indices, predictions: Predictions) -> Batch | None:
        whole = np.flatnonzero(self._cluster == cluster)
        shown = whole[np.argsort(-counts[whole], kind="stable")][:_MOST_WORDINGS]
        wordings = shown[counts[shown] > 0].tolist()
        if not wordings:
            return None
        # What a person has said of a wording, or else of the cluster, outweighs the model.
        said = {wording: self._said(wording) for wording in whole[counts[whole] < self._pool.counts[whole]].tolist()}
        suggestions = [said.get(wording) or predictions.suggest(wording) for wording in wordings]
        if not (votes := Counter(filter(None, said.values()))):
            for wording, suggestion in zip(wordings, suggestions):
                votes[suggestion] += int(counts[wording])
        label = max(votes, key=votes.__getitem__)
        items = [members[self._pool_labels.free[members]] for members in map(self._pool.members.__getitem__, wordings)]
        confidence = float(np.average(predictions.confidence[wordings], weights=counts[wordings]))
        return Batch(wordings, items, suggestions, label if isinstance(label, EventLabel) else None, confidence)


def warning(batch: Batch, corrected: int) -> str | None:
    """`corrected` counts those of the labeller's recent batches that were not accepted as they came."""
    if corrected >= _MOST_CORRECTED:
        cause = f"You corrected {corrected} of your last {RECENT} batches"
    elif batch.confidence < _LEAST_SURE:
        cause = "The model is unsure of the best batch that is left"
    else:
        return None
    return f"{cause}: batches are no longer reliable. Label one by one for a while, so that it learns."
