"""Softmax regression for labels that may name several classes, which scikit-learn's does not take."""

import numpy as np
from scipy import sparse

from ..arrays import Flags
from .features import ABSENT, Features
from .linear import KeyIndex, Linear, Scores

_BATCH = 1024
_LEAST_UPDATES = 300
_AVERAGED = 3
_SETTLED = 0.003
"""A row whose probabilities are this near to its label is left out of an update, which saves most of the work."""
_NEGLIGIBLE = 0.04
"""A feature with no weight above this is dropped."""
_PRECISION = 1 / 64
"""Rounded weights compress to a third of the size."""


def within(scores: Scores, allowed: Flags) -> Scores:
    """Each row's probabilities, given that its class is one of those allowed."""
    from scipy.special import softmax

    return softmax(np.where(allowed, scores, -np.inf), axis=1)


def fit_softmax(features: Features, allowed: Flags, *, epochs: int, rate: float, dropout: float, least: int) -> Linear:
    """Make the allowed classes of each row likely, by Adagrad. A feature must occur at least `least` times.

    `dropout` is the share of features that is hidden at each step, so that no answer rests on one word.
    """
    from scipy.special import softmax

    keys, counts = np.unique(features.keys, return_counts=True)
    keys = keys[(counts >= least) & (keys != ABSENT)]
    matrix = KeyIndex(keys).matrix(features)
    dense = np.ones((len(features), 1), np.float32)
    dense = dense if features.dense is None else np.hstack([features.dense, dense])
    classes, random = allowed.shape[1], np.random.default_rng(0)
    # The last key's row is for unknown keys, and the last dense row is the bias.
    of_keys, of_dense = _Adagrad(len(keys) + 1, classes, rate), _Adagrad(dense.shape[1], classes, rate)
    batches = -(-len(features) // _BATCH)
    epochs = max(epochs, _LEAST_UPDATES // batches)
    # The mean of the last few epochs' weights depends less on the last few rows than the last epoch's do.
    averaged = min(epochs, _AVERAGED)
    sparse_weights, dense_weights = np.zeros_like(of_keys.weights), np.zeros_like(of_dense.weights)
    for remaining in range(epochs, 0, -1):
        for rows in np.array_split(random.permutation(len(features)), batches):
            shown = matrix[rows]
            shown.data *= (random.random(shown.nnz, np.float32) >= dropout) / np.float32(1 - dropout)
            scores = shown @ of_keys.weights + dense[rows] @ of_dense.weights
            errors = softmax(scores, axis=1) - within(scores, allowed[rows])
            wrong = np.flatnonzero(np.abs(errors).max(1) > _SETTLED)
            shown, errors = shown[wrong], errors[wrong]
            present, columns = np.unique(shown.indices, return_inverse=True)
            shown = sparse.csr_matrix((shown.data, columns, shown.indptr), (len(wrong), len(present)))
            of_keys.step(present, shown.T @ errors)
            of_dense.step(slice(None), dense[rows[wrong]].T @ errors)
            of_keys.weights[-1] = 0
        if remaining <= averaged:
            sparse_weights += of_keys.weights / averaged
            dense_weights += of_dense.weights / averaged
    kept = np.flatnonzero(np.abs(sparse_weights).max(1) > _NEGLIGIBLE)
    coefficients = np.vstack([(sparse_weights[kept] / _PRECISION).round() * _PRECISION, dense_weights[:-1]])
    return Linear.of(np.arange(classes), keys[kept], coefficients, dense_weights[-1])


class _Adagrad:
    """Weights that move less the more they have been moved."""

    def __init__(self, size: int, classes: int, rate: float) -> None:
        self.weights = np.zeros((size, classes), np.float32)
        self._squares, self._rate = np.ones((size, classes), np.float32), rate

    def step(self, rows: np.ndarray | slice, gradient: Scores) -> None:
        squares = self._squares[rows] + gradient**2
        self._squares[rows] = squares
        self.weights[rows] -= self._rate * gradient / np.sqrt(squares)
