"""The paths between words in their dependency trees."""

from typing import NamedTuple

import numpy as np

from ..arrays import Indices
from ..learning.features import Keys, among, combine
from .table import NOTHING, WordTable

_DEPTH = 7
_FAR = 2 * _DEPTH


class Route(NamedTuple):
    """The way from one word to another. `short` leaves out coordination, so that conjuncts share it."""

    path: Keys
    short: Keys
    length: Indices
    top: Indices
    """The place of the common ancestor."""


def find_route(table: WordTable, source: Indices, target: Indices) -> Route:
    up, down = _ancestors(table, source), _ancestors(table, target)
    meetings = ((up[:, None] == down) & (up[:, None] != NOTHING)).reshape(_DEPTH * _DEPTH, -1)
    met = meetings.any(0)
    rises, falls = np.divmod(meetings.argmax(0), _DEPTH)
    path_up, short_up = _keys(table.relation[up], rises)
    path_down, short_down = _keys(table.relation[down], falls)
    return Route(
        path=combine("path", path_up, path_down) * met,
        short=combine("path", short_up, short_down) * met,
        length=np.where(met, rises + falls, _FAR),
        top=np.where(met, up[rises, np.arange(len(source))], NOTHING),
    )


def _ancestors(table: WordTable, places: Indices) -> Indices:
    levels = [places]
    for _ in range(_DEPTH - 1):
        levels.append(table.head[levels[-1]])
    return np.array(levels)


def _keys(relations: Keys, steps: Indices) -> tuple[Keys, Keys]:
    taken = np.arange(_DEPTH)[:, None] < steps
    kept = np.array([taken, taken & ~among(relations, "conj")])
    whole, short = (combine("step", relations, kept.cumsum(1)) * kept).sum(1, dtype=np.uint32)
    return whole, short
