"""Linear SVMs whose scores read as log odds, and a way to build on one without its training data."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.features import Features
from ..learning.linear import KeyIndex, Linear, Scores

_LOG_ODDS = 4
"""What a margin of 1 is worth, as measured on held-out folds."""
_NEVER = -12
"""The score of a class that the labels never had."""
_PRIOR_VARIANCE = 0.05
"""How far a weight is expected to move when one model builds on another."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one classifier learns from. An answer is the number of a class."""

    features: Features
    answers: NDArray[Any]
    classes: int = 2


def margins(classifier: Linear, features: Features) -> Scores:
    """The log odds of the second of two classes."""
    scores = classifier.scores(features)
    return scores[:, 1] - scores[:, 0]


def fit(lesson: Lesson, penalty: float) -> Linear:
    """Its scores have a column for every class, also for those that the answers lack."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=penalty, tol=0.01, dual=True, random_state=0)  # pyright: ignore[reportArgumentType]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = Linear.fit(svm, lesson.features, lesson.answers.astype(np.intp), least=2)
    seen = fitted.classes if len(fitted.classes) else [0]

    def widen(scores: Scores, fill: float) -> Scores:
        wide = np.full((*scores.shape[:-1], lesson.classes), fill, np.float32)
        wide[..., seen] = scores * _LOG_ODDS
        return wide

    weights = widen(fitted.weights, 0), widen(fitted.dense_weights, 0), widen(fitted.bias, _NEVER)
    return Linear(np.arange(lesson.classes), fitted.keys, *weights)


def adapt(classifier: Linear, lesson: Lesson) -> Linear:
    """Logistic regression with the classifier's weights as the prior, so that what was right already moves nothing."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    if not len(lesson.answers):
        return classifier
    seen, counts = np.unique(lesson.features.keys, return_counts=True)
    # A feature that is frequent here was frequent before, so its weight is already well known.
    variance = np.repeat(_PRIOR_VARIANCE / np.sqrt(counts), lesson.classes)
    matrix, before = KeyIndex(seen).matrix(lesson.features)[:, :-1], classifier.scores(lesson.features)
    truth = np.eye(lesson.classes)[lesson.answers.astype(np.intp)]

    def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(before + matrix @ change.reshape(len(seen), -1), axis=1)
        gradient = (matrix.T @ (np.exp(logs) - truth)).ravel() + change / variance
        return change @ (change / variance) / 2 - (logs * truth).sum(), gradient

    change = minimize(loss, np.zeros(len(seen) * lesson.classes), jac=True, method="L-BFGS-B").x
    keys = np.union1d(classifier.keys, seen)
    weights = classifier.weights[np.append(classifier.index(keys), -1)]
    weights[keys.searchsorted(seen)] += change.reshape(len(seen), -1)
    return Linear(classifier.classes, keys, weights, classifier.dense_weights, classifier.bias)
