"""A classifier for each flag, and the status that they give together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Indices
from ...learning.linear import Linear, Scores
from ...learning.softmax import fit_softmax
from ...phrase import Status
from ..batch import ANATOMY, Spans
from ..classifier import NEVER, TrainingSet, adapt, pieces
from ..gold import Gold
from ..layout import MentionLayout
from ..links import probability
from .features import FLAGS, Reading

STATUSES: tuple[Status, ...] = get_args(Status)
_LEANINGS = np.array([1, 1.4, 1, 1.2, 1], np.float32)
"""How much each status's probability counts in the choice. These two are missed more than they are wrongly given."""
_LEANINGS_IN_A_NOTE = np.array([1, 1, 1, 1.2, 2], np.float32)
"""Most findings of a note are current, but the labelled sentences of notes were drawn for their cues."""
_SHARE_OF_REPEATS = np.array([0, 0.35, 0.35, 0.35], np.float32)
_SHARE_OF_MESSAGE = np.array([0, 0.2, 0, 0], np.float32)
"""For each flag, how much of the other complaints' log odds is added: of those with the same word, and of all."""
_SURE = 3
_AGAINST_UNTOLD_PAST = 2
"""In log odds. A bare list of diseases is mostly a past history, but only its heading can say so."""


@dataclass(frozen=True, slots=True)
class Statuses:
    """A row a mention. A site's status means nothing."""

    status: Indices
    """An index into `STATUSES`."""
    confidence: Scores
    other: Flags
    """Whether it is someone else's, which a denied or a hypothetical complaint can be too."""


@dataclass(frozen=True)
class StatusModel:
    classifiers: Mapping[str, Linear]

    def __call__(self, layout: MentionLayout, wanted: Flags) -> Statuses:
        """Only the `wanted` mentions are read, and they must include every complaint."""
        log_odds = np.full((len(wanted), len(FLAGS)), NEVER, np.float32)
        if wanted.any():
            reading = Reading(layout)
            log_odds[wanted] = np.vstack(
                [reading.scores(self._together, each) for each in pieces(layout.mentions[wanted])]
            )
            log_odds[_has_no_past(reading), FLAGS.index("past")] -= _AGAINST_UNTOLD_PAST
        chances = probability(_in_agreement(layout, log_odds))
        # A complaint has the first status that fits.
        none_before = np.cumprod(np.column_stack([np.ones(len(chances), np.float32), 1 - chances]), axis=1)
        probabilities = none_before * np.column_stack([chances, np.ones(len(chances), np.float32)])
        leanings = np.where(layout.batch.in_a_note[layout.mentions.first, None], _LEANINGS_IN_A_NOTE, _LEANINGS)
        status = (probabilities * leanings).argmax(1)
        other = FLAGS.index("other")
        is_open = (status < other) | (layout.mentions.kind == ANATOMY)
        return Statuses(
            status=status,
            confidence=probabilities[np.arange(len(status)), status],
            other=np.where(is_open, chances[:, other] > 0.5, status == other),
        )

    @cached_property
    def _together(self) -> Linear:
        """Its scores are the log odds of each flag, so that a feature that they share is looked up once."""
        parts = [self.classifiers[name] for name in FLAGS]
        keys = np.unique(np.concatenate([part.keys for part in parts]))
        weights = np.zeros((len(keys) + 1, len(parts)), np.float32)
        for column, part in enumerate(parts):
            weights[keys.searchsorted(part.keys), column] = np.diff(part.weights[:-1]).ravel()
        dense_weights = np.hstack([np.diff(part.dense_weights) for part in parts])
        return Linear(np.arange(len(parts)), keys, weights, dense_weights, np.hstack([np.diff(p.bias) for p in parts]))

    @classmethod
    def fit(cls, gold: Gold, found: Spans) -> Self:
        """`found` are the mentions that the model finds there. A flag that the labels never set gets no classifier."""
        return cls(
            {
                name: fit_softmax(each.features, each.allowed, epochs=8, rate=0.06, dropout=0.7, least=4)
                for name, each in training_sets(gold, found)
                if each.allowed.any(0).all()
            }
        )

    @property
    def is_whole(self) -> bool:
        return len(self.classifiers) == len(FLAGS)

    def completed(self, other: Self) -> Self:
        """With the other's classifier for each flag that this has none for."""
        return type(self)({**other.classifiers, **self.classifiers})

    def adapted(self, gold: Gold, found: Spans) -> Self:
        changed = {name: adapt(name, self.classifiers[name], each) for name, each in training_sets(gold, found)}
        return type(self)({**self.classifiers, **changed})

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {key: array for name, part in self.classifiers.items() for key, array in part.to_arrays(name).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls({name: Linear.from_arrays(arrays, name) for name in FLAGS})


def _has_no_past(reading: Reading) -> Flags:
    """Whether each mention is in a note that has no word of the past anywhere."""
    batch, first = reading.layout.batch, reading.layout.mentions.first
    tells_past = reading.cues.of("over removed once years_ago months_ago history past_history year")
    documents = batch.owners[batch.sentence]
    return batch.in_a_note[first] & ~np.isin(documents[first], documents[tells_past])


def _in_agreement(layout: MentionLayout, log_odds: Scores) -> Scores:
    """A message mostly asks in general or not at all, and a complaint that it repeats mostly keeps its status.

    Neither is true of a note.
    """
    batch, mentions = layout.batch, layout.mentions
    counts = (mentions.kind != ANATOMY) & ~batch.in_a_note[mentions.first]
    if counts.sum() < 2:
        return log_odds
    votes = np.clip(log_odds, -_SURE, _SURE) * counts[:, None]

    def mean_of_others(groups: Indices) -> Scores:
        _, group = np.unique(groups, return_inverse=True)
        sums = np.column_stack([np.bincount(group, column)[group] for column in votes.T]) - votes
        return (sums / np.maximum(np.bincount(group, counts)[group] - counts, 1)[:, None]).astype(np.float32)

    document = batch.owners[batch.sentence[mentions.first]]
    repeats = mean_of_others(document << 32 | batch.stem[mentions.last])
    agreed = log_odds + _SHARE_OF_REPEATS * repeats + _SHARE_OF_MESSAGE * mean_of_others(document)
    return agreed.astype(np.float32)


def training_sets(gold: Gold, found: Spans) -> Iterator[tuple[str, TrainingSet]]:
    """Each flag is learned from the complaints that are known to have it or not, and have none of those before it."""
    is_complaint = gold.spans.kind != ANATOMY
    if not is_complaint.any():
        return
    features = Reading(MentionLayout(gold.batch, gold.with_sites(found))).features_by_flag(gold.spans[is_complaint])
    labels = [label for label in gold.labels if label.kind != "anatomy"]
    is_open = np.ones(len(labels), bool)
    for name in FLAGS:
        flags = [getattr(label, name) for label in labels]
        answers = np.array(flags, bool)
        # Whose a complaint is can be told whatever its status.
        known = np.array([flag is not None for flag in flags]) & (is_open | (name == "other"))
        yield name, TrainingSet.of(features[name][known], answers[known])
        is_open &= ~answers
