"""A batch with its mentions marked: what the relation and context classifiers look at."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, ranges
from ..learning.templates import Runs, bucket
from ..text.vectors import word_vectors
from .batch import ANATOMY, DISORDER, Batch, Spans

_MODIFIERS = "article my their your both quantifier left right region quality color area"
_COUNTED_GROUPS = {
    ".commas": "comma",
    ".ands": "conjunction",
    ".stops": "stop contrast clause asking",
    ".places": "locative directional",
    ".links": "preposition causing",
    ".subjects": "writer person pronoun",
    ".verbs": "be have modal do feeling",
    ".spreads": "spreading",
    ".negators": "negator",
}
COUNTED = (".disorders", ".sites", ".others", *_COUNTED_GROUPS)
"""What `MentionLayout.gap` counts."""
_NEAREST = 10
"""Candidates are among this many mentions on either side, which bounds the work on any input."""


class MentionLayout:
    def __init__(self, batch: Batch, mentions: Spans) -> None:
        self.batch, self.mentions = batch, mentions
        self.kinds = mentions.kinds_by_place(batch)
        self.ends = np.zeros(len(batch.places), bool)
        self.ends[mentions.last] = True
        self.outside, self.in_site = self.kinds == 0, self.kinds == ANATOMY + 1
        self.sites, self.disorders = self.ends & self.in_site, self.ends & (self.kinds == DISORDER + 1)
        self.words = np.where(self.outside, batch.stem, self.kinds)
        """The stem at each place, or the kind of its mention."""
        self.groups = np.where(self.outside, batch.group, 100 + self.kinds)
        self.salient = self.ends | (self.outside & ~batch.has(_MODIFIERS))
        """Leaves one place for each mention, and none for determiners and adjectives."""
        self.joiners = self.outside & batch.has("comma conjunction")
        self.breaks = self.salient & self.outside & ~self.joiners
        """Words that are no part of a list of mentions."""
        self.salient_before, self.salient_after = batch.previous(self.salient), batch.following(self.salient)

    def before(self, places: Indices, most: int = _NEAREST) -> tuple[Indices, Indices]:
        """Pairs of an index into `places` and a mention that ends before that place in its sentence."""
        stops = self.mentions.first.searchsorted(places)
        begins = self.mentions.first.searchsorted(self.batch.begins[self.batch.sentence[places]])
        owners, found = ranges(np.maximum(begins, stops - most), stops)
        clear = self.mentions.last[found] < places[owners]
        return owners[clear], found[clear]

    def after(self, places: Indices, most: int = _NEAREST) -> tuple[Indices, Indices]:
        """Pairs of an index into `places` and a mention that begins after that place in its sentence."""
        begins = self.mentions.first.searchsorted(places, "right")
        stops = self.mentions.first.searchsorted(self.batch.stops[self.batch.sentence[places]])
        return ranges(begins, np.minimum(stops, begins + most))

    def around(self, spans: Spans) -> tuple[Indices, Indices]:
        """Pairs of an index into `spans` and a mention on either side of that span."""
        owners, found = np.hstack([self.before(spans.first), self.after(spans.last)])
        return owners, found

    def describe(self, name: str, spans: Spans) -> dict[str, NDArray[Any]]:
        """Columns for each span's last word, and for the salient words on both sides of it."""
        before, after = self.salient_before[spans.first], self.salient_after[spans.last]
        columns = {
            "": self.batch.stem[spans.last],
            ".kind": spans.kind,
            ".group": self.batch.roles[spans.last],
            ".ending": self.batch.word["ending"][spans.last],
            ".size": np.minimum(spans.last - spans.first, 2),
            ".opener": self.groups[spans.first - 1],
            ".before": self.words[before],
            ".after": self.words[after],
            ".before_group": self.groups[before],
            ".after_group": self.groups[after],
            ".before2": self.groups[self.salient_before[before]],
            ".after2": self.groups[self.salient_after[after]],
        }
        return {name + part: column for part, column in columns.items()}

    def around_list(self, name: str, spans: Spans) -> dict[str, NDArray[Any]]:
        """Columns for the words that lead into and out of each span's list, which all of its members share."""
        lead, trail = self.batch.previous(self.breaks)[spans.first], self.batch.following(self.breaks)[spans.last]
        columns = {
            ".lead": self.words[lead],
            ".lead_group": self.groups[lead],
            ".lead2": self.groups[self.salient_before[lead]],
            ".trail": self.words[trail],
            ".trail_group": self.groups[trail],
        }
        return {name + part: column for part, column in columns.items()}

    def gap(self, name: str, left: Indices, right: Indices) -> dict[str, NDArray[Any]]:
        """Columns for what lies between two places of a sentence."""
        start, stop = np.minimum(left, right) + 1, np.maximum(left, right)
        words, groups, outline = self._runs
        columns = {
            ".distance": bucket(right - left),
            ".length": bucket(words.before[stop] - words.before[np.minimum(start, stop)]),
            ".words": words.key(start, stop, 4),
            ".groups": groups.key(start, stop, 5),
            ".outline": outline.key(start, stop, 6),
        }
        counts = self._totals.take(np.maximum(start, stop), 0) - self._totals.take(start, 0)
        columns |= zip(COUNTED, np.moveaxis(np.minimum(counts.view(np.uint8), 2), -1, 0))
        return {name + part: column for part, column in columns.items()}

    def vectors(self, *places: Indices) -> NDArray[np.float32]:
        return np.hstack([word_vectors().table[self.batch.word["vector"][at]] for at in places])

    @cached_property
    def _runs(self) -> tuple[Runs, Runs, Runs]:
        # The outline has mentions and prepositions alone, and one item for a whole list.
        marks = self.ends | (self.outside & self.batch.has("of locative directional preposition contrast"))
        repeats = self.ends & (self.groups[self.batch.previous(marks)] == self.groups)
        return Runs(self.words, self.salient), Runs(self.groups, self.salient), Runs(self.groups, marks & ~repeats)

    @cached_property
    def _totals(self) -> NDArray[np.uint64]:
        """How many of each of `COUNTED` come before each place: a byte a count, summed eight bytes at a time.

        The sums overflow, but their difference within a sentence is exact, since none has 256 words.
        """
        words = [self.outside & self.batch.has(groups) for groups in _COUNTED_GROUPS.values()]
        flags = np.zeros((len(self.outside) + 1, 16), np.uint8)
        for column, counted in enumerate([self.disorders & ~self.batch.everyday, self.sites, self.breaks, *words]):
            flags[1:, column] = counted
        return flags.view(np.uint64).cumsum(0)
