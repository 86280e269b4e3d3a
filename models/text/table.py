"""The words of many sentences as one set of arrays, so that both jobs read them without a loop over words."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from ..arrays import Flags, Indices, numbered, ranges
from ..learning.features import Keys, among, hashes
from .parsing import ROOT, UNFILLED, Parses, Sentence
from .phrases import Match, Phrases, lower
from .vectors import word_vectors

MARGIN = 3
"""Empty words round each sentence, so that a window of this reach never sees the next one."""
NOTHING = 0
"""The first place, which is empty. It stands for no word, such as the head of a root, and can index any array."""
_GAP = ("",) * MARGIN


class WordTable:
    """Each array has an entry for every place: the sentences' words in order, with margins between.

    Strings are held as hashes, which `among` tests. Lemmas, tags and heads are those of a table that is `parsed`.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        lengths = np.array([len(sentence.words) for sentence in sentences], np.intp)
        self.stops = np.cumsum(lengths + MARGIN)
        self.begins = self.stops - lengths
        """Sentence n has the places from `begins[n]` up to `stops[n]`."""
        self.words = [*chain.from_iterable(_GAP + sentence.words for sentence in sentences), *_GAP]
        self.places = np.arange(len(self.words))
        self.sentence = np.append(np.repeat(np.arange(len(lengths)), lengths + MARGIN), [len(lengths) - 1] * MARGIN)

        self.distinct, self.numbers = numbered(self.words)
        """Each word's number among the `distinct` ones, so that each of those is looked up once."""
        self.empty: Flags = self.numbers == 0
        self.unfilled: Flags = self.numbers == self.distinct.get(UNFILLED, -1)
        self.tag, self.relation = np.zeros((2, len(self.words)), np.uint32)
        self.head = np.full_like(self.places, NOTHING)
        self.lemmas = np.full(len(self.words), "", object)

    def parsed(self, parses: Parses, sentences: Indices | None = None) -> Self:
        """A copy that has the parses of these sentences, or of all."""
        sentences = np.arange(len(self.sentences)) if sentences is None else sentences
        found = [parses[self.sentences[number].words] for number in sentences.tolist()]
        owners, places = ranges(self.begins[sentences], self.stops[sentences])
        heads = np.fromiter(chain.from_iterable(parse.heads for parse in found), np.intp)
        table = copy(self)
        table.head, table.lemmas, table.tag, table.relation = map(
            copy, (self.head, self.lemmas, self.tag, self.relation)
        )
        table.head[places] = np.where(heads == ROOT, NOTHING, heads + self.begins[sentences][owners])
        table.lemmas[places] = np.fromiter(chain.from_iterable(parse.lemmas for parse in found), object)
        table.tag[places] = hashes(chain.from_iterable(parse.xpos for parse in found))
        table.relation[places] = hashes(chain.from_iterable(parse.relations for parse in found))
        return table

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        """The span of a run of places in its document."""
        number = self.sentence.item(first)
        sentence, begin = self.sentences[number], self.begins.item(number)
        return sentence.starts[first - begin], sentence.ends[last - begin]

    def previous(self, wanted: Flags) -> Indices:
        """For each place, the nearest wanted one before it in its sentence, or else the margin."""
        found = np.zeros_like(self.places)
        np.maximum.accumulate(((wanted | self.empty) * self.places)[:-1], out=found[1:])
        return found

    def following(self, wanted: Flags) -> Indices:
        """For each place, the nearest wanted one after it in its sentence, or else the margin."""
        found = np.full_like(self.places, self.places[-1])
        np.minimum.accumulate(np.where(wanted | self.empty, self.places, found)[:0:-1], out=found[-2::-1])
        return found

    def beside(self, places: Indices, offset: int | Indices) -> Indices:
        """The word so many places on, within the sentence, or else NOTHING."""
        there = places + offset
        return np.where((there >= self.first[places]) & (there <= self.last[places]), there, NOTHING)

    def child(self, chosen: Flags | str, *, last: bool = False) -> Indices:
        """Each word's first dependent among the chosen words, or among those with the relations that a string lists."""
        children = np.flatnonzero(among(self.relation, chosen) if isinstance(chosen, str) else chosen)
        children = children if last else children[::-1]
        found = np.full(len(self.places), NOTHING)
        found[self.head[children]] = children
        found[NOTHING] = NOTHING
        return found

    def find(self, phrases: Phrases) -> Iterator[Match]:
        """A match's `first` and `last` are places."""
        opens, goes_on = among(self.form, phrases.first_words), among(self.form[1:], phrases.second_words)
        may_begin = among(self.form, phrases.single_words) | (opens & np.append(goes_on, False))
        return phrases.find(self.lowered, np.flatnonzero(may_begin).tolist())

    def hashed(self, part: Callable[[str], str]) -> Keys:
        """Some part or property of each word in lower case."""
        return hashes(map(part, self._distinct_lowered))[self.numbers]

    @cached_property
    def first(self) -> Indices:
        """The first word of each word's sentence."""
        return np.where(self.empty, NOTHING, self.previous(self.empty) + 1)

    @cached_property
    def last(self) -> Indices:
        return np.where(self.empty, NOTHING, self.following(self.empty) - 1)

    @cached_property
    def _distinct_lowered(self) -> list[str]:
        return lower(self.distinct)

    @cached_property
    def lowered(self) -> list[str]:
        return np.array(self._distinct_lowered, object)[self.numbers].tolist()

    @cached_property
    def form(self) -> Keys:
        """The word in lower case."""
        return hashes(self._distinct_lowered)[self.numbers]

    @cached_property
    def vector(self) -> Indices:
        """The word's row of the word vectors."""
        return word_vectors().rows(self._distinct_lowered)[self.numbers]

    @cached_property
    def lemma(self) -> Keys:
        return hashes(self.lemmas.tolist())

    @cached_property
    def is_verb(self) -> Flags:
        return among(self.tag, "VB VBD VBG VBN VBP VBZ")

    @cached_property
    def subject(self) -> Indices:
        """A word's own subject, or the one that it shares: "the duct was clipped and *divided*"."""
        subject = self.child("nsubj nsubj:pass")
        subject = np.where(among(self.relation, "acl acl:relcl amod"), self.head, subject)
        shares = among(self.relation, "conj xcomp advcl parataxis")
        for _ in range(3):
            subject = np.where(shares, either(subject, subject[self.head]), subject)
        return subject

    @cached_property
    def object(self) -> Indices:
        return either(self.child("obj"), self.child("nmod"))

    @cached_property
    def conjunct(self) -> Indices:
        return self.child("conj")

    @cached_property
    def oblique(self) -> Indices:
        return self.child("obl obl:agent")

    @cached_property
    def last_oblique(self) -> Indices:
        return self.child("obl obl:agent", last=True)

    @cached_property
    def theme(self) -> Indices:
        """What is acted on: the object, or else the subject."""
        return either(self.object, self.subject)


def either(*choices: Indices) -> Indices:
    """For each row, the first choice that is a word."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = np.where(chosen == NOTHING, choice, chosen)
    return chosen
