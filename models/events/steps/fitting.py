"""Fit the step model, from labels on sentences, on words or on both."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Flags, Indices
from ...event_types import STEPLESS
from ...labels.records import LabelledNote
from ...learning.features import Features, Keys, hashes
from ...learning.linear import Scores
from ..network import Network
from .inputs import gather, line_inputs, word_inputs
from .matching import Matches
from .model import HOPELESS, StepModel, first_odds, second_inputs
from .story import Story
from .teaching import Rows, fit_wording
from .wording import Evidence, TaughtStep, Wording, event_features, line_features

_LINE_PENALTY, _WORD_PENALTY = 0.3, 0.7
_MOST_PAIRS = 50_000
_FEWEST_MARKS = 200


class _Labels(NamedTuple):
    """A story's labels. Each table has a column a step."""

    told: Flags
    is_labelled: Flags
    """For each line, whether it is known which steps it tells."""
    performs: Flags
    """For each word, as far as words were labelled."""

    @classmethod
    def of(cls, story: Story, notes: Sequence[LabelledNote]) -> Self:
        columns = [{step.id: column for column, step in enumerate(steps)} for steps in story.steps]
        told, is_labelled = np.zeros((len(story), story.width), bool), np.zeros(len(story), bool)
        for line, (number, index, procedure) in enumerate(zip(story.note, story.sentence, story.procedure)):
            note = notes[number]
            sentence = note.document.sentences[index]
            steps = note.steps_between(sentence.start, sentence.end)
            is_labelled[line] = steps is not None
            told[line, [columns[procedure][step] for step in steps or () if step in columns[procedure]]] = True

        performs = np.zeros((len(story.words), story.width), bool)
        by_end = [{word.end: word.label.steps for word in note.words} for note in notes]
        for word, ((_, end), line) in enumerate(zip(story.mentions.spans(story.words), story.line)):
            own = columns[story.procedure[line]]
            performs[word, [own[step] for step in by_end[story.note[line]].get(end, ()) if step in own]] = True
        return cls(told, is_labelled, performs)


def fit_step_model(story: Story, notes: Sequence[LabelledNote]) -> StepModel:
    """`notes` has the labels of each of the story's drafts."""
    labels, matches = _Labels.of(story, notes), Matches.of(story)
    is_marked = story.best_word(labels.performs)[story.line]
    performs = np.where(is_marked, labels.performs, _guess_words(story, matches, labels.told))
    wording, taught = _fit_wording(story, labels, performs, hashes(note.text for note in notes)[story.note])
    # Every note is shown a second time as if its operation were new, for the files that have no labels.
    both = Evidence(*map(np.zeros_like, taught)), taught

    pairs = _sample(story.has_step & labels.is_labelled[:, None])
    first = np.array([_regress(gather(line_inputs(story, matches, each), pairs), labels.told[pairs]) for each in both])

    lines, line_targets, words, word_targets = [], [], [], []
    placed = is_marked if is_marked.sum() >= _FEWEST_MARKS else labels.told[story.line]
    placed = _sample(placed)
    for evidence in both:
        inputs = line_inputs(story, matches, evidence)
        odds = first_odds(first, story, inputs)
        for kept in _shortened(story, labels.told):
            pairs = _sample((odds > HOPELESS) & (labels.is_labelled & kept)[:, None])
            lines.append(second_inputs(story, inputs, np.where(kept[:, None], odds, -np.inf), pairs))
            line_targets.append(labels.told[pairs])
        words.append(gather(word_inputs(story, matches, evidence, labels.told.astype(np.float32)), placed))
        word_targets.append(performs[placed] > 0.5)
    return StepModel(
        wording=wording,
        first_reading=first,
        second_reading=Network.fit_binary(np.vstack(lines), np.concatenate(line_targets)),
        placing=Network.fit_binary(np.vstack(words), np.concatenate(word_targets)),
    )


def _shortened(story: Story, told: Flags) -> list[Flags]:
    """The lines of each note without some of its steps, and as a scrap; and for half the notes, whole.

    Nearly every labelled note tells nearly every step. From those alone, the model would learn to find a step that
    a note leaves out in whichever sentence is least unlike it.
    """
    random, notes = np.random.default_rng(0), story.note.max() + 1
    is_left_out = random.random((notes, story.width)) < 0.35
    place = (np.arange(len(story)) - story.first) / (story.stop - story.first)
    in_scrap = np.abs(place - random.random(notes)[story.note]) < 0.08
    return [(told & is_left_out[story.note]).sum(1) == 0, in_scrap, story.note % 2 == 0]


def _guess_words(story: Story, matches: Matches, told: Flags) -> Scores:
    """Let words follow from their sentence's label: its likeliest acts, each for the step whose description it fits."""
    fit = np.exp(3 * matches.word_fit) * (story.phase_chances + 0.2) * told[story.line]
    is_denied = story.mentions.assertions.denied[story.mentions.word[story.words]]
    is_act = story.roles[:, len(STEPLESS) :].sum(1) + 0.4 * story.roles[:, 1:3].sum(1) + 1e-3
    shares = (is_act * np.where(is_denied, 0.3, 1))[:, None] * fit / (fit.sum(1, keepdims=True) + 1e-9)
    return shares / (story.best_word(shares)[story.line] + 1e-12)


def _fit_wording(story: Story, labels: _Labels, performs: Scores, texts: Keys) -> tuple[Wording, Evidence]:
    """With what it would say of each line and word had it not been fitted on their note."""
    is_main = story.tabulate(lambda _, step: step.shared_kind == "main", bool)

    def rows(features: Features, lines: Indices, targets: Flags | Scores) -> Rows:
        return Rows(
            features=features,
            operation=story.procedure[lines],
            note=texts[lines],
            targets=targets.astype(np.float32),
            is_labelled=labels.is_labelled[lines],
            is_particular=((targets > 0.5) & is_main[lines]).sum(1) > 0,
        )

    lines, by_line = fit_wording(rows(line_features(story), np.arange(len(story)), labels.told), penalty=_LINE_PENALTY)
    words, by_word = fit_wording(rows(event_features(story), story.line, performs), penalty=_WORD_PENALTY)
    in_operation, in_note = (_sums(labels.told, groups) for groups in (story.procedure, story.note))
    taught = tuple(
        TaughtStep.of(step, operation=operation, column=column, sentences=int(in_operation[operation, column]))
        for operation, steps in enumerate(story.steps)
        for column, step in enumerate(steps)
        if in_operation[operation, column]
    )
    elsewhere = in_operation[story.procedure] - in_note[story.note]
    held_out = Evidence(by_line * (elsewhere > 0), by_word * (elsewhere > 0)[story.line], elsewhere)
    return Wording(lines, words, taught), held_out


def _sums(told: Flags, groups: Indices) -> Scores:
    sums = np.zeros((groups.max() + 1, told.shape[1]), np.float32)
    np.add.at(sums, groups, told)
    return sums


def _sample(chosen: Flags) -> Flags:
    return chosen & (np.random.default_rng(0).random(chosen.shape) * chosen.sum() < _MOST_PAIRS)


def _regress(inputs: Scores, targets: Flags) -> Scores:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(solver="newton-cholesky").fit(inputs.astype(float), targets)
    return np.append(fitted.coef_, fitted.intercept_).astype(np.float32)
