"""How much a word's label would teach: the doubt about it, times the doubt about the words that share its features."""

import numpy as np
from scipy import sparse

from ...models.learning.features import ABSENT, Keys
from .pool import Indices, Numbers, Pool


class LabelValue:
    """Doubt alone picks oddities, whose labels help no other word."""

    def __init__(self, keys: Keys, pool: Pool) -> None:
        """`keys` has the features of each wording."""
        present = keys != ABSENT
        _, columns = np.unique(keys[present], return_inverse=True)
        bounds = np.append(0, np.cumsum(present.sum(1)))
        self._features = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, bounds))
        # The wordings of a cluster stand for all of it, also for its members outside the pool.
        self._sizes = pool.counts * pool.cluster_sizes / np.bincount(pool.cluster, pool.counts)[pool.cluster]

    def __call__(self, probabilities: Numbers, labelled: Indices) -> Numbers:
        """`probabilities` has a row a wording, with NOT_EVENT first. `labelled` are the wordings learned from."""
        second, first = np.partition(probabilities, -2, 1)[:, -2:].T
        doubt, may_be_event = 1 - (first - second), np.sqrt(np.maximum(1 - probabilities[:, 0], 0))
        at_stake = self._features.T @ (doubt * may_be_event * self._sizes)
        seen = np.bincount(self._features[labelled].indices, minlength=len(at_stake))
        # The first unit of doubt is the wording's own.
        reach = self._features @ (np.sqrt(np.maximum(at_stake - 1, 0)) / (1 + seen))
        return doubt**2 * may_be_event * (1 + reach)
