"""The instrument and the anatomy of each word that may be an action."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..learning.features import Keys, among, hashes
from ..text.anatomy import OPERATIVE_PARTS
from ..text.phrases import Phrases
from ..text.table import NOTHING, WordTable, either
from .lexicon import Lexicon
from .procedure import Procedures, built_in_procedures

_DEEPEST_PHRASE = 5
_WIDEST_COORDINATION = 7


def anatomy_phrases(procedures: Procedures, built_in: dict[str, list[str]] = OPERATIVE_PARTS) -> Phrases:
    """The built-in parts of the body, and any others that the steps of the user's files name."""
    own = (each for name, each in procedures.items() if each is not built_in_procedures().get(name))
    parts = [part for each in own for step in each.steps for part in step.anatomy]
    return Phrases({part: [part] for part in parts} | built_in)


@dataclass(frozen=True)
class Terms:
    """The phrases of one kind in a table, each marked on its last word."""

    words: Indices
    names: NDArray[np.object_]
    keys: Keys
    inside: Indices
    """For each word, the term nearest to it in the noun phrase that it heads: "the base of the *appendix*"."""
    below: Indices
    """For each verb, the first term in its clause."""

    @classmethod
    def find(
        cls, phrases: Phrases, table: WordTable, *, skip: Flags | None = None, absent: Flags | None = None
    ) -> Self:
        """A term that is `absent` belongs only to words that are absent too: "no drain was placed"."""
        found = [match for match in table.find(phrases) if match.name]
        words = np.array([match.last for match in found], np.intp)
        names, keys = np.full(len(table.places), None), np.zeros(len(table.places), np.uint32)
        names[words], keys[words] = [match.name for match in found], hashes(match.name for match in found)

        inside, below = np.full((2, len(table.places)), NOTHING)
        is_clause = table.is_verb & ~among(table.relation, "amod compound") & ~among(table.form, "using utilizing")
        stops = is_clause if skip is None else is_clause | skip
        terms = at = words[::-1]
        for _ in range(_DEEPEST_PHRASE):
            arrived = is_clause[at] & (at != terms)
            for slots, chosen in ((below, arrived), (inside, ~arrived)):
                free = chosen & (slots[at] == NOTHING) & (at != NOTHING)
                slots[at[free]] = terms[free]
            climbing = ~stops[at]
            if absent is not None:
                climbing &= ~absent[terms] | absent[table.head[at]]
            terms, at = terms[climbing], table.head[at[climbing]]
        return cls(words=words, names=names, keys=keys, inside=inside, below=below)


@dataclass(frozen=True)
class Arguments:
    """For each word of a table, the words that name its arguments."""

    instruments: Terms
    parts: Terms
    instrument: Indices
    anatomy: Indices
    partner: Indices
    """For a part of the body, the one that it is coordinated with: "the *mesoappendix* and appendix"."""

    @classmethod
    def find(cls, table: WordTable, lexicon: Lexicon, anatomy: Phrases, absent: Flags) -> Self:
        """`absent` has the words that are denied, passed over or only considered."""
        # What is passed through a port, or done under the camera, is not done with it.
        is_route = among(table.form[table.child("case")], "through via under from beyond along")
        passed_over = _with_modifiers(table, absent)
        instruments = Terms.find(lexicon.instruments, table, skip=is_route, absent=passed_over)
        parts = Terms.find(anatomy, table)
        is_conjunct = among(table.relation, "conj")
        earlier = np.where(is_conjunct & (table.child("nsubj nsubj:pass") == NOTHING), table.head, NOTHING)
        later = table.child(is_conjunct & (earlier != NOTHING) & table.is_verb)
        serving = np.where(among(table.lemma[table.head], lexicon.cues["using"]), table.head, NOTHING)
        means = table.child(among(table.form[table.child("case")], "with") | among(table.lemma, lexicon.cues["using"]))
        purpose_of = np.where(among(table.form[table.child("mark")], "to"), table.head, NOTHING)
        # A port that is closed is a wound.
        is_closing, is_port = among(table.lemma, lexicon.topics["closing"]), among(instruments.keys, "trocar")
        choices = (
            instruments.inside,
            instruments.inside[means],
            instruments.inside[table.theme],
            instruments.below,
            instruments.below[either(serving, purpose_of)],
            instruments.inside[table.subject],
        )
        unfit = ((is_closing & is_port[choice]) | (passed_over[choice] & ~absent) for choice in choices)
        instrument = either(*(np.where(wrong, NOTHING, choice) for wrong, choice in zip(unfit, choices)))
        part = either(
            parts.inside[table.theme],
            parts.below,
            np.where(table.is_verb, NOTHING, parts.inside),
            parts.inside[table.theme[later]],
            parts.below[earlier],
        )
        return cls(instruments, parts, instrument, part, _partners(table, parts))


def _with_modifiers(table: WordTable, absent: Flags) -> Flags:
    """In "without a Vicryl tie", the Vicryl is as absent as the tie."""
    return absent | (absent[table.head] & among(table.relation, "compound amod"))


def _partners(table: WordTable, parts: Terms) -> Indices:
    """By the order of words, since a parser often joins the wrong two nouns."""
    left, right = parts.words[:-1], parts.words[1:]
    joiner = table.previous(among(table.form, "and well"))[right]
    verb = table.previous(table.is_verb)[right]
    joined = (joiner > left) & (verb < left) & (right - left <= _WIDEST_COORDINATION)
    # "The clip was placed on the duct and the artery was divided" has two clauses.
    governor = table.previous(table.is_verb | among(table.form, "on across around to at from"))[left]
    is_governed = governor > table.previous(among(table.form, ", and then"))[left]
    joined &= ~(among(table.form[table.beside(right, 1)], "was is") & is_governed)
    partner = np.full(len(table.places), NOTHING)
    partner[right[joined]], partner[left[joined]] = left[joined], right[joined]
    return partner
