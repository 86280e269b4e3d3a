"""Read the steps that a file gives weighted `words` for, as the files of `situs discover` do."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Flags, Indices
from ...event_types import OBSERVATION, P_ACTION, STEPLESS
from ...learning.linear import Scores
from ..frame import FRAME_KINDS
from ..procedure import PHASES, Step
from .story import Story

WORK = ("access", "main", "closure")
ROLES = (*WORK, "frame", "peripheral", "observation")
_COLUMNS = (
    *([len(STEPLESS) + PHASES.index(phase)] for phase in WORK),
    [len(STEPLESS) + PHASES.index(phase) for phase in FRAME_KINDS],
    [STEPLESS.index(P_ACTION)],
    [STEPLESS.index(OBSERVATION)],
)
_STEM = 7
_ENDINGS = ("ation", "ing", "ion", "ed", "es", "e", "s")
_NO_STEP_IF_WORK, _NO_STEP_OTHERWISE, _NEVER = 0.0, 3.0, 100.0
"""The score that a step must beat. A sentence of findings or of side work needs clearer words than one of work."""
_PLACE_WIDTH, _PLACE_WEIGHT = 0.22, 1.5
_SUREST = 0.95


def stem(word: str) -> str:
    """ "Incised", "incising" and "incision" are one word."""
    word = word.lower()
    ending = next((each for each in _ENDINGS if word.endswith(each) and len(word) - len(each) > 2), "")
    return word.removesuffix(ending)[:_STEM]


class Lines:
    """What a file's weights are applied to: each of a story's sentences as its stems, its roles and its place."""

    def __init__(self, story: Story) -> None:
        self.story, self.note = story, story.note
        by_role = np.column_stack([story.roles[:, columns].sum(1) for columns in _COLUMNS])
        self.roles = np.zeros((len(story), len(ROLES)), np.float32)
        """How many of the line's words are expected to have each of ROLES."""
        np.add.at(self.roles, story.line, by_role)
        self.work = np.minimum(self.roles[:, : len(WORK)].sum(1), 1)

    def __len__(self) -> int:
        return len(self.note)

    @cached_property
    def may_be_step(self) -> Flags:
        frame, aside = self.roles[:, len(WORK)], self.roles[:, len(WORK) + 1 :].sum(1)
        return (self.work > 0.3) | ((aside > 0.4) & (frame < 0.5))

    @cached_property
    def place(self) -> Scores:
        """How far into its note's work a line stands, from 0 to 1. Whole numbers keep it the same in any batch."""
        lengths = np.rint(self.may_be_step * (3 + 7 * self.work)).astype(np.int64)
        totals = np.append(0, lengths.cumsum())
        first, stop = totals[self.story.first], totals[self.story.stop]
        return ((totals[1:] - lengths / 2 - first) / np.maximum(stop - first, 1)).astype(np.float32)

    @cached_property
    def no_step(self) -> Scores:
        by_work = self.work * _NO_STEP_IF_WORK + (1 - self.work) * _NO_STEP_OTHERWISE
        return np.where(self.may_be_step, by_work, _NEVER).astype(np.float32)

    @cached_property
    def stems(self) -> tuple[list[str], Indices, Indices]:
        """The distinct stems; and for each stem of each line, once, the line and the stem's number."""
        story, table = self.story, self.story.mentions.table
        names, of_word = np.unique([stem(word) for word in table.distinct], return_inverse=True)
        is_content = story.is_content[story.tokens]
        cells = story.token_line[is_content] * len(names) + of_word[table.numbers[story.tokens[is_content]]]
        lines, numbers = np.divmod(np.unique(cells), len(names))
        return names.tolist(), lines, numbers


def out_of_place(places: Scores, usual: Scores) -> Scores:
    """What each line loses with each step, for standing away from the step's usual place."""
    return (_PLACE_WEIGHT * np.log1p(((places[:, None] - usual) / _PLACE_WIDTH) ** 2)).astype(np.float32)


def step_chances(lines: Lines, rows: Indices, steps: Sequence[Step]) -> Scores:
    """For these lines, the chance of each step. What a row lacks to 1 is the chance of none."""
    names, line, number = lines.stems
    numbers = {name: each for each, name in enumerate(names)}
    weights = np.zeros((len(names) + 1, len(steps)))
    for column, step in enumerate(steps):
        for word, weight in step.words.items():
            row = numbers.get(stem(word), -1)
            weights[row, column] = max(weights[row, column], weight, key=abs)
    scores, is_own = np.zeros((len(rows), len(steps))), np.isin(line, rows)
    np.add.at(scores, rows.searchsorted(line[is_own]), weights[number[is_own]])
    is_worded = scores > 0
    usual = np.array([np.nan if step.place is None else step.place for step in steps], np.float32)
    scores -= np.nan_to_num(out_of_place(lines.place[rows], usual))
    scores = np.column_stack([np.where(is_worded, scores, -np.inf), lines.no_step[rows]])
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return (odds / odds.sum(1, keepdims=True))[:, :-1].astype(np.float32)


def with_weighted_steps(story: Story, told: Scores) -> Scores:
    """Replace the chances of the steps that have `words`. A sentence tells one of them at most."""
    columns = [[column for column, step in enumerate(steps) if step.words] for steps in story.steps]
    if not any(columns):
        return told
    lines, told = Lines(story), told.copy()
    for number, own in enumerate(columns):
        if own and len(rows := np.flatnonzero(story.procedure == number)):
            chances = step_chances(lines, rows, [story.steps[number][column] for column in own])
            is_best = np.arange(len(own)) == chances.argmax(1)[:, None]
            told[rows[:, None], own] = is_best * np.minimum(chances.sum(1, keepdims=True), _SUREST)
    return told
