"""A small classifier that runs before the tagger, and spares it the words that are surely in no mention.

It has a tenth of the tagger's features, and learns from the tagger's own answers.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Flags, Indices
from ..learning.adapting import fit_changes
from ..learning.linear import Linear, Scores
from ..learning.softmax import fit_softmax
from ..learning.templates import Columns, Templates
from . import recognizer
from .batch import Batch

_TEMPLATES = Templates("""
stem roles name+rarity uses+rarity suffix+rarity shape+edits+rarity stem-1+stem stem+stem1 roles-1+group group+roles1
name-1+name1 is_near+stem is_near+rarity+shape
""")
_DOUBTFUL = -2
"""The tagger's log odds of a mention above which the screen learns to let a word through."""
_LEANING = 3
"""Log odds added, since a word held back is a lost mention, and one let through only costs time."""
_DEVIATION = 1.5
"""Wider than the tagger's, since few features must move as far as its many do."""


def passed(screen: Linear, batch: Batch, at: Indices) -> Indices:
    held_back, let_through = _TEMPLATES.scores(screen, _columns(batch, at)).T
    return at[let_through > held_back]


def fit(batch: Batch, at: Indices, tag_scores: Scores, is_marked: Flags) -> Linear:
    """`tag_scores` are the tagger's for the places `at`, and `is_marked` says which are in a labelled mention."""
    wanted = is_marked | (tag_scores[:, 1:].max(1) - tag_scores[:, 0] > _DOUBTFUL)
    allowed = np.column_stack([~wanted, wanted])
    screen = fit_softmax(_TEMPLATES(_columns(batch, at)), allowed, epochs=3, rate=0.15, dropout=0.3, least=3)
    return replace(screen, bias=screen.bias + np.array([0, _LEANING], np.float32))


def opened(screen: Linear, batch: Batch, marked: Indices) -> Linear:
    """The screen, changed to let through the words of newly labelled mentions."""
    if not len(marked):
        return screen
    features, wanted = _TEMPLATES(_columns(batch, marked)), np.tile([0, 1], (len(marked), 1))
    return screen.plus(
        fit_changes(features, screen.scores(features), wanted, deviations=lambda n: _DEVIATION / n**0.25)
    )


def _columns(batch: Batch, at: Indices) -> Columns:
    window = recognizer.word_columns(batch) | {"rarity": batch.rarity, "is_near": recognizer.near_a_phrase(batch)}
    columns = {name: values[at] for name, values in window.items()}
    for name in ("stem", "roles", "name"):
        columns |= {f"{name}{shift}": window[name][at + shift] for shift in (-1, 1)}
    return columns
