"""Fit the weights of each step's wording, by ridge regression."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Flags, Indices, ranges
from ...learning.features import Features, Keys
from ...learning.linear import KeyIndex, Linear, Scores
from .wording import feature_matrix, operation_keys

_MOST_ROWS = 2500
"""Of one regression, whose time is cubic in them. More are fitted in parts, and the weights averaged."""
_MOST_FEATURES = 1800
"""Kept for one operation, so that the size of a model does not grow with its labels."""
_STRANGERS = 150
_RESOLUTION = 2048


class Rows(NamedTuple):
    """Lines or words, with an entry each."""

    features: Features
    operation: Indices
    note: Keys
    """The same for all copies of one text."""
    targets: Scores
    is_labelled: Flags
    is_particular: Flags
    """It tells main work of its operation, and so tells no step of another."""


def fit_wording(rows: Rows, *, penalty: float) -> tuple[Linear, Scores]:
    """The weights of all operations, and the scores that each row would get if its note had been left out.

    Ridge regression gives those exactly, at no further cost, and what is fitted next must learn from scores as unsure
    as those on new notes will be.
    """
    held_out, keys, weights = np.zeros_like(rows.targets), [], []
    random = np.random.default_rng(0)
    for operation in np.unique(rows.operation[rows.is_labelled]):
        own = np.flatnonzero((rows.operation == operation) & rows.is_labelled)
        # Another operation in the same note must not be taken for this one.
        strangers = random.permutation(np.flatnonzero((rows.operation != operation) & rows.is_particular))[:_STRANGERS]
        its_keys, its_weights, held_out[own] = _fit_operation(rows, own, strangers, penalty)
        kept = np.argsort(-np.abs(its_weights).max(1), kind="stable")[:_MOST_FEATURES]
        keys.append(operation_keys(its_keys[kept], operation))
        weights.append(np.round(its_weights[kept] * _RESOLUTION) / _RESOLUTION)
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    columns = np.arange(rows.targets.shape[1])
    return Linear.of(columns, distinct, np.vstack(weights)[firsts], np.zeros(len(columns))), held_out


def _fit_operation(rows: Rows, own: Indices, strangers: Indices, penalty: float) -> tuple[Keys, Scores, Scores]:
    from scipy.linalg import inv

    chosen, bounds = np.append(own, strangers), rows.features.bounds
    _, places = ranges(bounds[chosen], bounds[chosen + 1])
    features = Features(rows.features.keys[places], np.append(0, np.diff(bounds)[chosen].cumsum()))
    keys = np.unique(features.keys)
    matrix = feature_matrix(KeyIndex(keys), features)[:, :-1]
    # A rare feature may weigh more, and the average row has a length of one.
    scale = np.sqrt(np.log1p(len(chosen) / matrix.getnnz(0)), dtype=np.float32)
    scale /= np.sqrt((matrix.power(2) @ scale**2).mean())
    matrix = matrix @ sparse.diags(scale)
    targets = np.pad(rows.targets[own], ((0, len(strangers)), (0, 0)))

    _, notes = np.unique(rows.note[own], return_inverse=True)
    parts = min(-(-len(own) // _MOST_ROWS), notes.max() + 1)
    weights, held_out = np.zeros((len(keys), targets.shape[1]), np.float32), np.zeros_like(rows.targets[own])
    for part in range(parts):
        members = np.flatnonzero(notes % parts == part)[: 2 * _MOST_ROWS]
        fitted = np.append(members, np.arange(len(own), len(chosen)))
        kernel = (matrix[fitted] @ matrix[fitted].T).toarray()
        kernel[np.diag_indices_from(kernel)] += penalty
        inverse = inv(kernel, overwrite_a=True, check_finite=False)
        duals = inverse @ targets[fitted]
        weights += matrix[fitted].T @ duals
        for note in np.unique(notes[members]):
            left = np.flatnonzero(notes[members] == note)
            held_out[members[left]] = targets[members[left]] - np.linalg.solve(inverse[np.ix_(left, left)], duals[left])
    return keys, weights * scale[:, None] / parts, held_out
