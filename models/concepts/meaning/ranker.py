"""The probability that a match is right: a scikit-learn network of one hidden layer, stored as plain arrays."""

from functools import cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from .encoder import FOLDER

FILE = FOLDER / "ranker.json"


class StoredRanker(msgspec.Struct, kw_only=True):
    """`precision` is the share of right matches on the development labels, for each way of matching by keys."""

    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]
    output_bias: float
    precision: dict[str, float]


class Ranker:
    def __init__(self, stored: StoredRanker) -> None:
        self.precision, self._output_bias = stored.precision, stored.output_bias
        self._hidden, self._hidden_bias, self._output = map(
            np.array, (stored.hidden, stored.hidden_bias, stored.output)
        )

    def probabilities(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        """Rounded, since the last bits of a matrix product depend on its other rows."""
        logits = np.maximum(features @ self._hidden + self._hidden_bias, 0) @ self._output + self._output_bias
        return np.round((1 + np.tanh(logits / 2)) / 2, 4)


@cache
def ranker() -> Ranker:
    return Ranker(msgspec.json.decode(FILE.read_bytes(), type=StoredRanker))
