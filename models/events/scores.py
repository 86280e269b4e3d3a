"""Arithmetic on tables of log probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.linear import Scores

UNSEEN = -6.0
"""The score of a class that a classifier never met."""


def row_max(scores: NDArray[Any]) -> NDArray[Any]:
    """As `max(1)`, which is several times slower on short rows."""
    return np.asfortranarray(scores).max(1)


def normalize(scores: NDArray[Any]) -> Scores:
    """Each row as log probabilities."""
    shifted = scores - row_max(scores)[:, None]
    return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))


def chances(log_odds: Scores) -> Scores:
    return np.reciprocal(np.exp(-log_odds.clip(-30, 30)) + np.float32(1))


def in_order(scores: Scores, classes: NDArray[Any], wanted: Sequence[Any], unseen: float = UNSEEN) -> Scores:
    """A column for each wanted class."""
    places = {name: place for place, name in enumerate(classes.tolist())}
    padded = np.column_stack([scores, np.full(len(scores), unseen, np.float32)])
    return padded[:, [places.get(name, -1) for name in wanted]]
