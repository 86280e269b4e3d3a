"""The default classifiers, which read a note twice: each word in its sentence, and then among the other events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..event_types import STEPLESS, TYPES
from ..learning.features import Features, Keys
from ..learning.linear import Linear, Scores
from .context import SHARPNESS, place_inputs, roles, word_inputs
from .descriptions import description_scores
from .features import antecedent_features, word_features
from .mentions import Mentions
from .network import Network
from .procedure import GENERIC, PHASES, Procedure
from .scores import in_order, normalize, row_max
from .word_scores import PERIPHERAL

_FIRST_STEP = len(STEPLESS)
_UNSEEN_MARGIN = -2.0
_HOPELESS = 1.4
"""A word whose margin for NOT_EVENT leads by this much gets no second reading."""
_TRUST, _WHOLE_NOTE = 0.9, 25
"""The second reading's share of the result, which shrinks in a note with fewer likely events than a whole one."""


@dataclass(frozen=True)
class Classifiers:
    """All but `steps` learn from every procedure at once, through the phases that all operations share."""

    name: ClassVar[str] = "situs"

    types: Linear
    phases: Linear
    second_reading: Network
    steps: Linear
    """Tells apart the steps of one phase."""

    def knows(self, procedure: Procedure) -> bool:
        main = (procedure.step_class(step) for step in procedure.steps if step.shared_kind == "main")
        return procedure.name == GENERIC or all(name in self.steps.classes for name in main)

    def scores(self, procedure: Procedure, mentions: Mentions, occurrences: Indices) -> Scores:
        """Log probabilities over `procedure.labels`, in notes of one procedure."""
        words, rows = np.unique(mentions.word[occurrences], return_inverse=True)
        # Some features name the procedure. One that it never met is read as those with no file were.
        is_met = any(name.startswith(f"{procedure.name}/") for name in self.steps.classes.tolist())
        keys = word_features(procedure.name if is_met else GENERIC, mentions, words)
        types = margins(self.types, keys, TYPES)
        alone = normalize(SHARPNESS * types)
        # A word that gets no second reading is as likely to perform one step as another.
        each_step = alone[:, _FIRST_STEP:] - np.log(np.float32(len(procedure.steps)))
        scores = np.hstack([alone[:, :_FIRST_STEP], each_step.repeat(len(procedure.steps), 1)]).take(rows, 0)

        likely = is_likely(types)
        again = np.flatnonzero(likely[rows])
        occurrences, rows = occurrences[again], (np.cumsum(likely) - 1)[rows[again]]
        words, keys, types = words.compress(likely), keys.T.compress(likely, 1).T, types.compress(likely, 0)
        phases = margins(self.phases, keys, PHASES)
        first = roles(types, phases).take(rows, 0)
        places = place_inputs(np.exp(first), mentions.note[occurrences], mentions.sentence[occurrences])
        second = self.second_reading.scores(word_inputs(mentions, words, types, phases), rows, places)
        notes = mentions.note[occurrences]
        trust = np.float32(_TRUST) * np.minimum(np.bincount(notes)[notes, None] / _WHOLE_NOTE, 1, dtype=np.float32)
        both = normalize(trust * second + (1 - trust) * first)

        phase = np.array([PHASES.index(step.phase) for step in procedure.steps])
        steps = both[:, _FIRST_STEP + phase]
        if len(set(phase)) < len(phase):
            within = self._within_phases(procedure, mentions, occurrences, keys, rows)
            for each in set(phase):
                steps[:, phase == each] += normalize(within[:, phase == each])
        # An act of a phase that the procedure lacks fits no step, which makes it peripheral.
        lacking = [_FIRST_STEP + each for each in range(len(PHASES)) if each not in phase]
        both[:, PERIPHERAL] = np.logaddexp.reduce(both[:, [PERIPHERAL, *lacking]], 1)
        scores[again] = np.hstack([both[:, :_FIRST_STEP], steps])
        return scores

    def _within_phases(
        self, procedure: Procedure, mentions: Mentions, occurrences: Indices, keys: Keys, rows: Indices
    ) -> Scores:
        classes = [procedure.step_class(step) for step in procedure.steps]
        learned = self.steps.scores(Features.of_columns([keys]))[rows] - self.steps.bias
        learned += self.steps.scores(Features.of_columns([antecedent_features(mentions, occurrences)]))
        described = description_scores(procedure.steps, mentions, occurrences)
        return in_order(learned, self.steps.classes, classes, unseen=0) + described

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        parts = (getattr(self, part.name).to_arrays(part.name) for part in fields(self))
        return {name: array for arrays in parts for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(*(part.type.from_arrays(arrays, part.name) for part in fields(cls)))  # pyright: ignore[reportAttributeAccessIssue]


def margins(svm: Linear, keys: Keys, classes: Sequence[Any]) -> Scores:
    return in_order(svm.scores_by_template(keys.T), svm.classes, classes, _UNSEEN_MARGIN)


def is_likely(types: Scores) -> Flags:
    return types[:, 0] - row_max(types[:, 1:]) < _HOPELESS
