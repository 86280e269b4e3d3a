"""The order of the steps, and which of them change places from note to note."""

from itertools import pairwise

import numpy as np

from ..arrays import Indices
from .grouping import NO_STEP
from .sentences import Sentences

_SWAPPED = 0.25
"""Two neighbors may swap if this share of the notes that tell both tell the later one first."""


def arrange(sentences: Sentences, groups: Indices, steps: int) -> tuple[list[int], dict[int, list[int]]]:
    """The steps in order; and for each, the next one if the two may swap."""
    rows = np.flatnonzero(groups != NO_STEP)
    firsts = np.full((sentences.notes, steps), np.inf)
    np.minimum.at(firsts, (sentences.note[rows], groups[rows]), sentences.place[rows])
    is_told = np.isfinite(firsts)
    before = ((firsts[:, :, None] < firsts[:, None]) & is_told[:, None]).sum(0)
    usual = [np.median(firsts[is_told[:, step], step]) if is_told[:, step].any() else 1 for step in range(steps)]
    order = np.argsort(usual, kind="stable").tolist()
    # Neighbors change places until no note's majority objects. Each change lessens the disagreement, so this ends.
    while wrong := [at for at, (one, other) in enumerate(pairwise(order)) if before[other, one] > before[one, other]]:
        at = wrong[0]
        order[at], order[at + 1] = order[at + 1], order[at]
    swaps: dict[int, list[int]] = {step: [] for step in order}
    for one, other in pairwise(order):
        if before[other, one] >= max(_SWAPPED * (before[one, other] + before[other, one]), 2):
            swaps[one].append(other)
    return order, swaps
