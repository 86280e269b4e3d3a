"""Whether a word's event happened: it may be denied, or only planned or feared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Indices
from ..learning.features import among
from ..text.table import NOTHING, WordTable
from .lexicon import CUES
from .templates import OPENERS, unchosen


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
    def find(cls, table: WordTable, cues: Mapping[str, frozenset[str]]) -> Self:
        is_negator = among(table.form, cues["negators"] | cues["refusals"])
        is_negator &= ~among(table.form[table.beside(table.places, 1)], cues["manners"])
        is_negator &= ~among(table.form, "negative") | among(table.form[table.beside(table.places, 1)], "for")
        negator = _in_clause(table, is_negator, cues["contrasts"])
        denied = _denied(table, is_negator)
        return cls(denied, negator, _unreal(table, denied))


def _in_clause(table: WordTable, cues: Flags, contrasts: frozenset[str]) -> Indices:
    cue = table.previous(cues)
    return np.where(cue > table.previous(among(table.form, contrasts)), cue, NOTHING)


def _denied(table: WordTable, is_negator: Flags) -> Flags:
    marked = table.child(is_negator & (table.places < table.head)) != NOTHING
    # "No evidence of leakage", "without signs of injury".
    for _ in range(2):
        marked |= (marked | is_negator)[table.head] & among(table.relation, "nmod conj") & ~table.is_verb
    subject, object_ = table.child("nsubj nsubj:pass"), table.child("obj")
    denied = marked | (marked | is_negator)[subject] | (table.is_verb & (marked | is_negator)[object_])
    shares = (subject == NOTHING) & among(table.relation, "xcomp")
    shares |= (subject == NOTHING) & among(table.relation, "conj") & among(table.form[table.child("cc")], "or nor")
    denied |= among(table.form[table.beside(table.places, 1)], "none")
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
    risk = _in_clause(table, among(table.form, "risk risks possibility chance"), CUES["contrasts"])
    feared = (risk != NOTHING) & ~among(table.tag, "VBD VBN") & ~among(table.lemma, CUES["telling"])
    unfilled = table.unfilled
    before = table.beside(table.places, -1)
    lacks_subject = among(table.form[before], CUES["copulas"]) & unfilled[table.beside(before, -1)]
    return future | feared | unfilled | unfilled[table.theme] | lacks_subject | _unchosen(table)


def _unchosen(table: WordTable) -> Flags:
    found = np.zeros(len(table.places), bool)
    for first in np.unique(table.first[among(table.form, OPENERS)]).tolist():
        found[[first + place for place in unchosen(table.lowered[first : table.last[first] + 1])]] = True
    return found
