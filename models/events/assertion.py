"""Whether a word's event happened: it may be denied, or only planned or feared."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..text.parsing import UNFILLED
from .lexicon import CUES
from .templates import OPENERS, unchosen
from .words import NOTHING, Flags, Indices, WordTable, among


@dataclass(frozen=True)
class Assertions:
    """What the grammar says of each word of a table."""

    denied: Flags
    """A negator governs it: "no drain was *placed*", "we did not *place*", "we were unable to *place*"."""
    negator: Indices
    """The nearest negator before it in its clause, whether or not that governs it."""
    unreal: Flags
    """It is to come, a risk, or a template's unfilled field, and so no event."""

    @classmethod
    def find(cls, table: WordTable) -> Self:
        is_negator = among(table.form, CUES["negators"] | CUES["refusals"])
        is_negator &= ~among(table.form[table.beside(table.index, 1)], CUES["manners"])
        is_negator &= ~among(table.form, "negative") | among(table.form[table.beside(table.index, 1)], "for")
        negator = _in_clause(table, is_negator)
        denied = _denied(table, is_negator)
        return cls(denied, negator, _unreal(table, denied))


def _in_clause(table: WordTable, cues: Flags) -> Indices:
    cue = table.latest(cues)
    return np.where(cue > table.latest(among(table.form, CUES["contrasts"])), cue, NOTHING)


def _denied(table: WordTable, is_negator: Flags) -> Flags:
    marked = table.child(is_negator & (table.index < table.head)) != NOTHING
    # "No evidence of leakage", "without signs of injury".
    for _ in range(2):
        marked |= (marked | is_negator)[table.head] & among(table.relation, "nmod conj") & ~table.is_verb
    subject, object_ = table.child("nsubj nsubj:pass"), table.child("obj")
    denied = marked | (marked | is_negator)[subject] | (table.is_verb & (marked | is_negator)[object_])
    shares = (subject == NOTHING) & among(table.relation, "xcomp")
    shares |= (subject == NOTHING) & among(table.relation, "conj") & among(table.form[table.child("cc")], "or nor")
    denied |= among(table.form[table.beside(table.index, 1)], "none")
    for _ in range(2):
        denied |= shares & (denied ^ is_negator)[table.head]
    return denied


def _unreal(table: WordTable, denied: Flags) -> Flags:
    subject = table.child("nsubj nsubj:pass")
    future = table.child(among(table.form, CUES["future"])) != NOTHING
    # "The scope would not pass" is no plan.
    future |= (table.child(among(table.form, "would")) != NOTHING) & ~denied
    intends = among(table.form, CUES["intentions"])
    for _ in range(3):
        follows = (subject == NOTHING) & among(table.relation, "xcomp conj acl ccomp")
        future |= follows & (future[table.head] | (intends[table.head] & ~among(table.relation, "conj")))
    risk = _in_clause(table, among(table.form, "risk risks possibility chance"))
    feared = (risk != NOTHING) & ~among(table.tag, "VBD VBN") & ~among(table.lemma, CUES["telling"])
    unfilled = among(table.form, UNFILLED)
    before = table.beside(table.index, -1)
    lacks_subject = among(table.form[before], CUES["copulas"]) & unfilled[table.beside(before, -1)]
    return future | feared | unfilled | unfilled[table.theme] | lacks_subject | _unchosen(table)


def _unchosen(table: WordTable) -> Flags:
    found = np.zeros(len(table.index), bool)
    for first in np.unique(table.first[among(table.form, OPENERS)]).tolist():
        found[[first + place for place in unchosen(table.words[first : table.last[first] + 1])]] = True
    return found
