"""What the step model weighs."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...arrays import Flags, Indices
from ...event_types import STEPLESS
from ...learning.linear import Scores
from ..procedure import PHASES
from .matching import Matches
from .story import Measures, Story
from .wording import Evidence

_WINDOWS = (1, 3, 10_000)
_WORK = [len(STEPLESS) + PHASES.index(phase) for phase in ("access", "main", "closure")]
_UNIT = 1024
"""Chances are summed in whole numbers of this part, so that a note's sums do not depend on the notes before it."""


def gather(tables: Iterable[Measures], chosen: Flags) -> Scores:
    """A row for each chosen pair, and a column a table."""
    rows, cells = np.nonzero(chosen)[0], np.flatnonzero(chosen)
    return np.array([each.take(cells if each.shape[1] > 1 else rows) for each in tables], np.float32).T


def line_inputs(story: Story, matches: Matches, evidence: Evidence) -> list[Measures]:
    """What a line says of a step by itself."""
    described = matches.of_lines
    worded = [2 * evidence.lines, 2 * story.best_word(evidence.words)]
    is_taught = (evidence.taught > 0).astype(np.float32)
    lengths = np.diff(story.first_token, append=len(story.tokens))
    kinds = [story.tabulate(lambda _, step, phase=phase: step.phase == phase) for phase in ("access", "closure")]
    return [
        is_taught,
        np.log1p(evidence.taught) / 3,
        *worded,
        *(each.clip(0, 0.5) * 2 for each in worded),
        *described,
        *(each - each.max(1, keepdims=True) for each in (*described[:3], *worded)),
        # Whether some word of the line is more like this step than like any other.
        *(story.best_word(each - _best_other(each)) for each in (2 * evidence.words, matches.word_fit)),
        np.log1p(np.bincount(story.line, 1 - story.roles[:, 0]))[:, None],
        story.best_word(story.phase_chances),
        *kinds,
        story.tabulate(lambda _, step: step.importance == "optional"),
        *np.hsplit(story.best_word(_role_summary(story)), 6),
        np.log1p(lengths)[:, None] / 2,
    ]


def order_inputs(story: Story, chances: Measures) -> Iterator[Measures]:
    """What the rest of the line and of the note says: of the step itself, and of the steps before and after it."""
    yield from (chances, chances.max(1, keepdims=True) - chances, chances.sum(1, keepdims=True) - chances)
    yield from (_best_in_note(story, chances) - chances, _shifted(chances, 1) + _shifted(chances, -1))
    ranks = [[each.ranks[each.steps.index(step)] for step in own] for each, own in zip(story.procedures, story.steps)]
    earlier, not_later = (
        story.spread([np.searchsorted(each, each, side) for each in ranks], np.intp) for side in ("left", "right")
    )
    totals = np.pad(np.rint(chances * _UNIT).astype(np.int64), ((1, 0), (0, 0))).cumsum(0)
    at, sums = np.arange(len(story)), []
    row_starts = at[:, None] * (story.width + 1)
    for size in _WINDOWS:
        for start, stop in ((np.maximum(at - size, story.first), at), (at + 1, np.minimum(at + 1 + size, story.stop))):
            told = (totals.take(stop, 0) - totals.take(start, 0)).astype(np.float32) / _UNIT
            up_to = np.pad(told, ((0, 0), (1, 0))).cumsum(1)
            sums.append(up_to[:, -1:])
            before, after = up_to.take(row_starts + earlier), sums[-1] - up_to.take(row_starts + not_later)
            yield from map(np.log1p, (told, _shifted(told, 1), _shifted(told, -1), before, after))
    so_far, to_come = sums[-2:]
    step_place = np.arange(story.width) / story.has_step.sum(1, keepdims=True)
    yield from ((so_far + 0.5) / (so_far + to_come + 1) - step_place, np.log1p(so_far + to_come) / 3)


def word_inputs(story: Story, matches: Matches, evidence: Evidence, told: Measures) -> list[Measures]:
    """What makes a word the one that performs a step of its line, rather than another word or another step."""
    mentions, others = story.mentions, told[story.line]
    itself, theme, obliques, likeness = matches.of_words
    measures = [2 * evidence.words, matches.word_fit, story.phase_chances]
    is_event, places = 1 - story.roles[:, :1], mentions.word[story.words]
    return [
        (evidence.taught[story.line] > 0).astype(np.float32),
        *measures,
        *(each - story.best_word(each)[story.line] for each in (*measures, is_event)),
        *(_best_other(each * others) for each in measures),
        others.sum(1, keepdims=True) - others,
        *(itself, theme, obliques, likeness, is_event),
        *np.hsplit(_role_summary(story), 6),
        mentions.table.is_verb[places, None].astype(np.float32),
        mentions.assertions.denied[places, None].astype(np.float32),
        np.log(np.bincount(story.line))[story.line, None],
    ]


def _role_summary(story: Story) -> Measures:
    """Each word's chance of being a peripheral act, an observation, access, main work, closure, and of the frame."""
    work = story.roles[:, _WORK]
    return np.column_stack([story.roles[:, 1:3], work, story.roles[:, len(STEPLESS) :].sum(1) - work.sum(1)])


def _best_in_note(story: Story, values: Measures) -> Measures:
    firsts: Indices = np.unique(story.first)
    return np.maximum.reduceat(values, firsts)[firsts.searchsorted(story.first)]


def _best_other(values: Measures) -> Measures:
    """For each step, the largest value of another."""
    second, best = np.hsplit(np.sort(values, 1)[:, -2:], 2)
    return np.where(values == best, second, best)


def _shifted(values: Measures, steps: int) -> Measures:
    """For each step, the value of the one before it, or with -1 of the one after."""
    shifted = np.roll(values, steps)
    shifted[:, min(steps, 0)] = 0
    return shifted
