"""A model's scores for the candidate words of one procedure's notes."""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Indices
from ..event_types import P_ACTION, STEPLESS
from ..learning.linear import Scores
from .correction import SUREST
from .procedure import PHASES, Procedure
from .scores import normalize

PERIPHERAL = STEPLESS.index(P_ACTION)


class WordScores(NamedTuple):
    """Each array has a row an occurrence."""

    procedure: Procedure
    occurrences: Indices
    scores: Scores
    """Log probabilities over `procedure.labels`."""
    negation: Scores
    """The log odds that it is negated."""
    performs: Flags | None = None
    """From a step model, the steps that it more likely performs than not. Several share one probability."""

    def changed_like(self, before: "WordScores", after: "WordScores") -> Self:
        """With the change between two readings of the whole batch as generic. Each step changes as its phase did."""
        rows, columns = self.occurrences, phase_columns(self.procedure)
        change = (after.scores[rows] - np.maximum(before.scores[rows], SUREST))[:, columns]
        negation = self.negation + after.negation[rows] - before.negation[rows]
        return self._replace(scores=normalize(np.logaddexp(self.scores, SUREST) + change), negation=negation)


def phase_columns(procedure: Procedure) -> Indices:
    """For each of a procedure's labels, the generic one that covers it."""
    return np.array([*range(len(STEPLESS)), *(len(STEPLESS) + PHASES.index(step.phase) for step in procedure.steps)])
