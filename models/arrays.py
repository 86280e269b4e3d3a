"""Names for the kinds of array that the models pass around, and the index arithmetic that they share."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

H = TypeVar("H", bound=Hashable)

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every pair of i and a number in `range(starts[i], stops[i])`."""
    sizes = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners]


def totals(values: NDArray[Any], dtype: type = np.intp) -> NDArray[Any]:
    """The sum of the values before each position of the last axis, and then of all."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1), dtype)
    values.cumsum(-1, dtype, out=sums[..., 1:])
    return sums


def in_each_row(table: NDArray[Any], columns: Indices) -> NDArray[Any]:
    """Each row's own columns. As `np.take_along_axis`, which is slower."""
    return table.take(columns + np.arange(len(table))[:, None] * table.shape[1])


def numbered(words: Iterable[H]) -> tuple[dict[H, int], Indices]:
    """A number for each distinct word, in the order in which they come, and then the number of every word."""
    numbers = defaultdict[H, int](count().__next__)
    words = tuple(words)
    # One call for all the words is a third quicker than a call for each, but it needs two of them.
    in_turn = itemgetter(*words)(numbers) if len(words) > 1 else [numbers[word] for word in words]
    return dict(numbers), np.array(array("L", in_turn), np.intp)


class Groups:
    """Reduces the rows of a table in groups, as `reduceat` does, but whole rows at a time, which is much quicker."""

    def __init__(self, starts: Indices, rows: int) -> None:
        """Each group runs from its start to the next one's, and the last to the end of the rows. None is empty."""
        sizes = np.diff(starts, append=rows)
        largest_first = np.argsort(-sizes)
        self._order, starts = np.argsort(largest_first), starts[largest_first]
        still_going = len(sizes) - np.bincount(sizes, minlength=2).cumsum()[:-1]
        self._turns = [starts[:going] + turn for turn, going in enumerate(still_going.tolist())]
        """The first row of every group, then the second of those that have one, and so on."""

    def reduce(self, function: np.ufunc, table: NDArray[Any], rows: Indices | None = None) -> NDArray[Any]:
        """Over `table`, or over `table[rows]` without making it."""
        turns = (table.take(turn if rows is None else rows[turn], 0) for turn in self._turns)
        result = next(turns)
        for values in turns:
            function(result[: len(values)], values, out=result[: len(values)])
        return result.take(self._order, 0)
