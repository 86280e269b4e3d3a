"""The first paper's method, as the baseline: linear SVMs on F1 to F5, one step a mention, and no order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from ..event_types import ACTION, TYPES
from ..learning.features import Features
from ..learning.linear import Linear, Scores
from .examples import Examples
from .features import paper_features
from .mentions import Mentions
from .procedure import Procedure
from .scores import in_order, normalize

_SHARPNESS = 4.0
"""From SVM margins to something like log odds."""


@dataclass(frozen=True)
class PaperClassifiers:
    name: ClassVar[str] = "paper"

    types: Linear
    steps: Mapping[str, Linear]
    """By procedure."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        from sklearn.svm import LinearSVC

        def svm(rows: Indices, labels: NDArray[Any]) -> Linear:
            features = _features(examples.mentions, examples.occurrences[rows])
            return Linear.fit(LinearSVC(C=0.3, random_state=0), features, labels[rows])

        actions = examples.types == ACTION
        steps = {
            str(name): svm(np.flatnonzero(actions & (examples.procedures == name)), examples.targets)
            for name in np.unique(examples.procedures[actions])
        }
        return cls(svm(np.arange(len(actions)), examples.types), steps)

    def knows(self, procedure: Procedure) -> bool:
        return procedure.name in self.steps

    def scores(self, procedure: Procedure, mentions: Mentions, occurrences: Indices) -> Scores:
        features = _features(mentions, occurrences)
        types = normalize(_SHARPNESS * in_order(self.types.scores(features), self.types.classes, TYPES))
        steps = np.zeros((len(occurrences), len(procedure.steps)), np.float32)
        if classifier := self.steps.get(procedure.name):
            steps = _SHARPNESS * in_order(classifier.scores(features), classifier.classes, procedure.step_ids)
        return np.hstack([types[:, :-1], types[:, -1:] + normalize(steps)])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self.types.to_arrays("types") | {"procedures": np.array(list(self.steps), str)}
        for index, classifier in enumerate(self.steps.values()):
            arrays |= classifier.to_arrays(f"steps{index}")
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        steps = {name: Linear.from_arrays(arrays, f"steps{i}") for i, name in enumerate(arrays["procedures"].tolist())}
        return cls(Linear.from_arrays(arrays, "types"), steps)


def _features(mentions: Mentions, occurrences: Indices) -> Features:
    return Features.of_columns([paper_features(mentions.table, mentions.word[occurrences])])
