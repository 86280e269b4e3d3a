"""Names for the kinds of array that the models pass around, and the index arithmetic that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
