"""A perceptron with one hidden layer that scikit-learn fits, and that is stored and applied as plain arrays."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..learning.linear import Scores

_WIDTH = 40
_BINARY_MEMBERS = 5
_UPDATES = 2500
_BATCH = 128
_ROWS_AT_ONCE = 512
"""So few that their hidden layer stays in the processor's cache."""


@dataclass(frozen=True)
class Network:
    """Its input is in two parts: a word's own, which equal sentences share, and that of its place in the note."""

    word_weights: Scores
    place_weights: Scores
    hidden_bias: Scores
    output_weights: Scores
    output_bias: Scores

    @classmethod
    def fit(cls, words: Scores, places: Scores, labels: Indices, *, classes: int, members: int) -> Self:
        """Several narrow networks, laid side by side as one, vary less from seed to seed than a wide one."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        # A row of zeros for each class gives the network an output for it, even if no label has it.
        inputs = np.zeros((len(labels) + classes, words.shape[1] + places.shape[1]), np.result_type(words, places))
        np.concatenate([words, places], axis=1, out=inputs[: len(labels)])
        labels = np.append(labels, range(classes))
        epochs = min(max(_UPDATES * _BATCH // len(labels), 4), 60)
        settings: dict[str, Any] = {"alpha": 0.05, "batch_size": min(_BATCH, len(labels)), "max_iter": epochs}
        networks = [MLPClassifier((_WIDTH,), random_state=seed, **settings) for seed in range(members)]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for member in networks:
                member.fit(inputs, labels)
        hidden = np.hstack([member.coefs_[0] for member in networks])
        parts = (
            hidden[: words.shape[1]],
            hidden[words.shape[1] :],
            np.hstack([member.intercepts_[0] for member in networks]),
            np.vstack([member.coefs_[1] for member in networks]) / members,
            np.mean([member.intercepts_[1] for member in networks], 0),
        )
        return cls(*(part.astype(np.float16).astype(np.float32) for part in parts))

    @classmethod
    def fit_binary(cls, inputs: Scores, labels: Flags) -> Self:
        """One that has a single input, and says yes or no."""
        return cls.fit(inputs[:, :0], inputs, labels.astype(np.intp), classes=2, members=_BINARY_MEMBERS)

    def odds(self, inputs: Scores) -> Scores:
        """The log odds of yes, by a network of `fit_binary`."""
        return self._output(inputs, lambda _: self.hidden_bias)[:, 0]

    def scores(self, words: Sequence[Scores], rows: Indices, places: Scores) -> Scores:
        """`words` is in blocks of columns. `rows` gives its row for each row of `places`."""
        of_words = np.empty((len(words[0]), len(self.hidden_bias)), np.float32)
        for some in _slices(len(of_words)):
            inputs = np.hstack([block[some] for block in words])
            np.add(inputs @ self.word_weights, self.hidden_bias, out=of_words[some])
        return self._output(places, lambda some: of_words.take(rows[some], 0))

    def _output(self, places: Scores, rest_of_input: Callable[[slice], Scores]) -> Scores:
        scores = np.empty((len(places), len(self.output_bias)), np.float32)
        for some in _slices(len(places)):
            hidden = places[some] @ self.place_weights
            hidden += rest_of_input(some)
            scores[some] = np.maximum(hidden, 0, out=hidden) @ self.output_weights
        return scores + self.output_bias

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}.{part.name}": getattr(self, part.name).astype(np.float16) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(*(arrays[f"{name}.{part.name}"].astype(np.float32) for part in fields(cls)))


def _slices(rows: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, rows, _ROWS_AT_ONCE))
