"""Which item to ask about next: the first paper's four samplers, and Situs's own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .learning import Learner, Predictions
from .pool import Numbers, Pool, number

PAPER_SHARES = {"UNIFORM": 0.1, "JACCARD": 0.2, "CLASSIFIER": 0.65, "MISCLASSIFIED": 0.05}
ALPHA = 2


@dataclass(frozen=True)
class State:
    """What a sampler may know."""

    predictions: Predictions
    free: NDArray[np.bool_]
    """For each item, whether it has no label and may be offered."""
    labelled: Collection[int]
    """The items that were labelled one at a time."""
    misclassified: Sequence[Sequence[int]] = ()
    pending: Collection[int] = ()
    """The items on other labellers' screens."""


class Draw(NamedTuple):
    item: int
    reason: str


def confidence(margins: Numbers) -> Numbers:
    """The paper's f_c. Margins beyond 1 are all equally sure: none of them is worth a label."""
    return (np.clip(margins, -1, 1) + 1) / 2


class UniformSampler:
    def __init__(self, learner: Learner, random: np.random.Generator) -> None:
        self.pool, self.random = learner.pool, random

    def prepare(self, labelled: Collection[int]) -> None:
        """Do now whatever would make the first draw slow."""

    def draw(self, state: State) -> Draw | None:
        free = np.flatnonzero(state.free)
        return Draw(int(self.random.choice(free)), "UNIFORM") if len(free) else None

    def weighted(self, state: State, weights: Numbers, reason: str) -> Draw | None:
        """A free item, in proportion to its wording's weight."""
        totals = np.cumsum(weights[self.pool.wording] * state.free, dtype=np.float64)
        if not len(totals) or totals[-1] <= 0:
            return None
        return Draw(int(totals.searchsorted(self.random.random() * totals[-1], "right")), reason)


class PaperSampler(UniformSampler):
    """Section 5 of Roberts, Harabagiu and Skinner. Where a sampler has nothing to offer, UNIFORM stands in."""

    def __init__(self, learner: Learner, random: np.random.Generator) -> None:
        super().__init__(learner, random)
        self._novelty = _Novelty(self.pool)
        self._classifier_turns, self._misclassified_turns = count(), count()

    def prepare(self, labelled: Collection[int]) -> None:
        self._novelty(labelled)

    def draw(self, state: State) -> Draw | None:
        if not state.labelled:
            return self.uniform(state)
        samplers = self.uniform, self.jaccard, self.classifier, self.misclassified
        return samplers[self.random.choice(4, p=list(PAPER_SHARES.values()))](state) or self.uniform(state)

    def uniform(self, state: State) -> Draw | None:
        return super().draw(state)

    def jaccard(self, state: State) -> Draw | None:
        return self.weighted(state, self._novelty(state.labelled) ** ALPHA, "JACCARD")

    def classifier(self, state: State) -> Draw | None:
        margins = state.predictions.margins
        return self.weighted(state, 1 - confidence(margins[next(self._classifier_turns) % len(margins)]), "CLASSIFIER")

    def misclassified(self, state: State) -> Draw | None:
        lists = state.misclassified or [()]
        wrong = lists[next(self._misclassified_turns) % len(lists)]
        return Draw(int(self.random.choice(wrong)), "MISCLASSIFIED") if len(wrong) else None


class SitusSampler(UniformSampler):
    """The item that is worth most, among those unlike what was labelled since the model was last fitted."""

    EXPLORES = 0.05
    """The share of uniform draws, which find the mistakes that the model is sure of."""

    def __init__(self, learner: Learner, random: np.random.Generator) -> None:
        super().__init__(learner, random)
        self._kin = learner.kin

    def draw(self, state: State) -> Draw | None:
        if self.random.random() < self.EXPLORES:
            return super().draw(state)
        pool = self.pool
        labelled = pool.wording[list(state.labelled)]
        unlearned = pool.wording[
            [*state.pending, *(item for item in state.labelled if item not in state.predictions.trained_on)]
        ]
        value = state.predictions.label_value * (np.bincount(pool.wording, state.free, len(pool.members)) > 0)
        value[np.isin(pool.cluster, pool.cluster[labelled])] *= 0.01
        value[np.isin(self._kin, self._kin[unlearned])] *= 0.01
        return self.weighted(state, (value == value.max(initial=0)) * value, "SITUS") or super().draw(state)


SAMPLERS = {"situs": SitusSampler, "paper": PaperSampler, "random": UniformSampler}


class _Novelty:
    """For each wording, the Jaccard distance from its sentence's words to those of the nearest labelled sentence."""

    def __init__(self, pool: Pool) -> None:
        sentences = [pool.sentence(pool.first(wording)).words for wording in range(len(pool.members))]
        self._pool, self._sentence = pool, number(sentences)
        bags = [{word.lower() for word in words if word[0].isalnum()} or {""} for words in dict.fromkeys(sentences)]
        self._sizes = np.array([len(bag) for bag in bags], np.intp)
        columns = number(word for bag in bags for word in bag)
        entries = np.ones(len(columns), np.float32), columns, np.append(0, np.cumsum(self._sizes))
        self._words = sparse.csr_matrix(entries, (len(bags), columns.max(initial=0) + 1))
        self._seen: set[int] = set()
        self._nearest = np.ones(len(bags))

    def __call__(self, labelled: Collection[int]) -> Numbers:
        sentences = set(self._sentence[self._pool.wording[list(labelled)]].tolist())
        if not self._seen <= sentences:
            self._seen, self._nearest = set(), np.ones_like(self._nearest)
        for sentence in sentences - self._seen:
            shared = self._words @ self._words[sentence].toarray().ravel()
            self._nearest = np.minimum(self._nearest, 1 - shared / (self._sizes + self._sizes[sentence] - shared))
        self._seen = sentences
        return self._nearest[self._sentence]
