"""A table of words, with what their parses add."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, numbered, ranges
from ..learning.features import Keys, among, hashes, hashes_of_distinct
from .parsing import ROOT, Parse, Parses, Sentence, Trees
from .plain_table import MARGIN, NOTHING, PlainTable
from .spellings import Spellings

__all__ = ["MARGIN", "NOTHING", "WordTable", "either"]


class WordTable(PlainTable):
    """Lemmas, tags and heads are those of a table that is `parsed`."""

    def _lay_out(self, sentences: Sequence[Sentence], lengths: Indices, spellings: Spellings, numbers: Indices) -> None:
        super()._lay_out(sentences, lengths, spellings, numbers)
        self.tag, self.relation = np.zeros((2, len(self.places)), np.uint32)
        self.head = np.full_like(self.places, NOTHING)
        self._parses: tuple[Indices, list[Parse]] = self.places[:0], []
        self._children: dict[tuple[str, bool], Indices] = {}

    def take(self, sentences: Indices) -> "WordTable":
        """A table of some of the sentences, with their tags and heads but not their lemmas."""
        begins, stops = self.begins[sentences], self.stops[sentences]
        _, places = ranges(begins, stops)
        table = WordTable.__new__(WordTable)
        chosen = [self.sentences[number] for number in sentences.tolist()]
        table._lay_out(chosen, stops - begins, self.spellings, self.numbers[places])
        taken, heads = np.flatnonzero(~table.empty), self.head[places]
        table.tag[taken], table.relation[taken] = self.tag[places], self.relation[places]
        table.head[taken] = (heads + taken - places) * (heads != NOTHING)
        return table

    def parsed(self, parses: Parses, sentences: Indices | None = None) -> Self:
        """A copy that has the parses of these sentences, or of all."""
        sentences = np.arange(len(self.sentences)) if sentences is None else sentences
        found = [parses[self.sentences[number].words] for number in sentences.tolist()]
        owners, places = ranges(self.begins[sentences], self.stops[sentences])
        trees = Trees.of(found)
        table = copy(self)
        table.head, table.tag, table.relation = map(np.zeros_like, (self.head, self.tag, self.relation))
        table._parses, table._children = (places, found), {}
        table.head[places] = (trees.heads + self.begins[sentences][owners]) * (trees.heads != ROOT)
        labels = hashes(trees.labels)
        table.tag[places], table.relation[places] = labels[trees.xpos], labels[trees.relations]
        return table

    def child(self, chosen: Flags | str, *, last: bool = False) -> Indices:
        """Each word's first dependent among the chosen words, or among those with the relations that a string lists."""
        if isinstance(chosen, str):
            if (chosen, last) not in self._children:
                self._children[chosen, last] = self.child(among(self.relation, chosen), last=last)
            return self._children[chosen, last]
        children = np.flatnonzero(chosen) if last else np.flatnonzero(chosen)[::-1]
        found = np.full(len(self.places), NOTHING)
        found[self.head[children]] = children
        found[NOTHING] = NOTHING
        return found

    @cached_property
    def lemmas(self) -> NDArray[np.object_]:
        distinct, numbers = self._lemma_numbers
        return np.array(list(distinct), object)[numbers]

    @cached_property
    def lemma(self) -> Keys:
        distinct, numbers = self._lemma_numbers
        return hashes_of_distinct(distinct)[numbers]

    @cached_property
    def _lemma_numbers(self) -> tuple[dict[str, int], Indices]:
        places, parses = self._parses
        distinct, of_words = numbered(chain([""], *(parse.lemmas for parse in parses)))
        numbers = np.zeros_like(self.places)
        numbers[places] = of_words[1:]
        return distinct, numbers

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
        chosen = chosen + choice * (chosen == NOTHING)
    return chosen
