"""From each candidate's probabilities to events."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from ..event_types import ACTION, P_ACTION, STEPLESS
from ..learning.features import hashes
from ..learning.linear import Scores
from .mentions import Mentions
from .procedure import Procedure
from .records import Event

_FIRST_STEP = len(STEPLESS)
_BENEFIT_OF_DOUBT = 0.15
"""A step is not called missing while some word has this chance of performing it."""
_FEWEST_ACTIONS = 6
"""Fewer are a scrap of a note, in which no step is to be expected."""
_TEMPERATURE = 1.25
"""The two readings and the order count some evidence twice. Chosen by cross-validation."""


def make_events(
    procedure: Procedure, mentions: Mentions, occurrences: Indices, scores: Scores, negation: Scores, *, baseline: bool
) -> tuple[Indices, list[Event]]:
    """The events among the candidates of one procedure's notes, and the note of each."""
    real = (scores[:, 0] < np.log1p(-_BENEFIT_OF_DOUBT)) & ~mentions.assertions.unreal[mentions.word[occurrences]]
    occurrences, probabilities, negated = occurrences[real], np.exp(scores[real]), negation[real] > 0
    labels = _likeliest(probabilities)
    seconds = np.zeros_like(labels)
    if not baseline:
        seconds = _coordinated(procedure, mentions, occurrences, labels)
        _give_benefit_of_doubt(mentions.note[occurrences], probabilities, labels, seconds)
    kept = np.flatnonzero(labels)
    occurrences, labels, seconds = occurrences[kept], labels[kept], seconds[kept]
    confidence = _confidence(probabilities[kept], labels, seconds)

    names, arguments = procedure.labels, mentions.arguments
    words, notes = mentions.word[occurrences], mentions.note[occurrences]
    steps_by_label = [() if name in STEPLESS else (name,) for name in names]
    steps: list[tuple[str, ...]] = [steps_by_label[label] for label in labels.tolist()]
    for row in np.flatnonzero(seconds).tolist():
        steps[row] = tuple(names[label] for label in sorted((labels[row], seconds[row])))
    instruments = arguments.instruments.names[arguments.instrument[words]]
    instruments[(labels < _FIRST_STEP) & (labels != names.index(P_ACTION))] = None
    closes = np.array([False] * _FIRST_STEP + [step.phase == "closure" for step in procedure.steps])
    instruments[closes[labels] & (instruments == "stapler")] = "staples"
    spans = mentions.spans(occurrences)
    columns = (
        mentions.sentence[occurrences].tolist(),
        [start for start, _ in spans],
        [end for _, end in spans],
        [mentions.drafts[note].document.text[start:end] for note, (start, end) in zip(notes.tolist(), spans)],
        mentions.table.lemmas[words].tolist(),
        np.array([*STEPLESS, ACTION], object)[np.minimum(labels, _FIRST_STEP)].tolist(),
        steps,
        negated[kept].tolist(),
        confidence.tolist(),
        instruments.tolist(),
        arguments.parts.names[mentions.anatomy[occurrences]].tolist(),
    )
    return notes, list(map(Event._make, zip(*columns)))


def _likeliest(probabilities: Scores) -> Indices:
    """The likeliest type and then, for an action, the likeliest step."""
    types = np.column_stack([probabilities[:, :_FIRST_STEP], probabilities[:, _FIRST_STEP:].sum(1)]).argmax(1)
    return np.where(types == _FIRST_STEP, _FIRST_STEP + probabilities[:, _FIRST_STEP:].argmax(1), types)


def _confidence(probabilities: Scores, labels: Indices, seconds: Indices) -> NDArray[np.float64]:
    softened, rows = probabilities.astype(float) ** (1 / _TEMPERATURE), np.arange(len(labels))
    chosen = softened[rows, labels] + np.where(seconds > 0, softened[rows, seconds], 0)
    return (chosen / softened.sum(1)).round(4)


def _coordinated(procedure: Procedure, mentions: Mentions, occurrences: Indices, labels: Indices) -> Indices:
    """Another step that each word performs, or 0: two steps that may swap, done to their two parts in one breath."""
    arguments, seconds = mentions.arguments, np.zeros_like(labels)
    anatomy = mentions.anatomy[occurrences]
    pairs = arguments.parts.keys[np.column_stack([anatomy, arguments.partner[anatomy]])]
    named = {
        i: np.isin(pairs, hashes(mentions.parts_of(step))) for i, step in enumerate(procedure.steps) if step.anatomy
    }
    for one, other in permutations(named, 2):
        if procedure.ranks[one] == procedure.ranks[other]:
            both = (named[one] & named[other][:, ::-1]).any(1)
            seconds[both & (labels == _FIRST_STEP + one)] = _FIRST_STEP + other
    return seconds


def _give_benefit_of_doubt(notes: Indices, probabilities: Scores, labels: Indices, seconds: Indices) -> None:
    """Give each step that a note lacks to its likeliest word, in place. A false "missing" accuses a surgeon."""
    counts = np.zeros((notes.max(initial=0) + 1, probabilities.shape[1]), int)
    np.add.at(counts, (np.tile(notes, 2), np.append(labels, seconds)), 1)
    # Nothing is lacking from a scrap of a note, and only steps can be lacking.
    is_scrap = counts[:, _FIRST_STEP:].sum(1) < _FEWEST_ACTIONS
    counts[is_scrap] = 1
    counts[:, :_FIRST_STEP] = 1
    rows, steps = np.nonzero((probabilities >= _BENEFIT_OF_DOUBT) & (counts[notes] == 0))
    for index in np.argsort(-probabilities[rows, steps], kind="stable").tolist():
        row, step, count = rows[index], steps[index], counts[notes[rows[index]]]
        if count[step] or seconds[row]:
            continue
        if labels[row] >= _FIRST_STEP and count[labels[row]] == 1:
            seconds[row] = step
        else:
            count[labels[row]] -= 1
            labels[row] = step
        count[step] = 1
