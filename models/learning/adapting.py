"""Adapt a model to a few labels, without the text that it was trained on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .features import ABSENT, Features
from .linear import KeyIndex, Linear, Scores

_SOLVER = {"maxiter": 30, "maxcor": 4, "ftol": 1e-4}
"""Loose, since the labelling page fits again after every label."""


def fit_changes(
    features: Features,
    scores: Scores,
    wanted: NDArray[Any],
    *,
    deviations: Callable[[NDArray[np.intp]], NDArray[np.floating]],
    dense_deviation: float = 0,
    effects: NDArray[Any] | None = None,
) -> Linear:
    """Weights whose scores, added to a model's `scores`, bring those nearer to the `wanted` probabilities.

    This is logistic regression with a fixed offset, which scikit-learn's does not take. With no evidence a weight
    stays at zero, so the model changes only where the labels say that it is wrong. A row of zeros wants nothing.

    `deviations` says how far the weights of features may be expected to move, given how often each occurs here,
    in the order of their keys.
    `effects` has a row for each class of the result, and says what it adds to each column of `scores`. By default
    the two are the same.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    effects = np.eye(scores.shape[1]) if effects is None else effects
    keys, counts = np.unique(features.keys[features.keys != ABSENT], return_counts=True)
    # In units of its own deviation, every weight has the same prior.
    matrix, to_keys = _merged(KeyIndex(keys).matrix(features)[:, :-1], deviations(counts))
    # This is the largest array, so it is neither scaled nor widened to 64 bits.
    dense = np.zeros((len(features), 0), np.float32) if features.dense is None else features.dense
    columns = matrix.get_shape()[1]
    shape, is_labelled = (columns + dense.shape[1], len(effects)), wanted.sum(1, keepdims=True)

    def split(flat: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        """The weights of the matrix's columns, and those of the dense values."""
        return np.vsplit(flat.reshape(shape), [columns])

    def loss_and_gradient(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, dense_weights = split(flat)
        changes = matrix @ weights + dense_deviation * (dense @ dense_weights.astype(np.float32))
        log_probabilities = log_softmax(scores + changes @ effects, axis=1)
        errors = (is_labelled * np.exp(log_probabilities) - wanted) @ effects.T
        loss = flat @ flat / 2 - (wanted * log_probabilities).sum()
        gradient = np.vstack([matrix.T @ errors, dense_deviation * (dense.T @ errors.astype(np.float32))])
        return loss, flat + gradient.ravel()

    fitted = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=_SOLVER)
    weights, dense_weights = split(fitted.x)
    coefficients = np.vstack([to_keys @ weights, dense_weights * dense_deviation])
    return Linear.of(np.arange(len(effects)), keys, coefficients, np.zeros(len(effects)))


def _merged(matrix: sparse.csr_matrix, deviations: NDArray[np.floating]) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """The scaled matrix with one column for each set of identical ones, and a map from its weights back to theirs.

    Most features occur in one row only. The solver needs some 250 bytes a weight, and takes the same path without
    the copies, since it would move their weights together.
    """
    signatures = matrix.T @ np.random.default_rng(0).random(matrix.get_shape()[0])
    _, firsts, groups = np.unique(signatures, return_index=True, return_inverse=True)
    variances = np.square(deviations, dtype=np.float64)
    merged_deviations = np.sqrt(np.bincount(groups, variances))
    shares = variances / merged_deviations[groups]
    to_columns = sparse.csr_matrix((shares, (np.arange(len(groups)), groups)), (len(groups), len(firsts)))
    return matrix[:, firsts] @ sparse.diags(merged_deviations), to_columns
