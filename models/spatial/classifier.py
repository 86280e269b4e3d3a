"""Linear SVMs whose scores read as log odds, and a way to build on one without its training data."""

import warnings
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..learning.adapting import fit_changes
from ..learning.features import ABSENT, Features
from ..learning.linear import Linear, Scores
from ..learning.softmax import within
from .batch import Spans
from .frequencies import frequencies
from .links import Pairs

_LOG_ODDS = 4
"""What a margin of 1 is worth, as measured on held-out folds."""
NEVER = -12
"""The score of a class that the labels never had."""
_DEVIATION = 1.0
"""How far the weight of a rare feature is expected to move when one model builds on another."""
_PIECE = 30_000
"""The most rows whose features are in memory at once."""

Rows = TypeVar("Rows", Indices, Spans, Pairs)


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """What one classifier learns from."""

    features: Features
    allowed: Flags
    """A column a class. A row has several where the labels leave a choice."""

    @classmethod
    def of(cls, features: Features, answers: NDArray[Any]) -> Self:
        """From answers of yes or no."""
        return cls(features, np.eye(2, dtype=bool)[answers.astype(np.intp)])


def pieces(rows: Rows, size: int = _PIECE) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, max(len(rows), 1), size)]


def fit(training_set: TrainingSet, penalty: float) -> Linear:
    """Its scores have a column for every class, also for those that the answers lack."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=penalty, tol=0.01, dual=True, random_state=0)  # pyright: ignore[reportArgumentType]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = Linear.fit(svm, training_set.features, training_set.allowed.argmax(1), least=2)
    classes = training_set.allowed.shape[1]
    seen = fitted.classes if len(fitted.classes) else [0]

    def widen(scores: Scores, fill: float) -> Scores:
        wide = np.full((*scores.shape[:-1], classes), fill, np.float32)
        wide[..., seen] = scores * _LOG_ODDS
        return wide

    weights = widen(fitted.weights, 0), widen(fitted.dense_weights, 0), widen(fitted.bias, NEVER)
    return Linear(np.arange(classes), fitted.keys, *weights)


def adapt(name: str, classifier: Linear, training_set: TrainingSet) -> Linear:
    """The classifier, changed only where the answers show it wrong."""
    if not len(training_set.allowed):
        return classifier
    features = training_set.features
    scores = classifier.scores(features)
    wanted = within(scores, training_set.allowed)
    # The weight of a common feature is well known, and to move it would change most other questions.
    usual = frequencies(name, np.unique(features.keys[features.keys != ABSENT]))
    scale = _DEVIATION / np.sqrt(1 + usual)
    changes = fit_changes(features, scores, wanted, deviations=lambda counts: scale / counts**0.25)
    return classifier.plus(changes)
