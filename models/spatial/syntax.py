"""Dependency trees over a batch, and the paths between their words."""

from typing import NamedTuple

import numpy as np

from ..learning.features import Keys, combine, hashes
from ..text.parsing import ROOT, Parses
from .batch import Batch, Indexes, ranges

_DEPTH = 7
FAR = 2 * _DEPTH


class Route(NamedTuple):
    """The way from one word to another. `short` leaves out coordination, so that conjuncts share it."""

    path: Keys
    short: Keys
    length: Indexes
    top: Indexes
    """The place of the common ancestor."""


class Trees:
    """The parses of some of a batch's sentences. The head of a root, and of any other word, is place 0."""

    def __init__(self, batch: Batch, sentences: Indexes, parses: Parses) -> None:
        found = [parses[batch.sentences[number].words] for number in sentences.tolist()]
        owners, places = ranges(batch.begins[sentences], batch.stops[sentences])
        heads = np.array([head for parse in found for head in parse.heads], np.intp)
        self.head = np.zeros(len(batch.places), np.intp)
        self.head[places] = np.where(heads == ROOT, 0, heads + batch.begins[sentences][owners])
        self.tag, self.relation = np.zeros((2, len(batch.places)), np.uint32)
        self.tag[places] = hashes(tag for parse in found for tag in parse.xpos)
        self.relation[places] = hashes(relation for parse in found for relation in parse.relations)
        self.conjunct = self.relation == hashes(["conj"])

    def route(self, source: Indexes, target: Indexes) -> Route:
        up, down = self._ancestors(source), self._ancestors(target)
        meetings = ((up[:, None] == down) & (up[:, None] > 0)).reshape(_DEPTH * _DEPTH, -1)
        met = meetings.any(0)
        rises, falls = np.divmod(meetings.argmax(0), _DEPTH)
        (path_up, short_up), (path_down, short_down) = self._keys(up, rises), self._keys(down, falls)
        return Route(
            combine("path", path_up, path_down) * met,
            combine("path", short_up, short_down) * met,
            np.where(met, rises + falls, FAR),
            up[rises, np.arange(len(source))] * met,
        )

    def _ancestors(self, places: Indexes) -> Indexes:
        levels = [places]
        for _ in range(_DEPTH - 1):
            levels.append(self.head[levels[-1]])
        return np.array(levels)

    def _keys(self, ancestors: Indexes, steps: Indexes) -> tuple[Keys, Keys]:
        taken = np.arange(_DEPTH)[:, None] < steps
        kept = np.array([taken, taken & ~self.conjunct[ancestors]])
        whole, short = (combine("step", self.relation[ancestors], kept.cumsum(1)) * kept).sum(1, dtype=np.uint32)
        return whole, short
