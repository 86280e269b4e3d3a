"""Group sentences into steps: by average linkage first, and then along each note, by a hidden Markov model."""

import numpy as np

from ..arrays import Indices
from ..learning.linear import Scores
from .likeness import Likeness
from .sentences import Sentences, one_hot

NO_STEP = -1
MOST_STEPS = 20
"""Their ids run from 10 to 29."""
_LINKED = 0.35
"""Two groups are one while their sentences are this likely, on average, to tell the same step."""
_SEED, _MEMBER, _MEAN_MEMBER = 0.15, 0.12, 0.22
"""How likely a sentence must be to tell a step: to start a group, to join one, and on average in a group."""
_RAREST_STEP = 0.1
"""As a share of the notes."""
_ROUNDS = 6
_BY_LIKENESS, _BY_WORDS, _BY_ORDER = 3.0, 0.7, 0.9
_SMOOTHING = 30
"""In words. So many, drawn from the whole operation, are added to each step's."""


def group_sentences(sentences: Sentences, likeness: Likeness) -> Indices:
    """Each sentence's step, or NO_STEP. The number of steps follows from where the linking stops."""
    groups = _without_rare(sentences, likeness.tells_step, _linked(likeness))
    if groups.max(initial=NO_STEP) == NO_STEP:
        return groups
    shares = one_hot(groups, groups.max() + 1)
    for _ in range(_ROUNDS):
        weights = shares * likeness.tells_step[:, None]
        scores = _BY_LIKENESS * _by_likeness(likeness, weights) + _BY_WORDS * _by_words(sentences, weights)
        shares = _along_notes(sentences, scores + np.log(weights.sum(0) + 0.1), shares)
    groups = np.where(likeness.tells_step > _MEMBER, shares.argmax(1), NO_STEP)
    return _without_rare(sentences, likeness.tells_step, groups, least_mean=_MEAN_MEMBER, most=MOST_STEPS)


def notes_of_steps(sentences: Sentences, groups: Indices, steps: int) -> Indices:
    rows = np.flatnonzero(groups != NO_STEP)
    return sentences.notes_with(rows, groups[rows], steps)


def _linked(likeness: Likeness) -> Indices:
    from scipy.cluster.hierarchy import fcluster, linkage

    groups, seeds = np.full(len(likeness.tells_step), NO_STEP), np.flatnonzero(likeness.tells_step > _SEED)
    if len(seeds) > 1:
        distances = 1 - likeness.same_step[np.ix_(seeds, seeds)][np.triu_indices(len(seeds), 1)]
        groups[seeds] = fcluster(linkage(distances, "average"), 1 - _LINKED, "distance") - 1
    return groups


def _without_rare(
    sentences: Sentences, tells_step: Scores, groups: Indices, *, least_mean: float = 0, most: int | None = None
) -> Indices:
    """Numbered again from 0. What only one note tells is that patient's story, and no step."""
    members = one_hot(groups, groups.max(initial=NO_STEP) + 1)
    notes, mass = notes_of_steps(sentences, groups, members.shape[1]), tells_step @ members
    is_step = (notes >= max(2, _RAREST_STEP * sentences.notes)) & (mass >= least_mean * members.sum(0))
    kept = np.flatnonzero(is_step)[np.argsort(-mass[is_step], kind="stable")][:most]
    numbers = np.full(members.shape[1] + 1, NO_STEP)
    numbers[kept] = np.arange(len(kept))
    return numbers[groups]


def _by_likeness(likeness: Likeness, weights: Scores) -> Scores:
    """The log of each sentence's mean likeness to each step's other sentences."""
    return np.log(likeness.same_step @ weights / (weights.sum(0) - weights + 0.3) + 0.01)


def _by_words(sentences: Sentences, weights: Scores) -> Scores:
    """Naive Bayes, with each sentence left out of the counts that it is scored by."""
    _, stems = sentences.shared_stems
    counts, usual, lengths = stems.T @ weights, stems.sum(0) / max(stems.sum(), 1), stems.sum(1, keepdims=True)
    rows, words = np.nonzero(stems)
    in_step = np.maximum(counts[words] - weights[rows], 0) + _SMOOTHING * usual[words, None]
    totals = np.maximum(counts.sum(0) - weights * lengths, 0) + _SMOOTHING
    scores = np.zeros_like(weights)
    np.add.at(scores, rows, np.log(in_step / totals[rows] / usual[words, None]))
    return scores / np.sqrt(lengths + 1)


def _along_notes(sentences: Sentences, scores: Scores, shares: Scores) -> Scores:
    """The forward-backward algorithm, with the transitions that the steps have so far."""
    follows = np.flatnonzero(np.diff(sentences.note) == 0)
    moves = np.vstack([shares[follows].T @ shares[follows + 1], shares[sentences.starts].sum(0)]) + 0.5
    moves = (moves / moves.sum(1, keepdims=True) / moves.sum(0)) ** _BY_ORDER
    moves, opening = moves[:-1] / moves[:-1].sum(1, keepdims=True), moves[-1]
    found = []
    for emissions in np.split(np.exp(scores - scores.max(1, keepdims=True)), sentences.starts[1:]):
        forward, backward = emissions.copy(), np.ones_like(emissions)
        for at in range(len(emissions)):
            forward[at] *= forward[at - 1] @ moves if at else opening
            forward[at] /= forward[at].sum()
        for at in range(len(emissions) - 1, 0, -1):
            backward[at - 1] = moves @ (emissions[at] * backward[at])
            backward[at - 1] /= backward[at - 1].sum()
        found.append(forward * backward)
    both = np.vstack(found)
    return both / both.sum(1, keepdims=True)
