"""From each candidate's probabilities to events."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..event_types import ACTION, P_ACTION, STEPLESS
from ..learning.linear import Scores
from .mentions import Mentions
from .paired_steps import add_coordinated, paired_steps, rule_out_unnamed
from .procedure import Procedure
from .records import Event
from .scores import row_max
from .word_scores import WordScores

_FIRST_STEP = len(STEPLESS)
_DOUBT = {"critical": 0.08, "routine": 0.2, "optional": 0.4}
"""A step is not called absent while some word has this chance of performing it."""
_FEWEST_ACTIONS = 6
"""Fewer are a scrap of a note, in which no step is to be expected."""
_TEMPERATURE = 1.1
"""The two readings and the order count some evidence twice. Chosen by cross-validation."""


def make_events(scored: WordScores, mentions: Mentions, *, baseline: bool) -> tuple[list[int], list[Event]]:
    """The events among the candidates of one procedure's notes, and the note of each."""
    procedure, occurrences = scored.procedure, scored.occurrences
    may_be_event = scored.scores[:, 0] < np.log1p(-_DOUBT["critical"])
    real = np.flatnonzero(may_be_event & ~mentions.assertions.unreal[mentions.word[occurrences]])
    occurrences, probabilities, negated = occurrences[real], np.exp(scored.scores[real]), scored.negation[real] > 0
    pairs = [] if baseline else list(paired_steps(procedure, mentions))
    rule_out_unnamed(pairs, mentions, occurrences, probabilities)
    labels = _likeliest(probabilities)
    chosen = labels[:, None] == np.arange(len(procedure.labels))
    if scored.performs is not None:
        # A correction may have ruled out one of the steps that a word performed together.
        is_upheld = probabilities > row_max(probabilities)[:, None] / 2
        chosen |= scored.performs[real] & is_upheld & (labels >= _FIRST_STEP)[:, None]
    if not baseline:
        add_coordinated(pairs, mentions, occurrences, chosen)
        _give_benefit_of_doubt(procedure, mentions.note[occurrences], probabilities, chosen)
    kept = np.flatnonzero(~chosen[:, 0])
    occurrences, chosen, labels = occurrences[kept], chosen[kept], chosen[kept].argmax(1)
    confidence = _confidence(probabilities[kept], chosen)

    names, arguments = procedure.labels, mentions.arguments
    words, notes = mentions.word[occurrences], mentions.note[occurrences]
    steps_by_label = [() if name in STEPLESS else (name,) for name in names]
    steps: list[tuple[str, ...]] = [steps_by_label[label] for label in labels.tolist()]
    for row in np.flatnonzero(chosen.sum(1) > 1).tolist():
        steps[row] = tuple(compress(names, chosen[row]))
    instruments = arguments.instruments.names[arguments.instrument[words]]
    instruments[(labels < _FIRST_STEP) & (labels != names.index(P_ACTION))] = None
    closes = np.array([False] * _FIRST_STEP + [step.phase == "closure" for step in procedure.steps])
    instruments[closes[labels] & (instruments == "stapler")] = "staples"
    starts, ends = mentions.offsets(occurrences)
    texts = [draft.document.text for draft in mentions.drafts]
    columns = (
        mentions.sentence[occurrences].tolist(),
        starts,
        ends,
        [texts[note][start:end] for note, start, end in zip(notes.tolist(), starts, ends)],
        mentions.table.lemmas[words].tolist(),
        np.array([*STEPLESS, ACTION], object)[np.minimum(labels, _FIRST_STEP)].tolist(),
        steps,
        negated[kept].tolist(),
        confidence.tolist(),
        instruments.tolist(),
        arguments.parts.names[mentions.anatomy[occurrences]].tolist(),
    )
    return notes.tolist(), list(map(Event._make, zip(*columns)))


def _likeliest(probabilities: Scores) -> Indices:
    """The likeliest type and then, for an action, the likeliest step."""
    types = np.column_stack([probabilities[:, :_FIRST_STEP], probabilities[:, _FIRST_STEP:].sum(1)]).argmax(1)
    return np.where(types == _FIRST_STEP, _FIRST_STEP + probabilities[:, _FIRST_STEP:].argmax(1), types)


def _confidence(probabilities: Scores, chosen: Flags) -> NDArray[np.float64]:
    softened = probabilities.astype(float) ** (1 / _TEMPERATURE)
    return ((softened * chosen).sum(1) / softened.sum(1)).round(4)


def _give_benefit_of_doubt(procedure: Procedure, notes: Indices, probabilities: Scores, chosen: Flags) -> None:
    """Give each step that a note lacks to its likeliest word, in place. A false "missing" accuses a surgeon."""
    width = chosen.shape[1]
    rows, labels = np.divmod(np.flatnonzero(chosen), width)
    counts = np.bincount(notes[rows] * width + labels, minlength=(notes.max(initial=0) + 1) * width).reshape(-1, width)
    # Nothing is lacking from a scrap of a note, and only steps can be lacking.
    is_scrap = counts[:, _FIRST_STEP:].sum(1) < _FEWEST_ACTIONS
    counts[is_scrap] = 1
    counts[:, :_FIRST_STEP] = 1
    doubts = np.array([1] * _FIRST_STEP + [_DOUBT[step.importance] for step in procedure.steps])
    rows, steps = np.divmod(np.flatnonzero((probabilities >= doubts) & (counts == 0)[notes]), width)
    for index in np.argsort(-probabilities[rows, steps], kind="stable").tolist():
        row, step, count = rows[index], steps[index], counts[notes[rows[index]]]
        if not count[step]:
            # The word keeps the steps that no other word has.
            given_up = chosen[row] & ((count > 1) | (np.arange(len(count)) < _FIRST_STEP))
            count[_FIRST_STEP:] -= given_up[_FIRST_STEP:]
            chosen[row, given_up], chosen[row, step], count[step] = False, True, 1
