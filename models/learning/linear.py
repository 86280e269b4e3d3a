"""A linear classifier that scikit-learn fits, and that is stored and applied as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from .features import ABSENT, Features, Keys

Scores = NDArray[np.float32]

_KEYS_AT_ONCE = 1 << 16
"""So few that the work on them stays in the processor's cache."""


class KeyIndex:
    """Finds keys among a model's sorted ones. Hashes spread evenly, so their top bits say where to start looking."""

    def __init__(self, keys: Keys) -> None:
        self.shift = np.uint32(max(30 - len(keys).bit_length(), 0))
        buckets_to_each = np.diff(keys >> self.shift, prepend=-1, append=(1 << 32 - int(self.shift)) - 1)
        self.firsts = np.arange(len(keys) + 1, dtype=np.int32).repeat(buckets_to_each)
        self.keys = np.append(keys, np.uint32(0xFFFFFFFF))

    def __call__(self, wanted: Keys) -> NDArray[np.int32]:
        """The position of each key, or the number of keys for one that is not there."""
        if len(wanted) <= _KEYS_AT_ONCE:
            return self._find(wanted)
        places = np.empty(len(wanted), np.int32)
        for first in range(0, len(wanted), _KEYS_AT_ONCE):
            places[first : first + _KEYS_AT_ONCE] = self._find(wanted[first : first + _KEYS_AT_ONCE])
        return places

    def _find(self, wanted: Keys) -> NDArray[np.int32]:
        # Every index is in range, and `take` is quicker when it need not be ready to raise.
        places = self.firsts.take(wanted >> self.shift, mode="clip")
        found = self.keys.take(places, mode="clip")
        behind = np.flatnonzero(found < wanted)
        while len(behind):
            places[behind] = onward = places[behind] + 1
            found[behind] = keys = self.keys.take(onward)
            behind = behind.compress(keys < wanted[behind])
        return np.maximum(places, (found != wanted) * np.int32(len(self.keys) - 1), out=places)

    def matrix(self, features: Features) -> sparse.csr_matrix:
        """A column a key, and a last one that counts the unknown keys."""
        entries = np.ones(len(features.keys), np.float32), self(features.keys), features.bounds.astype(np.int32)
        return sparse.csr_matrix(entries, (len(features), len(self.keys)))


@dataclass(frozen=True)
class Linear:
    """`scores` has a column for each of `classes`, also when there are only two."""

    classes: NDArray[Any]
    keys: Keys
    weights: Scores
    """A row a key, and a last row of zeros for unknown keys."""
    dense_weights: Scores
    bias: Scores

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @classmethod
    def fit(
        cls, estimator: Any, features: Features, labels: ArrayLike, *, weights: ArrayLike | None = None, least: int = 1
    ) -> Self:
        """Fit a scikit-learn linear classifier on the features that occur at least `least` times."""
        keys, counts = np.unique(features.keys, return_counts=True)
        keys = keys[(counts >= least) & (keys != ABSENT)]
        matrix = KeyIndex(keys).matrix(features)[:, : len(keys)]
        matrix.sum_duplicates()
        if features.dense is not None:
            matrix = sparse.hstack([matrix, sparse.csr_matrix(features.dense)], "csr")
        classes = np.unique(labels)
        if len(classes) < 2:
            coefficients, bias = np.zeros((matrix.shape[1], 1)), np.ones(1)  # pyright: ignore[reportOptionalSubscript]
        else:
            estimator.fit(matrix, labels, sample_weight=weights)
            coefficients, bias = estimator.coef_.T, np.atleast_1d(estimator.intercept_)
        if len(classes) == 2:
            # Halved, so that the difference of the two scores is the estimator's own margin.
            coefficients, bias = coefficients * [-0.5, 0.5], bias * [-0.5, 0.5]
        return cls.of(classes, keys, coefficients, bias)

    @classmethod
    def of(cls, classes: NDArray[Any], keys: Keys, coefficients: NDArray[Any], bias: NDArray[Any]) -> Self:
        """`coefficients` has a row for each key, and then one for each dense value."""
        # Rounded as it will be stored, so that a model scores the same before and after it is saved.
        coefficients = coefficients.astype(np.float16).astype(np.float32)
        padded = np.pad(coefficients[: len(keys)], ((0, 1), (0, 0)))
        return cls(classes, keys, np.ascontiguousarray(padded), coefficients[len(keys) :], bias.astype(np.float32))

    @property
    def coefficients(self) -> Scores:
        """As `of` takes them."""
        return np.vstack([self.weights[:-1], self.dense_weights])

    def plus(self, other: "Linear") -> Self:
        """The classifier whose scores are the sum of both, which have the same classes and dense values."""
        keys = np.union1d(self.keys, other.keys)
        coefficients = [np.vstack([each.weights[each.index(keys)], each.dense_weights]) for each in (self, other)]
        return self.of(self.classes, keys, np.add(*coefficients), self.bias + other.bias)

    def scores(self, features: Features) -> Scores:
        scores = self.index.matrix(features) @ self.weights + self.bias
        if features.dense is not None:
            scores += features.dense @ self.dense_weights
        return scores

    def scores_by_template(self, keys: Keys) -> Scores:
        """The same for a table with a row a template and a column an item, which is quicker for many items."""
        weights, size = self._aligned_weights, _KEYS_AT_ONCE // len(keys)
        scores = np.zeros((keys.shape[1], weights.shape[1]), np.float32)
        for first in range(0, len(scores), size):
            places = self.index(keys[:, first : first + size].ravel()).reshape(len(keys), -1)
            weights.take(places, 0, mode="clip").sum(0, out=scores[first : first + size])
        return scores[:, : len(self.bias)] + self.bias

    def log_odds(self, features: Features) -> Scores:
        """Of the second of two classes."""
        odds = self.index.matrix(features) @ self._odds_by_key + (self.bias[1] - self.bias[0])
        if features.dense is not None:
            by_class = features.dense @ self.dense_weights
            odds += by_class[:, 1] - by_class[:, 0]
        return odds

    @cached_property
    def _aligned_weights(self) -> Scores:
        """NumPy takes rows of 16 or 32 bytes twice as fast as those in between."""
        return np.pad(self.weights, ((0, 0), (0, 8 - len(self.bias)))) if 4 < len(self.bias) < 8 else self.weights

    @cached_property
    def _odds_by_key(self) -> Scores:
        return self.weights[:, 1] - self.weights[:, 0]

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        arrays = {part.name: getattr(self, part.name) for part in fields(self)}
        arrays["weights"] = self.weights.astype(np.float16)
        return {f"{name}.{part}": array for part, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        parts = {part.name: arrays[f"{name}.{part.name}"] for part in fields(cls)}
        return cls(**{**parts, "weights": parts["weights"].astype(np.float32)})
