"""A small model on top of another, which a few labels can fit in a moment and cannot spoil."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from ..event_types import ACTION, NOT_EVENT, STEPLESS
from ..labels.records import EventLabel
from ..learning.adapting import fit_changes
from ..learning.features import Features, Keys
from ..learning.linear import Linear, Scores
from ..text.vectors import word_vectors
from .procedure import Procedure
from .scores import in_order, normalize

_NEGATED = "(negated)"
_DEVIATION, _FAMILIAR_DEVIATION = 0.5, 0.25
"""How far a weight may be expected to move, as a standard deviation."""
_HELD_DEVIATION = 0.6
"""The same where unlabelled words hold a weight back from whatever it should not change."""
_UNLABELLED = 100
SUREST = np.float32(-7.5)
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
        arrays = {name: array[rows] for name, array in vars(self).items() if isinstance(array, np.ndarray)}
        return replace(self, **arrays)

    @property
    def type_scores(self) -> Scores:
        """Log probabilities over TYPES, of which ACTION is the last."""
        stepless, steps = np.hsplit(self.scores, [len(STEPLESS)])
        return np.column_stack([stepless, np.logaddexp.reduce(steps, 1)])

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
    def fit(cls, candidates: Candidates, labels: Sequence[EventLabel]) -> Self:
        """From a label for each of the first candidates. Any others should keep the scores that they have.

        People label mistakes, and without the others a correction would learn that the model is usually wrong.
        """
        classes, features = candidates.procedure.labels, correction_features(candidates.keys, candidates.vectors)
        fit = partial(
            fit_changes,
            features,
            deviations=partial(_deviations, words=len(candidates), labels=len(labels), familiar=candidates.familiar),
            dense_deviation=_FAMILIAR_DEVIATION if candidates.familiar else 2 * _DEVIATION,
        )
        targets = np.array([[name in label.targets for name in classes] for label in labels], float)
        # A weight for each label, and one that all the steps share.
        is_step = np.arange(len(classes)) >= len(STEPLESS)
        scores = np.maximum(candidates.scores, SUREST)
        by_label = fit(
            scores,
            _with_unlabelled(targets / targets.sum(1, keepdims=True), scores),
            effects=np.vstack([np.eye(len(classes)), is_step]),
        )
        # Affirmed, then negated. A word that is no event is neither.
        polarity = np.array([[label.event_type != NOT_EVENT and not label.negated, label.negated] for label in labels])
        odds = np.column_stack([np.zeros(len(candidates), np.float32), candidates.negation])
        by_negation = fit(odds, _with_unlabelled(polarity, odds), effects=np.array([[0, 1]]))
        names = np.array([*classes, ACTION, _NEGATED])
        coefficients = np.hstack([by_label.coefficients, by_negation.coefficients])
        return cls(candidates.procedure.name, Linear.of(names, by_label.keys, coefficients, np.zeros(len(names))))

    def __call__(self, candidates: Candidates) -> Candidates:
        """The candidates with their scores corrected, as a model that holds this correction gives them."""
        features = correction_features(candidates.keys, candidates.vectors)
        scores, negation = self.correct(candidates.procedure, features, candidates.scores, candidates.negation)
        return replace(candidates, scores=scores, negation=negation)

    def correct(
        self, procedure: Procedure, features: Features, scores: Scores, negation: Scores
    ) -> tuple[Scores, Scores]:
        added = self.linear.scores(features)
        to_every_step, to_negation = added[:, -2], added[:, -1]
        scores = np.maximum(scores, SUREST) + in_order(added, self.linear.classes, procedure.labels, unseen=0)
        scores[:, len(STEPLESS) :] += to_every_step[:, None]
        return normalize(scores), negation + to_negation


def _with_unlabelled(targets: NDArray[Any], scores: Scores) -> NDArray[np.float64]:
    return np.vstack([targets, np.exp(normalize(scores[len(targets) :]))])


def _deviations(counts: Indices, *, words: int, labels: int, familiar: bool) -> NDArray[np.float64]:
    if not familiar:
        return np.full(len(counts), _DEVIATION)
    # What all the labelled words have in common says more about how they were picked than about other words.
    rarity = np.log1p(max(words, _UNLABELLED) / counts)
    deviation = np.interp(labels / words, [0, 1], [_HELD_DEVIATION, _FAMILIAR_DEVIATION])
    return deviation * rarity / rarity.max()


def correction_features(keys: Keys, vectors: Indices) -> Features:
    dense = word_vectors().table[vectors]
    return Features.of_columns([keys], dense.reshape(len(keys), dense.shape[1] * dense.shape[2]))
