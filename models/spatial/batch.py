"""The words of many documents as one set of arrays, so that features are built without a loop over words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..extraction import Document
from ..learning.features import Keys
from ..phrase import Kind
from ..text.parsing import UNFILLED, Sentence
from .lexicon import LONGEST_NAME, Lexicon, Word, name_key

Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

KINDS: tuple[Kind, ...] = ("disorder", "anatomy", "predicate")
DISORDER, ANATOMY, PREDICATE = range(3)
MARGIN = 3
"""Empty words round each sentence, so that a window of this reach never sees the next one."""
_COMMON = 4
"""The rarity of the 2,000 commonest words."""
_GAP = ("",) * MARGIN


class Batch:
    """Each array has an entry for every place: the sentences' words in order, with margins between."""

    def __init__(self, documents: Sequence[Document], lexicon: Lexicon) -> None:
        self.documents, self.lexicon = documents, lexicon
        self.sentences: list[Sentence] = [sentence for document in documents for sentence in document.sentences]
        counts = np.array([len(document.sentences) for document in documents], np.intp)
        self.first_sentences = np.cumsum(counts) - counts
        self.owners = np.repeat(np.arange(len(documents)), counts)
        """The document of each sentence."""
        lengths = np.array([len(sentence.words) for sentence in self.sentences], np.intp)
        self.stops = np.cumsum(lengths + MARGIN)
        self.begins = self.stops - lengths
        self.words = [*chain.from_iterable(_GAP + sentence.words for sentence in self.sentences), *_GAP]
        self.places = np.arange(len(self.words))
        self.sentence = np.append(np.repeat(np.arange(len(lengths)), lengths + MARGIN), [len(lengths) - 1] * MARGIN)

        distinct = {word: number for number, word in enumerate(dict.fromkeys(self.words))}
        numbers = np.fromiter(map(distinct.__getitem__, self.words), np.intp, len(self.words))
        table = np.fromiter(chain.from_iterable(map(lexicon.describe, distinct)), np.uint32)
        self.word = dict(zip(Word._fields, table.reshape(len(distinct), -1).T.take(numbers, 1)))
        self.empty: Flags = numbers == 0
        self.unfilled: Flags = numbers == distinct.get(UNFILLED, -1)
        self.room = (self.following(self.empty) - self.places) * ~self.empty
        """How many words are left in the sentence, counting this one."""
        self.stem = self.word["stem"]
        group, self.rarity, *self.uses = lexicon.traits[self.word["row"]].T
        self.group = np.where(self.empty, np.uint8(255), group)
        self._groups = lexicon.groups[self.word["row"]]
        self.roles = (self._groups % np.uint64(0xFFFFFFFB)).astype(np.uint32)
        """A hash of all of a word's groups."""

    def has(self, groups: str) -> Flags:
        """Whether each word is in any of the groups named."""
        return self._groups & self.lexicon.mask(groups) != 0

    @cached_property
    def name_keys(self) -> Keys:
        """Row n has the hash of the n + 1 words that begin at each place."""
        padded, size = np.append(self.stem, np.zeros(LONGEST_NAME, np.uint32)), len(self.stem)
        stems = [padded[shift : shift + size] for shift in range(LONGEST_NAME)]
        return np.array([name_key(stems[: n + 1]) for n in range(LONGEST_NAME)])

    @cached_property
    def names(self) -> NDArray[np.uint8]:
        """The `Name` flags of each of `name_keys`."""
        fits = np.arange(LONGEST_NAME)[:, None] < self.room
        return self.lexicon.lists(self.name_keys.ravel()).reshape(LONGEST_NAME, -1) * fits

    @cached_property
    def everyday(self) -> Flags:
        """Common words and units, of which nothing suggests a complaint."""
        return (self.group == 0) & (self.rarity <= _COMMON) & (self.uses[0] == 0) | self.has("unit")

    def previous(self, wanted: Flags) -> Indexes:
        """For each place, the nearest wanted one before it in its sentence, or else the margin."""
        found = np.zeros_like(self.places)
        np.maximum.accumulate(((wanted | self.empty) * self.places)[:-1], out=found[1:])
        return found

    def following(self, wanted: Flags) -> Indexes:
        """For each place, the nearest wanted one after it in its sentence, or else the margin."""
        found = np.full_like(self.places, self.places[-1])
        np.minimum.accumulate(np.where(wanted | self.empty, self.places, found)[:0:-1], out=found[-2::-1])
        return found

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        """The span in its document of a run of places."""
        number = self.sentence[first]
        sentence, begin = self.sentences[number], self.begins[number]
        return sentence.starts[first - begin], sentence.ends[last - begin]

    def locate(self, document: int, starts: Sequence[int], ends: Sequence[int]) -> tuple[Indexes, Indexes]:
        """The first and last place that each span touches in its first sentence. Both are 0 if it touches none."""
        sentences = self.documents[document].sentences
        if not sentences:
            return np.zeros(len(starts), np.intp), np.zeros(len(starts), np.intp)
        number = self.first_sentences[document]
        begin, stop = self.begins[number], self.stops[number + len(sentences) - 1]
        places = np.append(begin + np.flatnonzero(~self.empty[begin:stop]), 0)
        first = np.searchsorted([end for sentence in sentences for end in sentence.ends], starts, "right")
        last = np.searchsorted([start for sentence in sentences for start in sentence.starts], ends) - 1
        touches, first = first <= last, places[first]
        return first * touches, np.minimum(places[last], self.stops[self.sentence[first]] - 1) * touches


@dataclass(frozen=True, slots=True)
class Spans:
    """Runs of places in order, each from `first` to `last` inclusive."""

    first: Indexes
    last: Indexes
    kind: Indexes

    @classmethod
    def of(cls, tables: Sequence[Indexes]) -> Self:
        """From tables with a row a span."""
        return cls(*np.concatenate([np.empty((0, 3), np.intp), *tables]).T)

    @classmethod
    def at(cls, places: Indexes, kind: int = 0) -> Self:
        return cls(places, places, np.full_like(places, kind))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> Self:
        return type(self)(self.first[chosen], self.last[chosen], self.kind[chosen])

    def merge(self, other: "Spans") -> "Spans":
        both = Spans.of([self.table, other.table])
        return both[np.argsort(both.first, kind="stable")]

    @property
    def table(self) -> Indexes:
        return np.column_stack([self.first, self.last, self.kind])

    def kinds_by_place(self, batch: Batch) -> Indexes:
        """One more than the kind of the span at each place, or 0."""
        owners, places = ranges(self.first, self.last + 1)
        kinds = np.zeros(len(batch.places), np.intp)
        kinds[places] = self.kind[owners] + 1
        return kinds


def ranges(starts: Indexes, stops: Indexes) -> tuple[Indexes, Indexes]:
    """Every pair of i and a number in `range(starts[i], stops[i])`."""
    sizes = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners]
