"""Fit the default classifiers."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..event_types import ACTION, STEPLESS, TYPES
from ..learning.features import Features, Keys
from ..learning.linear import Linear, Scores
from .classifiers import Classifiers, is_likely, margins
from .context import place_inputs, roles, word_inputs
from .examples import Examples
from .features import antecedent_features, word_features
from .network import Network
from .procedure import GENERIC, PHASES, Procedures

_INNER_FOLDS = 4
_LEAST_WEIGHT = 0.008
_DISORDER_ONE_IN = 3
_MEMBERS = 3
"""Of the second reading, whose time grows with them. Five are no more accurate."""


def fit_classifiers(examples: Examples, procedures: Procedures) -> Classifiers:
    from sklearn.linear_model import LogisticRegression

    mentions = examples.mentions
    keys = _word_features(examples)
    phases, classes = _step_labels(examples, procedures)
    everything, is_action = np.ones(len(keys), bool), examples.types == ACTION
    by_type = _held_out_margins(examples, keys, everything, examples.types, TYPES)
    by_phase = _held_out_margins(examples, keys, is_action, phases, PHASES)

    is_named = is_action & (examples.procedures != GENERIC)
    step_features = Features.of_columns([keys[is_named], antecedent_features(mentions, examples.occurrences[is_named])])
    steps = Linear.fit(LogisticRegression(C=1, max_iter=300), step_features, classes[is_named], least=2)
    return Classifiers(
        types=_pruned(_svm(keys, examples.types)),
        phases=_pruned(_svm(keys[is_action], phases[is_action])),
        second_reading=_fit_second_reading(examples, by_type, by_phase, np.where(is_action, phases, examples.types)),
        steps=_pruned(steps),
    )


def _word_features(examples: Examples) -> Keys:
    words = examples.mentions.word[examples.occurrences]
    groups = {str(name): np.flatnonzero(examples.procedures == name) for name in np.unique(examples.procedures)}
    keys = np.vstack([word_features(name, examples.mentions, words[rows]) for name, rows in groups.items()])
    return keys[np.argsort(np.concatenate(list(groups.values())))]


def _step_labels(examples: Examples, procedures: Procedures) -> NDArray[np.str_]:
    """Each example's phase, and its step's class."""
    steps = {
        (name, step.id): (step.phase, each.step_class(step)) for name, each in procedures.items() for step in each.steps
    }
    keys = zip(examples.procedures.tolist(), examples.targets.tolist())
    return np.array([steps.get(key, ("", "")) for key in keys]).T


def _svm(keys: Keys, labels: NDArray[Any]) -> Linear:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=0.03, tol=0.05, random_state=0).set_params(dual=True)
    return Linear.fit(svm, Features.of_columns([keys]), labels, least=2)


def _pruned(linear: Linear) -> Linear:
    """Without the features that hardly matter, and with weights coarse enough to compress."""
    kept = np.abs(linear.weights[:-1]).max(1) >= _LEAST_WEIGHT
    return replace(linear, keys=linear.keys[kept], weights=np.round(linear.weights[np.append(kept, True)] * 256) / 256)


def _held_out_margins(
    examples: Examples, keys: Keys, chosen: Flags, labels: NDArray[Any], classes: tuple[str, ...]
) -> Scores:
    """The second reading must learn from margins as unsure as those on new notes will be."""
    folds = examples.mentions.note[examples.occurrences] % _INNER_FOLDS
    scores = np.zeros((len(keys), len(classes)), np.float32)
    for fold in np.unique(folds):
        others = chosen & (folds != fold)
        scores[folds == fold] = margins(_svm(keys[others], labels[others]), keys[folds == fold], classes)
    return scores


def _fit_second_reading(examples: Examples, types: Scores, phases: Scores, targets: NDArray[np.str_]) -> Network:
    likely = is_likely(types)
    mentions, occurrences = examples.mentions, examples.occurrences[likely]
    types, phases = types[likely], phases[likely]
    names = (*STEPLESS, *PHASES)
    labels = np.array([names.index(target) for target in targets[likely]], int)
    notes, sentences = mentions.note[occurrences], mentions.sentence[occurrences]
    words = np.hstack(word_inputs(mentions, mentions.word[occurrences], types, phases))
    first = np.exp(roles(types, phases))
    places = place_inputs(first, notes, sentences)
    # Some notes are shown again with sentences moved or lost, or the usual order would outweigh what is written.
    again = _disordered(notes, sentences)
    places = np.vstack([places, place_inputs(first[again], notes[again], sentences[again])])
    words, labels = np.vstack([words, words[again]]), np.append(labels, labels[again])
    return Network.fit(words, places, labels, classes=len(names), members=_MEMBERS)


def _disordered(notes: Indices, sentences: Indices) -> Indices:
    """The rows of some of the notes, with a third of their sentences in a random place and a third left out."""
    _, lines = np.unique(notes << 32 | sentences, return_inverse=True)
    random = np.random.default_rng(0)
    draw = random.integers(3, size=len(lines))[lines]
    is_moved, is_left_out = draw == 0, draw == 1
    place = np.where(is_moved, lines + random.normal(0, 15, len(lines))[lines], lines)
    rows = np.lexsort((place, notes))
    is_kept = (notes % _DISORDER_ONE_IN == 0) & ~is_left_out
    return rows[is_kept[rows]]
