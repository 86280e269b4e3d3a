"""A batch of questions as arrays of words, and spans of those words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, ranges
from ..extraction import Document, WrittenBy
from ..learning.features import Keys, among
from ..phrase import Kind
from ..text.table import WordTable
from .lexicon import LONGEST_NAME, WORD_COLUMNS, Lexicon, Name, name_key

KINDS: tuple[Kind, ...] = ("disorder", "anatomy", "predicate")
DISORDER, ANATOMY, PREDICATE = range(3)
_COMMON = 4
"""The rarity of the 2,000 commonest words."""
_THE_PATIENT = "he she him himself herself patient pt"
_THE_PATIENTS = "his her"
_A_PATIENT = "boy girl child kid baby infant toddler newborn client"


class Batch(WordTable):
    """The word table of some documents, with what a model's lexicon knows of each word."""

    def __init__(self, documents: Sequence[Document], lexicon: Lexicon, written_by: WrittenBy = "patient") -> None:
        super().__init__([sentence for document in documents for sentence in document.sentences])
        self.documents, self.lexicon = documents, lexicon
        counts = np.array([len(document.sentences) for document in documents], np.intp)
        self.first_sentences = np.cumsum(counts) - counts
        self.owners = np.repeat(np.arange(len(documents)), counts)
        """The document of each sentence."""
        self.room = (self.following(self.empty) - self.places) * ~self.empty
        """How many words are left in the sentence, counting this one."""
        is_clinical = np.array([(document.written_by or written_by) == "clinician" for document in documents], bool)
        self.clinical = np.append(is_clinical[self.owners], False)[self.sentence]
        """Whether a clinician wrote each word."""
        words = [*self.distinct, "I", "my"]
        described, numbers = lexicon.describe(words), self._in_the_first_person()
        self.word = dict(zip(WORD_COLUMNS, described.take(numbers, 1)))
        self.stem = self.word["stem"]
        rows = described[WORD_COLUMNS.index("row")]
        group, self.rarity, *self.uses = lexicon.traits[rows].T.take(numbers, 1)
        self.group = np.where(self.empty, np.uint8(255), group)
        groups = lexicon.groups[rows]
        self._groups = groups.take(numbers)
        self.roles = (groups % np.uint64(0xFFFFFFFB)).astype(np.uint32).take(numbers)
        """A hash of all of a word's groups."""

    def _in_the_first_person(self) -> Indices:
        """Each word's number, with those of "I" and "my" where a clinician means the patient.

        All that is learned from patients' messages then holds for notes too.
        """
        if not self.clinical.any():
            return self.numbers
        possessive = among(self.form, _THE_PATIENTS)
        is_owned = (possessive | among(self.form, "'s their"))[self.places - 1]
        subject = among(self.form, _THE_PATIENT) | (among(self.form, _A_PATIENT) & ~is_owned)
        i, my = len(self.distinct), len(self.distinct) + 1
        return np.select([subject & self.clinical, possessive & self.clinical], [i, my], self.numbers)

    def has(self, groups: str) -> Flags:
        """Whether each word is in any of the groups named."""
        return self._groups & self.lexicon.mask(groups) != 0

    def has_at(self, place: int, groups: str) -> bool:
        return bool(self._groups[place] & self.lexicon.mask(groups))

    def add_names(self, spans: "Spans") -> None:
        """Count these as names of their kinds, as if the lexicon had them."""
        spans = spans[spans.last - spans.first < LONGEST_NAME]
        lists = np.where(spans.kind == ANATOMY, Name.ANATOMY, Name.DISORDER).astype(np.uint8)
        self.names[spans.last - spans.first, spans.first] |= lists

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
    def in_names(self) -> NDArray[np.uint32]:
        """A byte each for the lists that hold a word alone, and a longer name that it begins, continues or ends."""
        found, *longer = self.names.astype(np.uint32)
        for extra, lists in enumerate(longer, 1):
            starts = np.flatnonzero(lists)
            for shift in range(extra + 1):
                found[starts + shift] |= lists[starts] << (8 if shift == 0 else 24 if shift == extra else 16)
        return found

    @cached_property
    def in_a_note(self) -> Flags:
        """Whether a clinician wrote each word, or its text has given mentions and neither an "I" nor a question."""
        is_note = np.array([document.mentions is not None for document in self.documents], bool)
        is_note[self.owners[self.sentence[self.has("writer my") | among(self.stem, "?")]]] = False
        return self.clinical | np.append(is_note[self.owners], False)[self.sentence]

    @cached_property
    def everyday(self) -> Flags:
        """Common words and units, of which nothing suggests a complaint."""
        is_common, names_disorder = self.rarity <= _COMMON, self.uses[0] > 0
        is_plain = (self.group == 0) | self.has("ability hardly")
        return (is_plain & is_common & ~names_disorder) | self.has("unit")

    def locate(self, document: int, starts: Sequence[int], ends: Sequence[int]) -> tuple[Indices, Indices]:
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

    first: Indices
    last: Indices
    kind: Indices

    @classmethod
    def of(cls, tables: Sequence[Indices]) -> Self:
        """From tables with a row a span."""
        return cls(*np.concatenate([np.empty((0, 3), np.intp), *tables]).T)

    @classmethod
    def at(cls, places: Indices, kind: int = 0) -> Self:
        return cls(places, places, np.full_like(places, kind))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> Self:
        return type(self)(self.first[chosen], self.last[chosen], self.kind[chosen])

    def moved(self, places: Indices) -> Self:
        return type(self)(self.first + places, self.last + places, self.kind)

    def merge(self, other: "Spans") -> "Spans":
        both = Spans.of([self.table, other.table])
        return both[np.argsort(both.first, kind="stable")]

    @property
    def table(self) -> Indices:
        return np.column_stack([self.first, self.last, self.kind])

    def kinds_by_place(self, batch: Batch) -> Indices:
        """One more than the kind of the span at each place, or 0."""
        owners, places = ranges(self.first, self.last + 1)
        kinds = np.zeros(len(batch.places), np.intp)
        kinds[places] = self.kind[owners] + 1
        return kinds
