"""The chance that two sentences tell the same step, as learned from other operations."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Indices
from ..events.network import Network
from ..events.scores import chances
from ..learning.card import Card
from ..learning.linear import Scores
from ..learning.storage import StoredModel
from .measures import Measures

FOLDER = Path(__file__).with_name("networks")
MOST_SENTENCES = 1000
"""Each is compared with every other, in some 60 square tables."""
_PAIRS_AN_OPERATION = 4500
_PAIRS_AT_ONCE = 20_000

Pairs = tuple[Indices, Indices]


class Likeness(NamedTuple):
    tells_step: Scores
    """For each sentence, the chance that it tells any step, and not a finding or side work."""
    same_step: Scores
    """For each pair, the chance that they tell the same step, if each tells one. The diagonal is 0."""


@dataclass(frozen=True)
class LikenessModel:
    """The second reading sees what the first made of all the other sentences."""

    of_sentence: Network
    first_reading: Network
    second_reading: Network

    def __call__(self, measures: Measures) -> Likeness:
        tells_step, tables = _second_inputs(self.of_sentence, self.first_reading, measures)
        return Likeness(tells_step, _all_pairs(self.second_reading, tables))

    @classmethod
    def fit(cls, operations: Sequence[tuple[Measures, Flags]]) -> Self:
        """Each operation comes with the steps that its sentences tell, a column a step."""
        told = [steps for _, steps in operations]
        sentences = np.vstack([measures.of_sentences() for measures, _ in operations])
        of_sentence = Network.fit_binary(sentences, np.concatenate([steps.any(1) for steps in told]))
        pairs = [_sample(steps) for steps in told]
        same = np.concatenate([(steps[one] & steps[other]).any(1) for steps, (one, other) in zip(told, pairs)])
        inputs = [_gather(measures.of_pairs, each) for (measures, _), each in zip(operations, pairs)]
        first = Network.fit_binary(np.vstack(inputs), same)
        tables = (_second_inputs(of_sentence, first, measures)[1] for measures, _ in operations)
        return cls(of_sentence, first, Network.fit_binary(np.vstack([*map(_gather, tables, pairs)]), same))

    def store(self, card: Card) -> StoredModel:
        parts = (getattr(self, each.name).to_arrays(each.name) for each in fields(self))
        return StoredModel.of("discovery", card, {name: array for part in parts for name, array in part.items()})


@cache
def shipped_likeness() -> LikenessModel:
    arrays = StoredModel.read(FOLDER, "discovery").arrays()
    return LikenessModel(*(Network.from_arrays(arrays, each.name) for each in fields(LikenessModel)))


def _second_inputs(of_sentence: Network, first: Network, measures: Measures) -> tuple[Scores, list[Scores]]:
    tells_step = chances(of_sentence.odds(measures.of_sentences()))
    return tells_step, measures.of_pairs + measures.by_look_alikes(_all_pairs(first, measures.of_pairs), tells_step)


def _all_pairs(network: Network, tables: Sequence[Scores]) -> Scores:
    ones, others = np.triu_indices(len(tables[0]), 1)
    same = np.zeros(tables[0].shape, np.float32)
    for start in range(0, len(ones), _PAIRS_AT_ONCE):
        pairs = ones[start : start + _PAIRS_AT_ONCE], others[start : start + _PAIRS_AT_ONCE]
        same[pairs] = chances(network.odds(_gather(tables, pairs)))
    return same + same.T


def _gather(tables: Sequence[Scores], pairs: Pairs) -> Scores:
    cells = np.ravel_multi_index(pairs, tables[0].shape)
    return np.array([table.take(cells) for table in tables], np.float32).T


def _sample(steps: Flags) -> Pairs:
    """Pairs of sentences that tell one step each."""
    has_one = steps.sum(1) == 1
    ones, others = np.nonzero(np.triu(has_one[:, None] & has_one, 1))
    chosen = np.random.default_rng(0).permutation(len(ones))[:_PAIRS_AN_OPERATION]
    return ones[chosen], others[chosen]
