"""Decode a note's steps jointly along the procedure's graph. Order is a prior: any step may follow any other."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from ..event_types import STEPLESS
from .procedure import Procedure

Probabilities = NDArray[np.float64]

# How well one step follows another, against staying in the same step. No move is much worse than another: a
# sharper prior was no more accurate, and it forced steps that had been done out of order back into line.
_ONWARD, _SWAP, _ANY = 0.6, 0.4, 0.2
_SKIP = {"optional": 0.9, "routine": 0.6, "critical": 0.25}
_ACTION_BONUS = 1.4
"""An action pays for its transition and no other event does. This evens that out on average."""


def transitions(procedure: Procedure) -> Probabilities:
    """From each step, and in a last row from the start of the note, to each step."""
    return _transitions(procedure.ranks, tuple(_SKIP[step.importance] for step in procedure.steps))


@lru_cache(64)
def _transitions(ranks: tuple[int, ...], skips: tuple[float, ...]) -> Probabilities:
    weights = np.zeros((len(ranks) + 1, len(ranks)))
    for source, rank in enumerate((*ranks, -1)):
        for target, target_rank in enumerate(ranks):
            if target_rank > rank:
                skipped = [skip for skip, between in zip(skips, ranks) if rank < between < target_rank]
                weights[source, target] = _ONWARD * np.prod(skipped)
            elif target_rank == rank:
                weights[source, target] = 1 if target == source else _ONWARD if target > source else _SWAP
    return np.maximum(weights, _ANY) * _ACTION_BONUS


def decode(procedure: Procedure, alone: Probabilities, notes: Indices) -> Probabilities:
    """Each word's probabilities over `procedure.labels`, given those of all the words of its note.

    Forward-backward, whose state is the last step done. The rows are in reading order, and all notes advance together.
    """
    if not len(notes):
        return alone
    # Rows by place in the note, longest notes first, so that each turn of the loops works on one slice.
    _, firsts, note, sizes = np.unique(notes, return_index=True, return_inverse=True, return_counts=True)
    place = np.arange(len(notes)) - firsts[note]
    order = np.lexsort((note, -sizes[note], place))
    widths = np.bincount(place)
    turns = [slice(end - width, end) for end, width in zip(np.cumsum(widths).tolist(), widths.tolist())]
    stepless, acts = alone[order, : len(STEPLESS)], np.pad(alone[order, len(STEPLESS) :], ((0, 0), (0, 1)))
    stays, moves = stepless.sum(1, keepdims=True), np.pad(transitions(procedure), ((0, 0), (0, 1)))

    before, after = np.empty_like(acts), np.ones_like(acts)
    state = np.zeros((len(sizes), len(moves)))
    state[:, -1] = 1
    for turn in turns:
        before[turn] = state = state[: turn.stop - turn.start]
        state = state * stays[turn] + (state @ moves) * acts[turn]
        state /= state.sum(1, keepdims=True)
    for turn, earlier in zip(turns[:0:-1], turns[-2::-1]):
        state = after[turn] * stays[turn] + (after[turn] * acts[turn]) @ moves.T
        after[earlier][: len(state)] = state / state.sum(1, keepdims=True)

    joint = np.empty_like(alone)
    joint[order] = np.hstack(
        [stepless * (before * after).sum(1, keepdims=True), ((before @ moves) * acts * after)[:, :-1]]
    )
    return joint / joint.sum(1, keepdims=True)
