"""What the step model weighs."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...arrays import Flags, Indices, totals
from ...event_types import STEPLESS
from ...learning.linear import Scores
from ..procedure import PHASES
from ..scores import row_max
from .matching import Matches
from .story import Measures, Story
from .wording import Evidence

_WINDOWS = (1, 3, 10_000)
_WORK = [len(STEPLESS) + PHASES.index(phase) for phase in ("access", "main", "closure")]
_UNIT = 1024
"""Chances are summed in whole numbers of this part, so that a note's sums do not depend on the notes before it."""


def gather(tables: Iterable[Measures], chosen: Flags) -> Scores:
    """A row for each chosen pair, and a column a table."""
    cells = np.flatnonzero(chosen)
    rows = cells // chosen.shape[1]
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
        *(each - row_max(each)[:, None] for each in (*described[:3], *worded)),
        # Whether some word of the line is more like this step than like any other.
        *(story.best_word(each - _best_other(each)) for each in (2 * evidence.words, matches.word_fit)),
        np.log1p(np.bincount(story.line, 1 - story.roles[:, 0]))[:, None],
        story.best_word(story.phase_chances),
        *kinds,
        story.tabulate(lambda _, step: step.importance == "optional"),
        *np.hsplit(story.best_word(_role_summary(story)), 6),
        np.log1p(lengths)[:, None] / 2,
    ]


def order_inputs(story: Story, chances: Measures, chosen: Flags) -> Iterator[Scores]:
    """What the rest of the line and of the note says: of the step itself, and of the steps before and after it.

    Each has an entry for each chosen pair.
    """
    cells = np.flatnonzero(chosen)
    lines, steps = np.divmod(cells, story.width)
    has_previous, has_next = steps > 0, steps < story.width - 1

    def at(values: Measures) -> tuple[Scores, Scores, Scores]:
        """Of the step, of the one before it, and of the one after."""
        itself, previous, following = (values.take(cells + shift, mode="clip") for shift in (0, -1, 1))
        return itself, previous * has_previous, following * has_next

    own, previous, following = at(chances)
    yield from (own, row_max(chances)[lines] - own, chances.sum(1)[lines] - own)
    yield from (_best_in_note(story, chances).take(cells) - own, previous + following)
    ranks = [
        [each.ranks[each.step_ids.index(step.id)] for step in its] for each, its in zip(story.procedures, story.steps)
    ]
    earlier, not_later = (
        story.spread([np.searchsorted(each, each, side) for each in ranks], np.intp).take(cells)
        + lines * (story.width + 1)
        for side in ("left", "right")
    )
    running = totals(np.rint(chances * _UNIT).T, np.int64).T.copy()
    line, sums = np.arange(len(story)), []
    for size in _WINDOWS:
        behind, ahead = np.maximum(line - size, story.first), np.minimum(line + 1 + size, story.stop)
        for start, stop in ((behind, line), (line + 1, ahead)):
            told = (running.take(stop, 0) - running.take(start, 0)).astype(np.float32) / _UNIT
            up_to = totals(told, np.float32)
            sums.append(up_to[lines, -1])
            yield from map(np.log1p, (*at(told), up_to.take(earlier), sums[-1] - up_to.take(not_later)))
    so_far, to_come = sums[-2:]
    step_place = steps / story.has_step.sum(1)[lines]
    yield from ((so_far + 0.5) / (so_far + to_come + 1) - step_place, np.log1p(so_far + to_come) / 3)


def word_inputs(story: Story, matches: Matches, evidence: Evidence, told: Measures) -> list[Measures]:
    """What makes a word the one that performs a step of its line, rather than another word or another step."""
    mentions, others = story.mentions, told.take(story.line, 0)
    itself, theme, obliques, likeness = matches.of_words
    measures = [2 * evidence.words, matches.word_fit, story.phase_chances]
    is_event, places = 1 - story.roles[:, :1], mentions.word[story.words]
    return [
        (evidence.taught > 0).take(story.line, 0).astype(np.float32),
        *measures,
        *(each - story.best_word(each).take(story.line, 0) for each in (*measures, is_event)),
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
