"""What suggests that two sentences tell the same step. No measure names a word, so they hold for any operation."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices
from ..text.table import NOTHING
from ..text.vectors import word_vectors
from .sentences import Sentences, one_hot, unit

Table = NDArray[Any]

_EVEN_SPREAD = 1 / 12
"""The variance of the places of a word that may stand anywhere."""
_RANKS = (8, 20)
_FADING = 0.6
"""How much less a neighbor counts for each sentence of distance."""


def _cosines(rows: Table) -> Table:
    rows = unit(rows)
    return rows @ rows.T


def _either_way(values: Table) -> list[Table]:
    """The smaller and the larger of a pair's two values, so that its order does not matter."""
    values = values[:, None] if values.ndim == 1 else values
    return [np.minimum(values, values.T), np.maximum(values, values.T)]


class Measures:
    """A measure of pairs is a square table."""

    def __init__(self, sentences: Sentences) -> None:
        self.sentences, note = sentences, sentences.note
        self._after = np.arange(len(note)) - np.arange(len(note))[:, None]
        self._same_note = note[:, None] == note
        self._is_other = self._after != 0
        self._previous = (self._same_note & (self._after == -1)).astype(np.float32)
        closeness = _FADING ** np.minimum(np.abs(self._after), 30)
        self._near = (self._same_note * self._is_other * closeness).astype(np.float32)
        self._shares = sentences.roles / np.maximum(sentences.roles.sum(1, keepdims=True), 1e-6)
        self._note_length = np.bincount(note)[note].astype(np.float32)

        _, stems = sentences.shared_stems
        self._rare, self._length = self._by_rarity(stems), np.log1p(stems.sum(1))
        uses, place = stems.sum(0), sentences.place
        spread = (place**2 @ stems - (place @ stems) ** 2 / uses + 2 * _EVEN_SPREAD) / (uses + 1)
        notes = (one_hot(note, sentences.notes).T @ stems > 0).sum(0)
        # A word tells a step if many notes have it, and at about the same place.
        weights = np.clip(1.25 - spread / _EVEN_SPREAD, 0.1, None) * np.log1p(notes)
        self._telling = unit(self._rare * weights.astype(np.float32))
        self._elsewhere = _cosines(self._telling) * ~self._same_note
        self._commonness = np.maximum.reduceat(self._elsewhere, sentences.starts, 1).mean(1)

    def of_sentences(self) -> Table:
        """What suggests that a sentence tells any step at all."""
        sentences, work = self.sentences, self._shares[:, :3]
        share_of_work = np.full(len(sentences), sentences.lines.work[sentences.rows].mean())
        return np.column_stack(
            [
                *(self._shares, np.minimum(sentences.roles, 2), self._previous @ work, self._previous.T @ work),
                *(sentences.place, self._commonness, self._elsewhere.max(1), self._length / 2),
                *(share_of_work, np.log(self._note_length) / 3),
            ]
        ).astype(np.float32)

    @cached_property
    def of_pairs(self) -> list[Table]:
        by_words = [_cosines(self._rare), _cosines(self._telling)]
        return [
            *by_words,
            *self._in_context(np.mean(by_words, 0)),
            _cosines(unit(self._rare) + self._near @ unit(self._rare) / 2),
            _cosines(self._elsewhere**2),
            *self._by_meaning(),
            *self._by_related_words(),
            *self._by_role(),
            *self._by_place(),
            *_either_way(self._commonness),
            *_either_way(self._length / 2),
        ]

    def by_look_alikes(self, chances: Table, tells_step: Table) -> list[Table]:
        """Given first chances: whether two sentences have the same look-alikes, and how those stand in their notes."""
        chances = chances * self._is_other
        alike = chances * tells_step
        shares, closest = (each / (each.sum(1, keepdims=True) + 0.2) for each in (alike, alike**2))

        def between_look_alikes(values: Table) -> Table:
            return closest @ values.astype(np.float32) @ closest.T

        together = between_look_alikes(self._same_note & self._is_other) + 0.003
        return [
            chances,
            _cosines(alike),
            _cosines(alike**2),
            _cosines((shares @ self._telling) + 0.3 * self._telling),
            shares @ chances @ shares.T,
            *self._in_context(chances),
            # Two steps keep their order from note to note, and two wordings of one step do not.
            np.abs(between_look_alikes(self._same_note * np.sign(self._after))) / together,
            between_look_alikes(self._near) / together,
            *_either_way(alike.sum(1) / self.sentences.notes),
        ]

    def _in_context(self, likeness: Table) -> list[Table]:
        """Against the best that the other's note offers, and between the two sentences' neighbors."""
        best = np.maximum.reduceat(likeness * self._is_other, self.sentences.starts, 1)[:, self.sentences.note]
        with_neighbors = self._near @ likeness
        return [
            *_either_way(np.minimum(likeness / (best + 0.05), 1)),
            self._previous @ likeness @ self._previous.T,
            self._previous.T @ likeness @ self._previous,
            with_neighbors @ self._near / 2,
            (with_neighbors + with_neighbors.T) / 2,
        ]

    def _by_meaning(self) -> Iterator[Table]:
        """The verbs, what they act on, the anatomy and the instruments; the words' topics, pairs and vectors."""
        story = self.sentences.lines.story
        mentions, table = story.mentions, story.mentions.table
        (of_token, tokens), (of_event, words) = self.sentences.tokens, self.sentences.events
        events, arguments = mentions.word[story.words[words]], mentions.arguments
        themes, anatomy = table.theme[events], mentions.anatomy[story.words[words]]
        for rows, keys in (
            (of_event, table.lemma[events]),
            (of_event, mentions.topic[events]),
            (of_event, table.lemma[themes] * (themes != NOTHING)),
            (of_event, arguments.parts.keys[anatomy] * (anatomy != NOTHING)),
            (of_event, arguments.instruments.keys[arguments.instrument[events]]),
            (of_token, mentions.topic[tokens]),
            (of_token[1:], (table.lemma[tokens[1:]] ^ (table.lemma[tokens[:-1]] >> 1)) * (np.diff(of_token) == 0)),
        ):
            distinct, uses = np.unique(keys[keys != 0], return_counts=True)
            yield _cosines(self._by_rarity(self.sentences.bag(rows, keys, distinct[uses > 1])))
        for rows, places in ((of_token, tokens), (of_event, events), (of_event, themes)):
            yield _cosines(self._mean_vectors(rows, places))

    def _by_related_words(self) -> Iterator[Table]:
        """Words whose vectors are alike, and words that these notes use together."""
        rows, places = self.sentences.tokens
        words = self.sentences.lines.story.mentions.table.vector[places]
        known = np.unique(words[words != 0])
        vectors, bag = word_vectors().table[known], self._by_rarity(self.sentences.bag(rows, words, known))
        products = bag @ np.clip(2 * vectors @ vectors.T - 1, 0, 1) @ bag.T
        lengths = np.sqrt(np.diag(products)) + 1e-6
        yield products / np.outer(lengths, lengths)
        directions, strengths, _ = np.linalg.svd(self._telling, full_matrices=False)
        yield from (_cosines(directions[:, 1:rank] * strengths[1:rank]) for rank in _RANKS)

    def _mean_vectors(self, rows: Indices, places: Indices) -> Table:
        vectors = word_vectors().table[self.sentences.lines.story.mentions.table.vector[places]]
        sums = np.zeros((len(self.sentences), vectors.shape[1]), np.float32)
        np.add.at(sums, rows, vectors)
        return (unit(sums) - unit(sums).mean(0)) * sums.any(1, keepdims=True)

    def _by_role(self) -> Iterator[Table]:
        access, main, closure, _, _, observation = self._shares.T
        yield self._shares @ self._shares.T
        yield from (np.minimum(each[:, None], each) for each in (access, main, closure, observation))
        yield from (np.abs(each[:, None] - each) for each in (access, closure))

    def _by_place(self) -> Iterator[Table]:
        place, pull = self.sentences.place, self._elsewhere**3
        usual_place = (pull @ place + 0.02 * place) / (pull.sum(1) + 0.02)
        apart, length = np.abs(place[:, None] - place), np.sqrt(np.outer(self._note_length, self._note_length))
        yield from (apart, apart * length / 10, np.log(length) / 3, (place[:, None] + place) / 2)
        yield np.abs(usual_place[:, None] - usual_place)
        yield self._same_note.astype(np.float32)
        yield (self._same_note / np.maximum(np.abs(self._after), 1)).astype(np.float32)

    def _by_rarity(self, bag: Table) -> Table:
        return bag * np.log((len(bag) + 1) / (bag.sum(0) + 0.5))
