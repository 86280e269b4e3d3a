"""The words of a batch that may be events, and where each occurs."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Flags, Indices, numbered, ranges
from ..learning.features import Keys, among
from ..text.assertion import setting_of
from ..text.parsing import Parses
from ..text.phrases import Phrases
from ..text.plain_table import PlainTable
from ..text.table import NOTHING, WordTable, either
from .arguments import Arguments
from .assertion import WordAssertions
from .lexicon import Lexicon
from .recognition import Draft


class Mentions:
    """A sentence that many notes share is worked on once.

    `words` has the candidates of the distinct sentences. `note`, `sentence`, `row` and `word` have an entry an
    occurrence, in reading order: its draft, its sentence in that document, and its place in `words` and in `table`.
    """

    def __init__(
        self,
        drafts: Sequence[Draft],
        parses: Parses,
        lexicon: Lexicon,
        anatomy: Phrases,
        known: Keys,
        source: PlainTable | None = None,
    ) -> None:
        """`known` has the hashes of words that are candidates however they are parsed."""
        self.drafts, self.lexicon, self._anatomy = drafts, lexicon, anatomy
        self._sentences = sentences = [sentence for draft in drafts for sentence in draft.story]
        settings = (setting_of(draft.document.sentences, index) for draft in drafts for index in draft.narrative)
        distinct, self.distinct = numbered(zip((sentence.words for sentence in sentences), settings))
        """For each sentence of the narratives in turn, its number in `table`. `line` indexes these."""
        self.table = WordTable(list(dict(zip(self.distinct.tolist(), sentences)).values()), source).parsed(parses)
        self.topic = lexicon.topic(self.table)
        is_known = np.isin(self.table.spellings.form, known)[self.table.numbers]
        is_candidate = _may_be_event(self.table) | (is_known & ~self.table.empty)
        self.words = np.flatnonzero(is_candidate)
        self.assertions = WordAssertions.find(self.table, is_candidate, [each for _, each in distinct], lexicon.cues)
        self.arguments = Arguments.find(self.table, lexicon, anatomy, self.assertions.denied | self.assertions.unreal)

        begins, stops = self.table.begins[self.distinct], self.table.stops[self.distinct]
        self.line, self.row = ranges(self.words.searchsorted(begins), self.words.searchsorted(stops))
        self.word = self.words[self.row]
        self.note = np.repeat(np.arange(len(drafts)), [len(draft.narrative) for draft in drafts])[self.line]
        self.sentence = np.array([index for draft in drafts for index in draft.narrative], np.intp)[self.line]

    def __len__(self) -> int:
        return len(self.row)

    def earlier(self, chosen: Flags) -> Indices:
        """For each occurrence, the word of the nearest chosen one before it in its note."""
        none = -1
        latest = np.maximum.accumulate(np.where(chosen, np.arange(len(self)), none))
        found = np.append(none, latest)[:-1]
        return np.where((found != none) & (self.note[found] == self.note), self.word[found], NOTHING)

    @cached_property
    def antecedent(self) -> Indices:
        """For an occurrence that acts on a pronoun, the last verb to name what it acts on."""
        table, theme = self.table, self.table.theme[self.word]
        is_pronoun = among(table.form[theme], self.lexicon.cues["pronouns"])
        return np.where(is_pronoun, self.earlier(table.is_verb[self.word] & ~is_pronoun & (theme != NOTHING)), NOTHING)

    @cached_property
    def anatomy(self) -> Indices:
        """Each occurrence's anatomy. "It was divided" takes that of its antecedent."""
        return either(self.arguments.anatomy[self.word], self.arguments.anatomy[self.antecedent])

    @cached_property
    def last_anatomy(self) -> Indices:
        """The anatomy that the narrative was last acting on."""
        anatomy = self.arguments.anatomy
        return anatomy[self.earlier(self.table.is_verb[self.word] & (anatomy[self.word] != NOTHING))]

    def part_names(self, parts: Iterable[str]) -> list[str]:
        """Parts of the body, by the names that events give them."""
        return [name for part in parts for name in _names_of(self._anatomy, part)[-1:]]

    def spans(self, occurrences: Indices) -> list[tuple[int, int]]:
        return list(zip(*self.offsets(occurrences)))

    def offsets(self, occurrences: Indices) -> tuple[list[int], list[int]]:
        """Their starts, and their ends."""
        words = self.word[occurrences]
        places = (words - self.table.first[words]).tolist()
        sentences = list(map(self._sentences.__getitem__, self.line[occurrences].tolist()))
        starts = [sentence.starts[place] for sentence, place in zip(sentences, places)]
        return starts, [sentence.ends[place] for sentence, place in zip(sentences, places)]


@lru_cache(4096)
def _names_of(anatomy: Phrases, part: str) -> list[str]:
    return anatomy.names(part.lower().split())


def _may_be_event(table: WordTable) -> Flags:
    """Verbs, and the nouns and adjectives that do not merely modify a noun."""
    is_nominal = among(table.tag, "NN NNS NNP JJ JJR") & ~among(table.relation, "compound amod nummod flat")
    return (table.is_verb | is_nominal) & ~among(table.lemma, "be have")
