"""Search the words of one document at a time, through a table of its whole batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from ..arrays import ranges, totals
from .parsing import Sentence
from .phrases import Match, Phrases
from .plain_table import PlainTable

Test = Callable[[str], bool]
Rewording = Callable[[str], Sequence[str]]
"""From a word in lower case to the strings that stand for it, which may be none."""


class BatchWords:
    """A test or a rewording is applied to each distinct word once, when the first document asks for it."""

    def __init__(self, documents: Sequence[Sequence[Sentence]]) -> None:
        self.table = PlainTable(list(chain.from_iterable(documents)))
        self.bounds = totals(np.fromiter(map(len, documents), np.intp))
        """Document n has the sentences from `bounds[n]` up to `bounds[n + 1]`."""
        self._having: dict[Test, list[list[int]]] = {}
        self._reworded: dict[Rewording, tuple[list[str], list[int]]] = {}

    def __iter__(self) -> Iterator["DocumentWords"]:
        sentences = (range(*bounds) for bounds in pairwise(self.bounds.tolist()))
        return (DocumentWords(self, number, each) for number, each in enumerate(sentences))

    def having(self, test: Test) -> list[list[int]]:
        """For each document, its sentences that have a word that passes the test."""
        if test not in self._having:
            passes = np.fromiter(map(test, self.table.spellings.lowered), bool)
            sentences = np.unique(self.table.sentence[np.flatnonzero(passes[self.table.numbers])])
            cuts = sentences.searchsorted(self.bounds)
            numbers = (sentences - self.bounds[:-1].repeat(np.diff(cuts))).tolist()
            self._having[test] = [numbers[start:stop] for start, stop in pairwise(cuts.tolist())]
        return self._having[test]

    def reworded(self, reword: Rewording) -> tuple[list[str], list[int]]:
        """The strings of all the sentences, end to end, and the bounds of each sentence among them."""
        if reword not in self._reworded:
            table, of_distinct = self.table, list(map(reword, self.table.spellings.lowered))
            bounds = totals(np.fromiter(map(len, of_distinct), np.intp))
            places, rows = ranges(bounds[table.numbers], bounds[table.numbers + 1])
            strings = np.fromiter(chain.from_iterable(of_distinct), object)[rows].tolist()
            self._reworded[reword] = strings, places.searchsorted(np.append(table.begins, len(table.places))).tolist()
        return self._reworded[reword]


@dataclass(frozen=True, slots=True)
class DocumentWords:
    """Its methods number the sentences as the document does."""

    batch: BatchWords
    number: int
    sentences: range
    """Among those of the batch."""

    def having(self, test: Test) -> list[int]:
        """The sentences that have a word that passes the test, in lower case."""
        return self.batch.having(test)[self.number]

    def reworded(self, reword: Rewording, sentences: Iterable[int]) -> list[list[str]]:
        """For each of some sentences, the strings that stand for its words."""
        (strings, bounds), first = self.batch.reworded(reword), self.sentences.start
        return [strings[bounds[first + number] : bounds[first + number + 1]] for number in sentences]

    def find(self, phrases: Phrases) -> Iterator[tuple[int, Match]]:
        """Each match with its sentence, whose words `first` and `last` count."""
        if not self.sentences:
            return
        table = self.batch.table
        start, stop = table.begins.item(self.sentences[0]), table.stops.item(self.sentences[-1])
        for first, last, name in phrases.find(table.lowered[start:stop]):
            sentence = table.sentence.item(start + first)
            begin = table.begins.item(sentence) - start
            yield sentence - self.sentences.start, Match(first - begin, last - begin, name)
