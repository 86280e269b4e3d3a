"""One model for the steps of every operation, whether or not labels have taught it that operation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Indices
from ...event_types import OBSERVATION, STEPLESS
from ...learning.linear import Scores
from ..mentions import Mentions
from ..network import Network
from ..procedure import Procedure, Procedures
from ..scores import chances
from ..word_scores import PERIPHERAL, WordScores, phase_columns
from .inputs import gather, line_inputs, order_inputs, word_inputs
from .matching import Matches
from .story import Measures, Story, own_steps
from .weighted import with_weighted_steps
from .wording import Evidence, Wording

HOPELESS = -5.5
"""A step whose log odds in a line are below this, at first reading, gets no second."""
_WORTH_PLACING = 0.02
_LEAST = 1e-6
_LEANING = 0.25
"""Added to every step's log odds: a step that is missed accuses a surgeon, and one too many does not."""


@dataclass(frozen=True)
class StepModel:
    """Only `wording` knows one operation from another. The rest weigh a pair of a line, or a word, and any step."""

    wording: Wording
    first_reading: Scores
    """Logistic regression on a line alone: a row of weights, and last a bias, for untaught steps and one for taught."""
    second_reading: Network
    placing: Network
    """Which words of a line perform a step that it tells."""

    def read(
        self,
        procedures: Procedures,
        mentions: Mentions,
        phases: WordScores,
        groups: Iterable[tuple[Procedure, Indices]],
    ) -> Iterator[WordScores]:
        """From a batch's reading as generic, one for each procedure and its occurrences."""
        roles = np.exp(phases.scores)
        story = Story(mentions, procedures, roles)
        performs, negation = np.zeros((len(roles), story.width), np.float32), phases.negation.copy()
        if len(story):
            matches, evidence = Matches.of(story), self.wording(story)
            told = with_weighted_steps(story, self._told(story, line_inputs(story, matches, evidence)))
            performs[story.words] = told[story.line] * self._shares(story, matches, evidence, told)
            negation[story.words[_denies_a_finding(story, matches, performs[story.words])]] *= -1
        for procedure, rows in groups:
            yield WordScores(procedure, rows, *_scores(procedure, roles[rows], performs[rows], negation[rows]))

    def _told(self, story: Story, inputs: Sequence[Measures]) -> Scores:
        odds = first_odds(self.first_reading, story, inputs)
        is_possible = odds > HOPELESS
        odds[is_possible] = self.second_reading.odds(second_inputs(story, inputs, odds, is_possible)) + _LEANING
        return chances(odds)

    def _shares(self, story: Story, matches: Matches, evidence: Evidence, told: Scores) -> Scores:
        """Supposing that a line tells a step, the chance that each word does. Its likeliest word is sure to."""
        shares, is_possible = 1 - story.roles[:, :1].repeat(story.width, 1), told[story.line] > _WORTH_PLACING
        shares[is_possible] = chances(
            self.placing.odds(gather(word_inputs(story, matches, evidence, told), is_possible))
        )
        shares += _LEAST
        return np.where(shares == story.best_word(shares)[story.line], 1, shares)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        networks = self.second_reading.to_arrays("own.second_reading") | self.placing.to_arrays("own.placing")
        return self.wording.to_arrays("own.wording") | {"own.first_reading": self.first_reading} | networks

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self | None:
        if "own.first_reading" not in arrays:
            return None
        return cls(
            wording=Wording.from_arrays(arrays, "own.wording"),
            first_reading=arrays["own.first_reading"],
            second_reading=Network.from_arrays(arrays, "own.second_reading"),
            placing=Network.from_arrays(arrays, "own.placing"),
        )


def _denies_a_finding(story: Story, matches: Matches, performs: Scores) -> Flags:
    """In "retroflexion showed no hernia" the step was done, and in "the ureter was not seen" it was not."""
    mentions = story.mentions
    words = mentions.word[story.words]
    is_of_its_part = (matches.at(matches.anatomy, mentions.table.theme[words]) * performs).max(1) > 0.4
    is_finding = story.roles[:, STEPLESS.index(OBSERVATION)] > 0.5
    return mentions.assertions.denied[words] & is_finding & (performs.max(1) > 0.3) & ~is_of_its_part


def _scores(procedure: Procedure, roles: Scores, performs: Scores, negation: Scores) -> tuple[Scores, Scores, Flags]:
    """What the own steps leave of a word's probability goes to its other labels, in the proportions of its roles."""
    own = [procedure.labels.index(step.id) for step in own_steps(procedure)]
    performs, rest = performs[:, : len(own)], roles[:, phase_columns(procedure)]
    rest[:, own] = 0
    # An act that fits no step is peripheral.
    rest[:, PERIPHERAL] += np.maximum(1 - rest.sum(1), 0)
    probabilities = rest * (1 - performs).prod(1, keepdims=True)
    probabilities[:, own] = performs
    probabilities += _LEAST
    is_performed = np.zeros(rest.shape, bool)
    is_performed[:, own] = performs > 0.5
    return np.log(probabilities / probabilities.sum(1, keepdims=True)), negation, is_performed


def first_odds(weights: Scores, story: Story, inputs: Sequence[Measures]) -> Scores:
    """The log odds that each line tells each step, by that line alone."""
    odds = np.zeros((2, len(story), story.width), np.float32) + weights[:, -1, None, None]
    for of_input, table in zip(weights.T, inputs):
        odds += of_input[:, None, None] * table
    is_taught = inputs[0] > 0
    return np.where(story.has_step, np.where(is_taught, odds[1], odds[0]), -np.inf)


def second_inputs(story: Story, inputs: Sequence[Measures], odds: Scores, chosen: Flags) -> Scores:
    of_the_line = gather([*inputs, odds / 3], chosen).T
    return np.array([*of_the_line, *order_inputs(story, chances(odds), chosen)], np.float32).T
