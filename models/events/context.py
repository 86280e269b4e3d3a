"""The second reading's input: what the first reading made of a word, of its relatives, and of the rest of its note."""

import numpy as np

from ..arrays import Indices
from ..event_types import STEPLESS
from ..learning.features import hashes
from ..learning.linear import Scores
from ..text.table import NOTHING
from .features import meaning
from .mentions import Mentions
from .scores import normalize

SHARPNESS = np.float32(3.5)
"""From SVM margins to log odds."""
_TAGS = hashes(["VB", "VBD", "VBG", "VBN", "VBZ", "VBP", "NN", "NNS", "JJ", "IN", "TO", "DT", "CC", "RB", ",", "."])
_RELATIONS = hashes(
    ["root", "conj", "advcl", "xcomp", "ccomp", "acl", "amod", "obl", "obj", "nmod", "nsubj", "nsubj:pass"]
)
_WINDOWS = (1, 4, 12)


def roles(types: Scores, phases: Scores) -> Scores:
    """From the two SVMs' margins, log probabilities of the types that have no step and of an action in each phase."""
    types = normalize(SHARPNESS * types)
    return np.hstack([types[:, : len(STEPLESS)], types[:, len(STEPLESS) :] + normalize(SHARPNESS * phases)])


def word_inputs(mentions: Mentions, words: Indices, types: Scores, phases: Scores) -> list[Scores]:
    """Blocks of columns, with a row for each of `words`, which are all the likely events of their sentences."""
    table, own = mentions.table, np.exp(roles(types, phases))
    rows, with_none = np.zeros_like(table.places), np.pad(own, ((1, 0), (0, 0)))
    rows[words] = np.arange(1, len(words) + 1)
    relatives = table.head, table.conjunct, table.child("xcomp ccomp advcl obj"), table.subject
    tags = [table.tag[table.beside(words, offset)] == _TAGS[:, None] for offset in (-1, 0, 1)]
    negator, verb = mentions.assertions.negator[words], table.previous(table.is_verb)[words]
    denial = [mentions.assertions.denied[words], negator != NOTHING, negator > verb]
    syntax = np.vstack([*tags, table.relation[words] == _RELATIONS[:, None], denial]).T
    of_relatives = with_none.take(np.column_stack([rows[each[words]] for each in relatives]), 0)
    of_relatives = of_relatives.reshape(len(words), len(relatives) * own.shape[1])
    return [types, phases, own, of_relatives, syntax.astype(np.float32), meaning(mentions, words)]


def place_inputs(probabilities: Scores, notes: Indices, sentences: Indices) -> Scores:
    """A row for each likely event, in reading order: the roles of the events before and after it, near and far."""
    count, at = len(notes), np.arange(len(notes))
    first, last = notes.searchsorted(notes), notes.searchsorted(notes, "right")
    lines = np.cumsum(np.append(0, (np.diff(sentences) != 0) | (np.diff(notes) != 0)))[:count]
    # Whole numbers, so that the sums are exact and a note's do not depend on the notes before it.
    shares = np.rint(probabilities[:, 1:] * 1024).astype(np.uint32)
    totals = np.cumsum(np.vstack([np.zeros((1, shares.shape[1]), np.uint32), shares]), 0, np.uint32)
    starts = [np.maximum(at - size, first) for size in _WINDOWS] + [lines.searchsorted(lines), first]
    ends = [np.minimum(at + 1 + size, last) for size in _WINDOWS] + [lines.searchsorted(lines, "right"), last]

    parts = []
    for bounds, here, so_far in ((starts, at, totals[:-1]), (ends, at + 1, totals[1:])):
        # Means over the windows and the sentence; and over the rest of the note, how much there is at all.
        *near, whole = (np.abs((totals.take(bound, 0) - so_far).view(np.int32)).astype(np.float32) for bound in bounds)
        for bound, sums in zip(bounds, near):
            parts.append(sums / (1024 * (np.abs(bound - here) + 0.5)).astype(np.float32)[:, None])
        parts.append(np.log1p(whole / 1024) / 2)
    before, after = at - first, last - 1 - at
    parts.append(np.column_stack([before / (before + after + 1), 2 / (2 + before), 2 / (2 + after)]))
    return np.concatenate(parts, 1, dtype=np.float32)
