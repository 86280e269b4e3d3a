"""Find the terms of variables in a batch of notes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..arrays import Indices, totals
from ..text.assertion import Assertion, Cues, read_places, setting_of
from ..text.parsing import Parses
from ..text.phrases import phrases_of
from ..text.plain_table import PlainTable
from ..text.table import WordTable
from .records import Case
from .variables import Sense, Terms

NO_SENTENCE = -1


class Mention(NamedTuple):
    """`sentence`, `first` and `last` index the batch's table."""

    sense: Sense
    phrase: str
    case: int
    sentence: int
    first: int
    last: int


class CaseTable:
    """The sentences of a batch of notes, end to end. Arrays have an entry a sentence."""

    def __init__(self, cases: Sequence[Case], source: PlainTable | None = None) -> None:
        self.cases = cases
        self.table = WordTable([sentence for case in cases for sentence in case.document.sentences], source)
        sizes = np.array([len(case.parts) for case in cases])
        self.bounds = totals(sizes)
        """Case n has the sentences from `bounds[n]` up to `bounds[n + 1]`."""
        self.case = np.repeat(np.arange(len(cases)), sizes)
        self.parts = list(chain.from_iterable(case.parts for case in cases))
        self.part: Indices = np.fromiter(self.parts, np.intp)
        """The same as an array. Comparing one entry of it with a `Part` is slow."""
        self.main_names = [
            NO_SENTENCE if case.main_name is None else base + case.main_name
            for case, base in zip(cases, self.bounds.tolist())
        ]
        self.headings, self.answers = [NO_SENTENCE] * len(self.case), [NO_SENTENCE] * len(self.case)
        """For a sentence of a field's value, its heading; for a heading, the first sentence of its value."""
        for case, base in zip(cases, self.bounds.tolist()):
            for field in case.fields:
                if field.value and not field.body.word:
                    own, body = base + field.first.sentence, base + field.body.sentence
                    stop = base + field.stop.sentence + bool(field.stop.word)
                    self.headings[body:stop], self.answers[own] = [own] * (stop - body), body
        self.heading, self.answer = np.array([self.headings, self.answers], np.intp)

    def mentions(self, terms: Terms, cases: Sequence[int] | None = None) -> Iterator[Mention]:
        """In some of the notes, or in all."""
        places = None if cases is None else np.concatenate([self._places[case] for case in cases])
        matches = list(self.table.find(terms.phrases, places))
        sentences = self.table.sentence[[match.first for match in matches]]
        for (first, last, phrase), sentence, case in zip(matches, sentences.tolist(), self.case[sentences].tolist()):
            for sense in terms.senses[phrase]:
                if not sense.variable.beside or self._has(sentence, sense.variable.beside):
                    yield Mention(sense, phrase, case, sentence, first, last)

    def words(self, sentence: int) -> list[str]:
        """In lower case."""
        if sentence == NO_SENTENCE:
            return []
        return self.table.lowered[self.table.begins.item(sentence) : self.table.stops.item(sentence)]

    def assertions(self, first: Sequence[int], last: Sequence[int], parses: Parses) -> list[Assertion]:
        """Of runs of places. Fields are read from their words alone, which spares them a parse."""
        if not first:
            return []
        sentences, rows = np.unique(self.table.sentence[first], return_inverse=True)
        owners = self.case[sentences]
        in_notes = list(zip(map(self.cases.__getitem__, owners.tolist()), (sentences - self.bounds[owners]).tolist()))
        settings = [setting_of(case.document.sentences, number) for case, number in in_notes]
        table = self.table.take(sentences)
        with_cues = np.unique(table.sentence[Cues.find(table).first])
        is_parsed = np.array([number in case.parsed for case, number in in_notes])
        table = table.parsed(parses, with_cues[is_parsed[with_cues]])
        shift = (table.begins - self.table.begins[sentences])[rows]
        return read_places(table, first + shift, last + shift, settings).likeliest

    def _has(self, sentence: int, phrases: tuple[str, ...]) -> bool:
        words = self.words(self.headings[sentence]) + self.words(sentence) + self.words(self.answers[sentence])
        return any(phrases_of(phrases).find(words))

    @cached_property
    def _places(self) -> list[Indices]:
        """Those of each case."""
        return np.split(self.table.places, np.append(self.table.begins, len(self.table.places))[self.bounds[1:-1]])
