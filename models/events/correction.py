"""A small model on top of another, which a few labels can fit in a moment and cannot spoil."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Indices
from ..learning.features import ABSENT, Features, Keys
from ..learning.linear import KeyIndex, Linear, Scores
from ..text.vectors import word_vectors
from .labels import Label
from .procedure import Procedure
from .records import ACTION, NOT_EVENT, STEPLESS
from .scores import in_order, normalize

_NEGATED = "(negated)"
_FREE, _HELD = 0.5, 0.25
_UNLABELLED = 100
_SUREST = np.float32(-7.5)
"""No label is less likely than this to a correction, so that a few examples can overturn any habit."""


@dataclass(frozen=True)
class Candidates:
    """Every word that may be an event, in some notes of one procedure. Each array has a row a word."""

    procedure: Procedure
    familiar: bool
    """Whether the model was trained on the procedure, and so deserves more trust against a few labels."""
    note: Indices
    """Among the documents given."""
    sentence: Indices
    """Among the document's sentences."""
    start: Indices
    end: Indices
    keys: Keys
    """The hashes of its features."""
    vectors: Indices
    """The rows of its word vector and of its arguments'."""
    scores: Scores
    """Log probabilities over `procedure.labels`: NOT_EVENT, P_ACTION, OBSERVATION, REPORT, then the steps."""
    negation: Scores
    """The log odds that it is negated."""

    def __len__(self) -> int:
        return len(self.note)

    def take(self, rows: Any) -> Self:
        return replace(
            self, **{name: array[rows] for name, array in vars(self).items() if isinstance(array, np.ndarray)}
        )

    @property
    def type_scores(self) -> Scores:
        """Log probabilities over TYPES, of which ACTION is the last."""
        return np.column_stack(
            [self.scores[:, : len(STEPLESS)], np.logaddexp.reduce(self.scores[:, len(STEPLESS) :], 1)]
        )

    @property
    def step_scores(self) -> Scores:
        """Log probabilities over `procedure.step_ids`, supposing the word is an action."""
        return normalize(self.scores[:, len(STEPLESS) :])


@dataclass(frozen=True)
class Correction:
    """Weights that are added to a model's scores for one procedure."""

    procedure: str
    linear: Linear

    @classmethod
    def fit(cls, candidates: Candidates, labels: Sequence[Label]) -> Self:
        """A label for each candidate; their offsets are not read.

        Logistic regression with the model's scores as a fixed offset, which scikit-learn's does not take. With no
        evidence the weights stay at zero, so the model is changed only where the labels say that it is wrong.
        """
        from scipy.optimize import minimize

        classes = candidates.procedure.labels
        wanted = np.array([[name in label.targets for name in classes] for label in labels], float)
        wanted /= wanted.sum(1, keepdims=True)
        negated = np.array([label.negated for label in labels])
        is_event = np.array([label.event_type != NOT_EVENT for label in labels])
        features = correction_features(candidates.keys, candidates.vectors)
        keys = np.setdiff1d(features.keys, [ABSENT]).astype(np.uint32)
        matrix = sparse.hstack([KeyIndex(keys).matrix(features)[:, :-1], features.dense], "csr")
        scale = _freedom(features, keys, familiar=candidates.familiar)
        matrix = matrix @ sparse.diags(scale)
        # A weight for each label, one that all the steps share, and one for negation.
        shape = (len(scale), len(classes) + 2)
        is_step = np.arange(len(classes)) >= len(STEPLESS)

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            added = matrix @ flat.reshape(shape)
            scores = normalize(np.maximum(candidates.scores, _SUREST) + added[:, :-2] + added[:, -2:-1] * is_step)
            odds = candidates.negation + added[:, -1]
            error = np.exp(scores) - wanted
            errors = np.column_stack([error, error @ is_step, is_event * (np.exp(-np.logaddexp(0, -odds)) - negated)])
            value = is_event @ (np.logaddexp(0, odds) - negated * odds) - (wanted * scores).sum()
            return value + flat @ flat / 2, (matrix.T @ errors).ravel() + flat

        fitted = minimize(
            loss,
            np.zeros(shape).ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": 30, "maxcor": 4, "ftol": 1e-4},
        )
        weights = (fitted.x.reshape(shape) * scale[:, None]).astype(np.float16).astype(np.float32)
        sparse_weights = np.pad(weights[: len(keys)], ((0, 1), (0, 0)))
        names = np.array([*classes, ACTION, _NEGATED])
        linear = Linear(names, keys, sparse_weights, weights[len(keys) :], np.zeros(len(names), np.float32))
        return cls(candidates.procedure.name, linear)

    def __call__(self, candidates: Candidates) -> Candidates:
        """The candidates with their scores corrected, as a model that holds this correction gives them."""
        features = correction_features(candidates.keys, candidates.vectors)
        scores, negation = self.correct(candidates.procedure, features, candidates.scores, candidates.negation)
        return replace(candidates, scores=scores, negation=negation)

    def correct(
        self, procedure: Procedure, features: Features, scores: Scores, negation: Scores
    ) -> tuple[Scores, Scores]:
        added = self.linear.scores(features)
        scores = np.maximum(scores, _SUREST) + in_order(added, self.linear.classes, procedure.labels, unseen=0)
        scores[:, len(STEPLESS) :] += added[:, -2:-1]
        return normalize(scores), negation + added[:, -1]


def _freedom(features: Features, keys: Keys, *, familiar: bool) -> NDArray[np.float64]:
    """How far each weight may be expected to move, as a standard deviation: those of `keys`, then the vectors'."""
    assert features.dense is not None
    if not familiar:
        return np.append(np.full(len(keys), _FREE), np.full(features.dense.shape[1], 2 * _FREE))
    # What all the labelled words have in common says more about how they were picked than about other words.
    counts = np.bincount(KeyIndex(keys)(features.keys))[: len(keys)]
    rarity = np.log1p(max(len(features), _UNLABELLED) / counts)
    return _HELD * np.append(rarity / rarity.max(), np.ones(features.dense.shape[1]))


def correction_features(keys: Keys, vectors: Indices) -> Features:
    dense = word_vectors().table[vectors]
    return Features.of_columns([keys], dense.reshape(len(keys), dense.shape[1] * dense.shape[2]))
