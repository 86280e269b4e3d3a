"""The words of a batch that may be events, and where each occurs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..learning.features import Keys
from ..text.parsing import Parses
from .arguments import Arguments
from .assertion import Assertions
from .lexicon import CUES, Phrases
from .procedure import Step
from .recognition import Draft
from .words import NOTHING, Flags, Indices, WordTable, among


class Mentions:
    """A sentence that many notes share is worked on once.

    `words` has the candidates of the distinct sentences. `note`, `sentence`, `row` and `word` have an entry an
    occurrence, in reading order: its draft, its sentence in that document, and its place in `words` and in `table`.
    """

    def __init__(self, drafts: Sequence[Draft], parses: Parses, anatomy: Phrases, known: Keys) -> None:
        """`known` has the hashes of words that are candidates however they are parsed."""
        self.drafts, self._anatomy = drafts, anatomy
        distinct = {}
        used = np.array([distinct.setdefault(words, len(distinct)) for each in drafts for words in each.to_parse], int)
        self.table = WordTable(list(distinct), parses)
        self.arguments = Arguments.find(self.table, anatomy)
        self.assertions = Assertions.find(self.table)
        self.words = np.flatnonzero(_may_be_event(self.table) | np.isin(self.table.form, known))

        bounds = self.words.searchsorted(self.table.bounds)
        counts = np.diff(bounds)[used]
        self.row = np.arange(counts.sum()) + np.repeat(bounds[used] - (np.cumsum(counts) - counts), counts)
        self.word = self.words[self.row]
        lengths = np.array([len(draft.narrative) for draft in drafts], int)
        notes = np.repeat(np.arange(len(drafts)), lengths)
        self.note = np.repeat(notes, counts)
        self.sentence = np.repeat(np.array([index for draft in drafts for index in draft.narrative], int), counts)

    def __len__(self) -> int:
        return len(self.row)

    def earlier(self, chosen: Flags) -> Indices:
        """For each occurrence, the word of the nearest chosen one before it in its note."""
        found = np.maximum.accumulate(np.append(NOTHING, np.where(chosen, np.arange(len(self)), NOTHING)))[:-1]
        return np.where((found != NOTHING) & (self.note[found] == self.note), self.word[found], NOTHING)

    @cached_property
    def anatomy(self) -> Indices:
        """Each occurrence's anatomy. "It was divided" takes that of the last verb to name what it acts on."""
        table, anatomy = self.table, self.arguments.anatomy
        own, theme = anatomy[self.word], table.theme[self.word]
        is_pronoun = among(table.form[theme], CUES["pronouns"])
        antecedent = self.earlier(table.is_verb[self.word] & ~is_pronoun & (theme != NOTHING))
        return np.where(is_pronoun & (own == NOTHING), anatomy[antecedent], own)

    @cached_property
    def last_anatomy(self) -> Indices:
        """The anatomy that the narrative was last acting on."""
        anatomy = self.arguments.anatomy
        return anatomy[self.earlier(self.table.is_verb[self.word] & (anatomy[self.word] != NOTHING))]

    def parts_of(self, step: Step) -> list[str]:
        """A step's anatomy, by the names that events give it."""
        return [name for part in step.anatomy for name in self._anatomy.names(part.lower().split())[-1:]]

    def spans(self, occurrences: Indices) -> list[tuple[int, int]]:
        words = self.word[occurrences]
        places = self.note[occurrences], self.sentence[occurrences], words - self.table.first[words]
        spans = []
        for note, index, word in zip(*(column.tolist() for column in places)):
            sentence = self.drafts[note].document.sentences[index]
            spans.append((sentence.starts[word], sentence.ends[word]))
        return spans


def _may_be_event(table: WordTable) -> Flags:
    """Verbs, and the nouns and adjectives that do not merely modify a noun."""
    is_nominal = among(table.tag, "NN NNS NNP JJ JJR") & ~among(table.relation, "compound amod nummod flat")
    return (table.is_verb | is_nominal) & ~among(table.lemma, "be have")
