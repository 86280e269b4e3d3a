"""Linear SVMs whose scores read as log odds, and a way to build on one without its training data."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.adapting import fit_changes
from ..learning.features import Features
from ..learning.linear import Linear, Scores

_LOG_ODDS = 4
"""What a margin of 1 is worth, as measured on held-out folds."""
_NEVER = -12
"""The score of a class that the labels never had."""
_DEVIATION = 0.224
"""How far the weight of a feature seen once is expected to move when one model builds on another."""


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """What one classifier learns from. An answer is the number of a class."""

    features: Features
    answers: NDArray[Any]
    classes: int = 2


def fit(training_set: TrainingSet, penalty: float) -> Linear:
    """Its scores have a column for every class, also for those that the answers lack."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=penalty, tol=0.01, dual=True, random_state=0)  # pyright: ignore[reportArgumentType]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = Linear.fit(svm, training_set.features, training_set.answers.astype(np.intp), least=2)
    seen = fitted.classes if len(fitted.classes) else [0]

    def widen(scores: Scores, fill: float) -> Scores:
        wide = np.full((*scores.shape[:-1], training_set.classes), fill, np.float32)
        wide[..., seen] = scores * _LOG_ODDS
        return wide

    weights = widen(fitted.weights, 0), widen(fitted.dense_weights, 0), widen(fitted.bias, _NEVER)
    return Linear(np.arange(training_set.classes), fitted.keys, *weights)


def adapt(classifier: Linear, training_set: TrainingSet) -> Linear:
    """The classifier, changed only where the answers show it wrong."""
    if not len(training_set.answers):
        return classifier
    features = training_set.features
    wanted = np.eye(training_set.classes)[training_set.answers.astype(np.intp)]
    # A feature that is frequent here was frequent before, so its weight is already well known.
    changes = fit_changes(features, classifier.scores(features), wanted, deviations=lambda n: _DEVIATION / n**0.25)
    return classifier.plus(changes)
