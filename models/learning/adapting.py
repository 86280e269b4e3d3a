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
    matrix, scale = KeyIndex(keys).matrix(features)[:, :-1], deviations(counts)
    if features.dense is not None:
        matrix = sparse.hstack([matrix, features.dense], "csr")
        scale = np.append(scale, np.full(features.dense.shape[1], dense_deviation))
    # In units of its own deviation, every weight has the same prior.
    matrix, shape = matrix @ sparse.diags(scale), (len(scale), len(effects))
    is_labelled = wanted.sum(1, keepdims=True)

    def loss_and_gradient(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_probabilities = log_softmax(scores + matrix @ flat.reshape(shape) @ effects, axis=1)
        errors = is_labelled * np.exp(log_probabilities) - wanted
        loss = flat @ flat / 2 - (wanted * log_probabilities).sum()
        return loss, flat + (matrix.T @ (errors @ effects.T)).ravel()

    fitted = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=_SOLVER)
    return Linear.of(np.arange(len(effects)), keys, fitted.x.reshape(shape) * scale[:, None], np.zeros(len(effects)))
