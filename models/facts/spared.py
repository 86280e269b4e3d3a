"""Find where an operation cut what it is meant to spare. Such a sentence often has no word for harm."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Indices
from ..learning.features import among
from ..text.parsing import Parses
from ..text.phrases import phrases_of
from ..text.table import NOTHING, WordTable, either
from .cues import INJURY_CUES
from .mentions import CaseTable, Mention
from .records import Part
from .variables import YES, Role, Sense, common_variables

_LONGEST_OPENING = 2
"""In words, before a structure that opens its sentence: "The left"."""


class _Structure(NamedTuple):
    """`sentence` indexes the batch's table, and `first` and `last` that sentence's words."""

    sentence: int
    first: int
    last: int
    is_parsed: bool


def cuts_of_spared(cases: CaseTable, parses: Parses) -> Iterator[Mention]:
    """A mention of injury on the verb: "the common duct was *divided*", in a cholecystectomy."""
    found, sense = list(_structures(cases)), Sense(common_variables()["injury"], Role.SIGN, YES)
    if not found:
        return
    table = WordTable([cases.table.sentences[each.sentence] for each in found])
    table = table.parsed(parses, np.flatnonzero([each.is_parsed for each in found]))
    first, last = table.begins + [each.first for each in found], table.begins + [each.last for each in found]
    verbs = np.flatnonzero(among(table.form, INJURY_CUES["cutting"]))
    rows = table.sentence[verbs]
    # Shorthand and fields have no good parse, and there the verb follows: "CBD divided".
    follows = table.following(~among(table.form, INJURY_CUES["links"]))[last[rows]] == verbs
    opens = (first - table.begins <= _LONGEST_OPENING) & ~among(table.form[first - 1], "of to from on off with")
    for verb in verbs[_acts_on(table, verbs, last[rows]) | (follows & opens[rows])].tolist():
        row = table.sentence[verb]
        sentence = found[row].sentence
        place = int(cases.table.begins[sentence] + verb - table.begins[row])
        yield Mention(sense, table.lowered[verb], int(cases.case[sentence]), sentence, place, place)


def _acts_on(table: WordTable, verbs: Indices, structures: Indices) -> Flags:
    """Whether, by the parse, each verb cuts the structure beside it."""
    above, marker = table.head[structures], table.form[table.child("case")[structures]]
    # "The dome of the *bladder*" and "the artery and the *duct*" are spoken of by their first noun.
    is_part = among(marker, "of") & among(table.form[above], INJURY_CUES["parts"])
    noun = np.where(is_part | among(table.relation[structures], "conj"), above, structures)
    subject, object_ = table.subject[verbs], table.child("obj")[verbs]
    theme = either(object_, subject)
    is_crossed = among(marker, "across") & (table.previous(table.is_verb)[structures] == verbs)
    flows = among(table.form[verbs], "entered") & (object_ != NOTHING)
    flows &= ~among(table.form[subject], INJURY_CUES["agents"])
    return ((theme != NOTHING) & ((theme == structures) | (theme == noun)) & ~flows) | is_crossed


def _structures(cases: CaseTable) -> Iterator[_Structure]:
    """The spared structures that stand with a word for cutting."""
    cutting = np.unique(cases.table.sentence.compress(cases.table.is_one_of(INJURY_CUES["cutting"])))
    has_spares = np.array([bool(case.spares) for case in cases.cases])
    for sentence in cutting[has_spares[cases.case[cutting]] & (cases.part[cutting] != Part.BACKGROUND)].tolist():
        number = int(cases.case[sentence])
        case, words = cases.cases[number], cases.words(sentence)
        if INJURY_CUES["on_purpose"].isdisjoint(words):
            for match in phrases_of(case.spares).find(words):
                if not _is_the_aim(cases, number, words[match.last]):
                    yield _Structure(sentence, match.first, match.last, sentence - cases.bounds[number] in case.parsed)


def _is_the_aim(cases: CaseTable, case: int, structure: str) -> bool:
    """The operation's name has the structure, as "cholecystectomy and bile duct resection" has."""
    naming = cases.bounds[case] + np.flatnonzero(np.array(cases.cases[case].parts) == Part.NAME)
    return any(structure in cases.words(sentence) for sentence in naming.tolist())
