"""Which cluster to offer as a batch, and whether batches can still be trusted."""

from collections.abc import Collection

import numpy as np

from .learning import Predictions
from .pool import Indices, Pool
from .pool_labels import PoolLabels

_MOST_WORDINGS = 30
"""A batch labels only what it shows. The rest of a larger cluster comes in another."""
RECENT = 10
_MOST_CORRECTED = 3
_LEAST_SURE = 0.6


class Batches:
    """A batch is a list of wordings that have unlabelled items, the commonest first."""

    def __init__(self, pool: Pool, pool_labels: PoolLabels) -> None:
        self._pool, self._pool_labels = pool, pool_labels
        self._cluster = pool.cluster.copy()

    def best(self, predictions: Predictions, passed: Collection[int]) -> list[int]:
        """The largest and surest cluster with two or more unlabelled items, outside the `passed` wordings."""
        counts = self._unlabelled()
        counts[list(passed)] = 0
        sizes = np.bincount(self._cluster, counts)
        sureness = np.bincount(self._cluster, counts * predictions.confidence) / np.maximum(sizes, 1)
        # A cluster of words that are no event adds nothing to the tables, so it waits.
        matters = np.bincount(self._cluster, counts * (predictions.matters + 0.0001))
        merit = np.where(sizes > 1, matters * sureness**2, 0)
        return self._wordings(int(merit.argmax()), counts) if merit.any() else []

    def around(self, item: int) -> list[int]:
        return self._wordings(int(self._cluster[self._pool.wording[item]]), self._unlabelled())

    def split_off(self, wordings: Collection[int]) -> None:
        """Each unticked wording becomes a cluster of its own."""
        self._cluster[list(wordings)] = self._cluster.max() + 1 + np.arange(len(wordings))

    def _unlabelled(self) -> Indices:
        return np.bincount(self._pool.wording[self._pool_labels.free], minlength=len(self._cluster))

    def _wordings(self, cluster: int, counts: Indices) -> list[int]:
        members = np.flatnonzero((self._cluster == cluster) & (counts > 0))
        return members[np.argsort(-counts[members], kind="stable")][:_MOST_WORDINGS].tolist()


def warning(confidence: float, corrected: int) -> str | None:
    """`corrected` counts those of the labeller's recent batches that were not accepted as they came."""
    if corrected >= _MOST_CORRECTED:
        cause = f"You corrected {corrected} of your last {RECENT} batches"
    elif confidence < _LEAST_SURE:
        cause = "The model is unsure of the best batch that is left"
    else:
        return None
    return f"{cause}: batches are no longer reliable. Label one by one for a while, so that it learns."
