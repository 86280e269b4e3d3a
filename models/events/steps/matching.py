"""How well a sentence or a word matches each step's description. It is all that a new procedure starts with."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Groups, Indices
from ...learning.features import Keys, hashes_of_distinct
from ...learning.linear import Scores
from ...text.parsing.tokens import split_words
from ...text.table import NOTHING
from ...text.vectors import word_vectors
from .story import Measures, Story

_UNRELATED = 0.45
"""Words whose vectors are less alike than this have nothing to do with each other."""
_STEM = 5
"""Words that begin with the same letters, so many, match fully: "retroflexed" and "retroflexion"."""
_COMMON = 0.3
"""Added to a word's matches with all steps, so that one weak match does not look telling."""


class _Described(NamedTuple):
    """The words of a procedure's steps, in groups: each step's name, then its anatomy, then its description."""

    vectors: Scores
    stems: Keys
    group: Indices


@lru_cache(128)
def _described(texts: tuple[str, ...], ignored: frozenset[str]) -> _Described:
    groups = [
        dict.fromkeys(word for word in split_words(text.lower()) if word[0].isalpha() and word not in ignored)
        for text in texts
    ]
    words = [word for group in groups for word in group]
    return _Described(
        vectors=word_vectors().table[word_vectors().rows(words)],
        stems=hashes_of_distinct(word[:_STEM] for word in words),
        group=np.arange(len(groups)).repeat(list(map(len, groups))),
    )


@dataclass(frozen=True)
class Matches:
    """For each distinct word of a story and each step, the likeness of the step's nearest word, from 0 to 1."""

    story: Story
    rows: Indices
    """Each token's row in the tables."""
    name: Measures
    anatomy: Measures
    whole: Measures
    telling: Measures
    """The same, shared out among the steps that the word matches."""

    @classmethod
    def of(cls, story: Story) -> Self:
        table, function_words = story.mentions.table, story.mentions.lexicon.cues["function_words"]
        stems = table.spellings.hashed(itemgetter(slice(_STEM)))
        content = np.flatnonzero(story.is_content[story.meant])
        places = story.meant[content]
        # Each distinct word is compared once with each procedure whose notes have it. Row 0 matches nothing.
        pairs = story.procedure[story.token_line[content]] * len(stems) + table.numbers[places]
        pairs, firsts, rows = np.unique(pairs, return_index=True, return_inverse=True)
        bounds = pairs.searchsorted(np.arange(len(story.steps) + 1) * len(stems))
        likeness = np.zeros((3, len(pairs) + 1, story.width), np.float32)
        for steps, start, stop in zip(story.steps, bounds, bounds[1:]):
            texts = tuple(text for step in steps for text in (step.name, " ".join(step.anatomy), step.description))
            described, words = _described(texts, function_words), places[firsts[start:stop]]
            alike = described.vectors @ word_vectors().table[table.vector[words]].T
            alike[described.stems[:, None] == stems[table.numbers[words]]] = 1
            related = np.flatnonzero(alike > _UNRELATED)
            row, column = np.divmod(related, max(len(words), 1))
            step, kind = np.divmod(described.group[row], 3)
            cells = np.ravel_multi_index((kind, 1 + start + column, step), likeness.shape)
            np.maximum.at(likeness.ravel(), cells, alike.take(related))
        likeness = np.maximum(likeness - _UNRELATED, 0) / (1 - _UNRELATED)
        whole = likeness.max(0)
        telling = whole**2 / (_COMMON + (whole**2).sum(1, keepdims=True))
        of_token = np.zeros(len(story.tokens), np.intp)
        of_token[content] = rows + 1
        return cls(story, rows=of_token, name=likeness[0], anatomy=likeness[1], whole=whole, telling=telling)

    @cached_property
    def of_lines(self) -> list[Measures]:
        """Measures of each line against each step. The first three are the surest."""
        story, lines = self.story, Groups(self.story.first_token, len(self.rows))
        verbs = self.rows * story.mentions.table.is_verb[story.tokens]
        length = np.sqrt(1 + np.add.reduceat(story.is_content[story.tokens].astype(np.float32), story.first_token))
        told, by_verbs = (lines.reduce(np.add, self.telling, rows) for rows in (self.rows, verbs))
        means = [lines.reduce(np.add, each**2, self.rows) / length[:, None] for each in (self.whole, self.name)]
        parts = (self.telling, self.rows), (self.whole, verbs), (self.name, self.rows), (self.anatomy, self.rows)
        return [
            3 * told / length[:, None],
            *means,
            by_verbs,
            told - by_verbs,
            *(lines.reduce(np.maximum, table, rows) for table, rows in parts),
        ]

    def at(self, values: Measures, places: Indices) -> Measures:
        """One of these tables' rows for each word of the story, at a place of its sentence such as its object."""
        return values.take(self.rows[self.story.token(places)] * (places != NOTHING), 0)

    @cached_property
    def word_fit(self) -> Measures:
        itself, theme, obliques, _ = self.of_words
        return itself + theme + obliques / 2

    @cached_property
    def of_words(self) -> list[Measures]:
        """Measures of each word against each step: of itself, of what it acts on, and of where and with what."""
        mentions = self.story.mentions
        table, words = mentions.table, mentions.word[self.story.words]
        modifier, of = table.child("compound amod", last=True), table.child("nmod")

        def phrase(heads: Indices) -> Measures:
            return reduce(np.add, (self.at(self.telling, places) for places in (heads, modifier[heads], of[heads])))

        obliques = np.maximum(phrase(table.oblique[words]), phrase(table.last_oblique[words]))
        return [phrase(words), phrase(table.theme[words]), obliques, self.at(self.whole, words)]
