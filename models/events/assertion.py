"""Whether a word's event happened, by the reading of assertion that both jobs share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Indices
from ..learning.features import among
from ..learning.linear import Scores
from ..text.assertion import Assertion, Setting, read_places
from ..text.table import NOTHING, WordTable
from .lexicon import CUES

_SUREST = 0.999
_DEEPEST_SUBJECT = 3
_UNREAL = 0.7
"""Dropping a real event makes its step missing, so it takes more than an even chance."""


@dataclass(frozen=True)
class WordAssertions:
    """What is said of each word of a table."""

    negation: Scores
    """The log odds that it is denied, or was tried and failed."""
    unreal: Flags
    """It is no event: only planned or feared, of an earlier time, a template's unfilled field, or told by its verb."""
    negator: Indices
    """The nearest negator before it in its clause. This decides nothing, and is a feature of the classifiers."""

    @property
    def denied(self) -> Flags:
        return self.negation > 0

    @classmethod
    def find(
        cls, table: WordTable, asked: Flags, settings: Sequence[Setting], cues: Mapping[str, frozenset[str]]
    ) -> Self:
        """Words that are not `asked` about count as affirmed."""
        words = np.flatnonzero(asked)
        chances = read_places(table, words, settings=settings).probabilities
        negated, unreal = np.zeros((2, len(table.places)), np.float32)
        negated[words] = chances[:, [Assertion.DENIED, Assertion.FAILED]].sum(1)
        unreal[words] = chances[:, [Assertion.CONSIDERED, Assertion.HISTORY, Assertion.UNANSWERED]].sum(1)
        # In "a cholangiogram was attempted" or "omitted", the word that carries the event is itself the cue.
        is_outcome = among(table.form, CUES["outcomes"])
        negated[is_outcome] = np.maximum(negated, negated[table.theme])[is_outcome]
        is_unreal = (unreal > _UNREAL) | _left_to_verb(table, negated > 0.5)
        negated = negated.clip(1 - _SUREST, _SUREST)
        return cls(negation=np.log(negated / (1 - negated)), unreal=is_unreal, negator=_negator(table, cues))


def _left_to_verb(table: WordTable, denied: Flags) -> Flags:
    """In "no evidence of bleeding was seen", one thing is denied once: the event is "seen", and not "bleeding" too."""
    in_subject = among(table.relation, "nsubj nsubj:pass") & denied[table.head]
    for _ in range(_DEEPEST_SUBJECT):
        in_subject |= in_subject[table.head] & among(table.relation, "nmod conj amod") & ~table.is_verb
    return in_subject & denied


def _negator(table: WordTable, cues: Mapping[str, frozenset[str]]) -> Indices:
    following = table.form[table.beside(table.places, 1)]
    is_negator = among(table.form, cues["negators"] | cues["refusals"]) & ~among(following, cues["manners"])
    is_negator &= ~among(table.form, "negative") | among(following, "for")
    negator = table.previous(is_negator)
    return np.where(negator > table.previous(among(table.form, cues["contrasts"])), negator, NOTHING)
