"""The sentences of one operation's notes that may tell a step, as the tables that discovery works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..events import EventExtractor
from ..events.procedure import GENERIC, Procedure, Step
from ..events.steps.story import Story
from ..events.steps.weighted import Lines
from ..extraction import Document
from ..learning.linear import Scores

_UNKNOWN = Procedure(name="unknown", steps=(Step(id="1", name="work"),))


def read_lines(texts: Sequence[str], extractor: EventExtractor) -> Lines | None:
    """As the reader of a procedure file will see them. None if the notes have no narrative."""
    drafts = extractor.select([Document.of(text, procedure=GENERIC) for text in texts])
    mentions = extractor.mentions([replace(draft, procedure=_UNKNOWN.name) for draft in drafts])
    if not len(mentions):
        return None
    roles = np.exp(extractor.model.read_phases(mentions).scores)
    return Lines(Story(mentions, {_UNKNOWN.name: _UNKNOWN}, roles))


def unit(rows: Scores) -> Scores:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def one_hot(numbers: Indices, width: int) -> Scores:
    """A negative number gets a row of zeros."""
    return (numbers[:, None] == np.arange(width)).astype(np.float32)


@dataclass(frozen=True)
class Sentences:
    """Some of a story's lines, in reading order. Each table has a row for each."""

    lines: Lines
    rows: Indices

    @classmethod
    def of(cls, lines: Lines) -> Self:
        return cls(lines, np.flatnonzero(lines.may_be_step))

    def first(self, most: int) -> Self:
        """Those of the first notes, and no more than so many. Unless one note is longer, each is whole."""
        if len(self) <= most:
            return self
        return replace(self, rows=self.rows[: self.note.searchsorted(self.note[most]) or most])

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def note(self) -> Indices:
        """Numbered from 0, with no gaps."""
        return np.unique(self.lines.note[self.rows], return_inverse=True)[1]

    @cached_property
    def starts(self) -> Indices:
        """Each note's first sentence."""
        return np.unique(self.note, return_index=True)[1]

    @property
    def notes(self) -> int:
        return len(self.starts)

    @cached_property
    def place(self) -> Scores:
        return self.lines.place[self.rows]

    @cached_property
    def roles(self) -> Scores:
        return self.lines.roles[self.rows]

    @cached_property
    def shared_stems(self) -> tuple[list[str], Scores]:
        """The stems that two notes or more have, and whether each sentence has each."""
        names, line, number = self.lines.stems
        is_own = np.isin(line, self.rows)
        rows, number = self.rows.searchsorted(line[is_own]), number[is_own]
        kept = np.flatnonzero(self.notes_with(rows, number, len(names)) > 1)
        return [names[each] for each in kept], self.bag(rows, number, kept)

    def notes_with(self, rows: Indices, numbers: Indices, width: int) -> Indices:
        """For each number, in how many notes the sentences that have it stand."""
        return np.bincount(np.unique(self.note[rows] * width + numbers) % width, minlength=width)

    def bag(self, rows: Indices, keys: NDArray[np.integer], kept: NDArray[np.integer] | None = None) -> Scores:
        """A column for each of the keys, or of those that are `kept`."""
        kept = np.unique(keys) if kept is None else kept
        table, is_kept = np.zeros((len(self), len(kept)), np.float32), np.isin(keys, kept)
        table[rows[is_kept], kept.searchsorted(keys[is_kept])] = 1
        return table

    @cached_property
    def tokens(self) -> tuple[Indices, Indices]:
        """For each word that says something, its sentence and its place in the word table."""
        story = self.lines.story
        return self._own(story.token_line, story.tokens, story.is_content[story.tokens])

    @cached_property
    def events(self) -> tuple[Indices, Indices]:
        """For each likely event, its sentence and its row among the story's words."""
        story = self.lines.story
        return self._own(story.line, np.arange(len(story.line)), story.roles[:, 0] < 0.5)

    def _own(self, lines: Indices, values: Indices, chosen: Flags) -> tuple[Indices, Indices]:
        chosen = chosen & np.isin(lines, self.rows)
        return self.rows.searchsorted(lines[chosen]), values[chosen]

    def text(self, sentence: int) -> str:
        story, line = self.lines.story, int(self.rows[sentence])
        document = story.mentions.drafts[story.note[line]].document
        found = document.sentences[story.sentence[line]]
        return " ".join(document.text[found.start : found.end].split())
