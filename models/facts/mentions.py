"""Find the terms of variables in a batch of notes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..arrays import Indices, totals
from ..text.assertion import Assertion, Span, read_spans
from ..text.parsing import Parses
from ..text.phrases import lower, phrases_of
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

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.table = WordTable([sentence for case in cases for sentence in case.document.sentences])
        sizes = np.array([len(case.parts) for case in cases])
        self.bounds = totals(sizes)
        """Case n has the sentences from `bounds[n]` up to `bounds[n + 1]`."""
        self._places: list[int] = np.append(self.table.begins, len(self.table.places))[self.bounds].tolist()
        self.case = np.repeat(np.arange(len(cases)), sizes)
        self.parts = list(chain.from_iterable(case.parts for case in cases))
        self.part: Indices = np.fromiter(self.parts, np.intp)
        """The same as an array. Comparing one entry of it with a `Part` is slow."""
        self.main_names = [
            NO_SENTENCE if case.main_name is None else base + case.main_name
            for case, base in zip(cases, self.bounds.tolist())
        ]
        self.heading, self.answer = np.full((2, len(self.case)), NO_SENTENCE)
        """For a sentence of a field's value, its heading; for a heading, the first sentence of its value."""
        for case, base in zip(cases, self.bounds.tolist()):
            for field in case.fields:
                if field.value and not field.body.word:
                    own, body = base + field.first.sentence, base + field.body.sentence
                    self.heading[body : base + field.stop.sentence + bool(field.stop.word)] = own
                    self.answer[own] = body

    def mentions(self, terms: Terms, case: int | None = None) -> Iterator[Mention]:
        """In one note, or in all."""
        if case is None:
            begin, matches = 0, self.table.find(terms.phrases)
        else:
            begin, stop = self._places[case : case + 2]
            matches = terms.phrases.find(self.table.lowered[begin:stop])
        sentence_of, case_of = self._owners
        for first, last, phrase in matches:
            sentence = sentence_of[begin + first]
            for sense in terms.senses[phrase]:
                if not sense.variable.beside or self._has(sentence, sense.variable.beside):
                    yield Mention(sense, phrase, case_of[sentence], sentence, begin + first, begin + last)

    def words(self, sentence: int) -> list[str]:
        """In lower case."""
        if sentence == NO_SENTENCE:
            return []
        return lower(self.table.sentences[sentence].words)

    def assertions(self, runs: Sequence[tuple[int, int, int]], parses: Parses) -> list[Assertion]:
        """Of each sentence's run of places. Fields are read from their words alone, which spares them a parse."""
        begins, bounds, (_, case_of) = self.table.begins.tolist(), self.bounds.tolist(), self._owners
        spans: dict[bool, dict[int, Span]] = {True: {}, False: {}}
        for index, (sentence, first, last) in enumerate(runs):
            case, number, begin = self.cases[case_of[sentence]], sentence - bounds[case_of[sentence]], begins[sentence]
            spans[number in case.parsed][index] = Span(case.document.sentences, number, first - begin, last - begin)
        found = dict(zip(spans[True], read_spans(list(spans[True].values()), parses)))
        found |= zip(spans[False], read_spans(list(spans[False].values())))
        return [found[index] for index in range(len(runs))]

    def _has(self, sentence: int, phrases: tuple[str, ...]) -> bool:
        words = self.words(self.heading[sentence]) + self.words(sentence) + self.words(self.answer[sentence])
        return any(phrases_of(phrases).find(words))

    @cached_property
    def _owners(self) -> tuple[list[int], list[int]]:
        return self.table.sentence.tolist(), self.case.tolist()
