"""The words of many sentences as one set of arrays, so that both jobs read them without a loop over words."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from ..arrays import Flags, Indices, numbered, ranges, totals
from ..learning.features import Keys
from .parsing import UNFILLED, Sentence
from .phrases import Match, Phrases
from .spellings import Spellings

MARGIN = 3
"""Empty words round each sentence, so that a window of this reach never sees the next one."""
NOTHING = 0
"""The first place, which is empty. It stands for no word, such as the head of a root, and can index any array.

Places are often multiplied by flags, which leaves NOTHING where a flag is off, and is quicker than `np.where`.
"""


class PlainTable:
    """Each array has an entry for every place: the sentences' words in order, with margins between.

    Strings are held as hashes, which `among` tests.
    """

    def __init__(self, sentences: Sequence[Sentence], source: "PlainTable | None" = None) -> None:
        """If a `source` has all the words, what it has worked out about each of them is shared."""
        lengths = np.array([len(sentence.words) for sentence in sentences], np.intp)
        if source is not None and (numbers := source._numbers_of(sentences, lengths)) is not None:
            self._lay_out(sentences, lengths, source.spellings, numbers)
        else:
            distinct, numbers = numbered(chain([""], *(sentence.words for sentence in sentences)))
            self._lay_out(sentences, lengths, Spellings(distinct), numbers[1:])

    def _numbers_of(self, sentences: Sequence[Sentence], lengths: Indices) -> Indices | None:
        """Those of its own sentences are copied. None if another sentence has a word that is not here."""
        begins = np.fromiter(map(self._begin_of.get, map(id, sentences), repeat(NOTHING)), np.intp)
        numbers, bounds = self.numbers.take(ranges(begins, begins + lengths)[1], mode="clip"), totals(lengths)
        for other in np.flatnonzero(begins == NOTHING).tolist():
            if not self.distinct.keys() >= {*sentences[other].words}:
                return None
            numbers[bounds[other] : bounds[other + 1]] = [self.distinct[word] for word in sentences[other].words]
        return numbers

    def _lay_out(self, sentences: Sequence[Sentence], lengths: Indices, spellings: Spellings, numbers: Indices) -> None:
        self.sentences, self.spellings = sentences, spellings
        self.stops = np.cumsum(lengths + MARGIN)
        self.begins = self.stops - lengths
        """Sentence n has the places from `begins[n]` up to `stops[n]`."""
        self.sentence = np.append(np.repeat(np.arange(len(lengths)), lengths + MARGIN), [len(lengths) - 1] * MARGIN)
        self.places = np.arange(len(self.sentence))
        self.empty: Flags = np.zeros(len(self.places), bool)
        self.empty[np.append(0, self.stops)[:, None] + np.arange(MARGIN)] = True

        self.distinct, self.numbers = spellings.numbers, np.zeros_like(self.places)
        """Each word's number among the `distinct` ones, so that each of those is looked up once."""
        self.numbers[~self.empty] = numbers
        self.unfilled: Flags = self.numbers == self.distinct.get(UNFILLED, -1)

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
        np.minimum.accumulate(np.maximum(self.places, ~(wanted | self.empty) * found)[:0:-1], out=found[-2::-1])
        return found

    def beside(self, places: Indices, offset: int | Indices) -> Indices:
        """The word so many places on, within the sentence, or else NOTHING."""
        there = places + offset
        return there * ((there >= self.first[places]) & (there <= self.last[places]))

    def find(self, phrases: Phrases, places: Indices | None = None) -> Iterator[Match]:
        """In the whole table, or beginning at some of its places. A match's `first` and `last` are places."""
        return phrases.find(self.lowered, self.openings(phrases, places).tolist())

    def openings(self, phrases: Phrases, places: Indices | None = None) -> Indices:
        """Where one of the phrases may begin, by its first two words."""
        listed, numbers = self.spellings.listed, self.numbers
        places = self.places if places is None else places
        firsts = places.compress(listed(phrases.first_words)[numbers[places]])
        is_single = listed(phrases.single_words)[numbers[firsts]]
        goes_on = listed(phrases.second_words)[numbers[firsts + 1]]
        return firsts.compress(is_single | goes_on)

    def is_one_of(self, words: frozenset[str]) -> Flags:
        """As `among(form, words)`, and quicker where many of the words are."""
        return self.spellings.listed(words)[self.numbers]

    def hashed(self, part: Callable[[str], str]) -> Keys:
        """Some part or property of each word in lower case."""
        return self.spellings.hashed(part)[self.numbers]

    @cached_property
    def _begin_of(self) -> dict[int, int]:
        return dict(zip(map(id, self.sentences), self.begins.tolist()))

    @cached_property
    def first(self) -> Indices:
        """The first word of each word's sentence."""
        return np.append(self.begins, NOTHING)[self.sentence] * ~self.empty

    @cached_property
    def last(self) -> Indices:
        return np.append(self.stops - 1, NOTHING)[self.sentence] * ~self.empty

    @cached_property
    def words(self) -> list[str]:
        return np.array(list(self.distinct), object)[self.numbers].tolist()

    @cached_property
    def lowered(self) -> list[str]:
        return np.array(self.spellings.lowered, object)[self.numbers].tolist()

    @cached_property
    def form(self) -> Keys:
        """The word in lower case."""
        return self.spellings.form[self.numbers]

    @cached_property
    def vector(self) -> Indices:
        """The word's row of the word vectors."""
        return self.spellings.vector[self.numbers]
