"""The sentences and the likely events of a batch's notes, laid out against the steps of each note's operation."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Groups, Indices, in_each_row, ranges
from ...event_types import STEPLESS
from ...learning.linear import Scores
from ...text.table import NOTHING, either
from ..frame import FRAME_KINDS
from ..mentions import Mentions
from ..procedure import GENERIC, PHASES, Procedure, Procedures, Step

Measures = NDArray[np.floating]
"""A table with a column a step, or with one column that holds for all steps."""

_LIKELY = 0.15
_BLOCK = 8
"""NumPy sums a row in blocks of this size, so padding to a multiple of it changes no sum."""


def own_steps(procedure: Procedure) -> tuple[Step, ...]:
    """The steps that a word's phase does not settle: all but those of the frame, and none of the generic ones."""
    phases = [step.phase for step in procedure.steps]
    settled = PHASES if procedure.name == GENERIC else FRAME_KINDS
    return tuple(step for step in procedure.steps if step.phase not in settled or phases.count(step.phase) > 1)


class Story:
    """A line is one sentence of a narrative. A table has a row a line, or a word, and a column a step.

    All operations share the columns, so a batch costs the same however many it holds. `has_step` marks those in use.
    """

    def __init__(self, mentions: Mentions, procedures: Procedures, roles: Scores) -> None:
        """`roles` has each occurrence's probabilities of the types that have no step, and then of the phases."""
        names = dict.fromkeys(draft.procedure for draft in mentions.drafts if draft.procedure)
        self.mentions = mentions
        self.procedures = [procedures[name] for name in names if own_steps(procedures[name])]
        self.steps = [own_steps(procedure) for procedure in self.procedures]
        self.width = -(-max(map(len, self.steps), default=1) // _BLOCK) * _BLOCK
        numbers = {procedure.name: number for number, procedure in enumerate(self.procedures)}
        of_note = np.array([numbers.get(draft.procedure or "", -1) for draft in mentions.drafts], np.intp)

        # The likeliest event of each sentence is kept however unlikely it is: "Out in bag" tells a step too.
        is_event = 1 - roles[:, 0]
        likeliest = np.zeros(len(mentions.distinct), np.float32)
        np.maximum.at(likeliest, mentions.line, is_event)
        is_kept = is_event >= np.minimum(likeliest[mentions.line], _LIKELY)
        self.words = np.flatnonzero(is_kept & (of_note[mentions.note] >= 0))
        """Among the occurrences."""
        self.roles = roles[self.words]
        lines, first_word, self.line = np.unique(mentions.line[self.words], True, True)
        self._words_by_line = Groups(first_word, len(self.words))
        self.note, self.sentence = (each[self.words[first_word]] for each in (mentions.note, mentions.sentence))
        self.procedure = of_note[self.note]
        self.first, self.stop = self.note.searchsorted(self.note), self.note.searchsorted(self.note, "right")
        """Each line's note has the lines from `first` up to `stop`."""

        table, distinct = mentions.table, mentions.distinct[lines]
        self.token_line, self.tokens = ranges(table.begins[distinct], table.stops[distinct])
        """Every word of every line, as a place in the table."""
        self.first_token = self.token_line.searchsorted(np.arange(len(lines)))

    def __len__(self) -> int:
        return len(self.note)

    def tabulate(self, value: Callable[[Procedure, Step], Any], dtype: type = np.float32) -> NDArray[Any]:
        """A property of each step, with a row a line."""
        return self.spread(
            [[value(each, step) for step in steps] for each, steps in zip(self.procedures, self.steps)], dtype
        )

    def spread(self, values: Sequence[Sequence[Any] | NDArray[Any]], dtype: type = np.float32) -> NDArray[Any]:
        """From a value for each step of each procedure, a row a line."""
        table = np.zeros((len(values), self.width), dtype)
        for row, of_steps in zip(table, values):
            row[: len(of_steps)] = of_steps
        return table.take(self.procedure, 0)

    def token(self, places: Indices) -> Indices:
        """From a place in the sentence of each word, its number among the tokens."""
        first = self.first_token[self.line]
        return first + (places - self.tokens[first]) * (places != NOTHING)

    @cached_property
    def meant(self) -> Indices:
        """The tokens, with what it stands for in place of each pronoun that is acted on."""
        mentions, theme = self.mentions, self.mentions.table.theme
        antecedent, meant = mentions.antecedent[self.words], self.tokens.copy()
        referent = either(mentions.arguments.anatomy[antecedent], theme[antecedent])
        meant[self.token(theme[mentions.word[self.words]])[antecedent != NOTHING]] = referent[antecedent != NOTHING]
        return meant

    def best_word(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a row a word, the largest in each line."""
        return self._words_by_line.reduce(np.maximum, values)

    @cached_property
    def has_step(self) -> Flags:
        return self.spread([[True] * len(steps) for steps in self.steps], bool)

    @cached_property
    def phase_chances(self) -> Scores:
        """For each word and step, the chance that the word is an action of that step's phase."""
        columns = self.tabulate(lambda _, step: len(STEPLESS) + PHASES.index(step.phase), np.intp)
        return in_each_row(self.roles, columns.take(self.line, 0)) * self.has_step.take(self.line, 0)

    @cached_property
    def is_content(self) -> Flags:
        """For each place of the table, whether its word says something: no number, mark or function word."""
        table = self.mentions.table
        is_word = np.array([word[:1].isalpha() for word in table.distinct])
        return (is_word & ~table.spellings.listed(self.mentions.lexicon.cues["function_words"]))[table.numbers]
