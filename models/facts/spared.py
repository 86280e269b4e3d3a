"""Find where an operation cut what it is meant to spare. Such a sentence often has no word for harm."""

from collections.abc import Iterator

import numpy as np

from ..learning.features import among
from ..text.parsing import Parses
from ..text.table import WordTable
from .cues import INJURY_CUES
from .mentions import CaseTable, Mention, phrases_of
from .records import Part
from .variables import YES, Role, Sense, common_variables


def cuts_of_spared(cases: CaseTable, parses: Parses) -> Iterator[Mention]:
    """A mention of injury on the verb: "the common duct was *divided*", in a cholecystectomy."""
    sense = Sense(common_variables()["injury"], Role.SIGN, YES)
    found = list(_structures(cases))
    if not found:
        return
    table = WordTable([cases.table.sentences[sentence] for sentence, _ in found]).parsed(parses)
    verbs = np.flatnonzero(among(table.form, INJURY_CUES["cutting"]))
    # The parser takes the subject of "the duct was clipped and divided" for that of both verbs.
    themes = np.where(table.child("obj")[verbs], table.child("obj")[verbs], table.subject[verbs])
    for verb, theme in zip(verbs.tolist(), themes.tolist()):
        row = table.sentence[verb]
        sentence, last = found[row]
        structure = table.begins[row] + last
        is_conjunct = table.head[structure] == theme and among(table.relation[[structure]], "conj")[0]
        if theme == structure or is_conjunct:
            place = int(cases.table.begins[sentence] + verb - table.begins[row])
            yield Mention(sense, table.lowered[verb], int(cases.case[sentence]), sentence, place, place)


def _structures(cases: CaseTable) -> Iterator[tuple[int, int]]:
    """The sentence and last word of each spared structure that stands with a word for cutting."""
    cutting = np.unique(cases.table.sentence[among(cases.table.form, INJURY_CUES["cutting"])])
    has_spares = np.array([bool(case.spares) for case in cases.cases])
    for sentence in cutting[has_spares[cases.case[cutting]]].tolist():
        number = cases.case[sentence]
        case, words = cases.cases[number], cases.words(sentence)
        if sentence - cases.bounds[number] in case.parsed and INJURY_CUES["on_purpose"].isdisjoint(words):
            for match in phrases_of(case.spares).find(words):
                if not _is_the_aim(cases, number, words[match.last]):
                    yield sentence, match.last


def _is_the_aim(cases: CaseTable, case: int, structure: str) -> bool:
    """The operation's name has the structure, as "cholecystectomy and bile duct resection" has."""
    naming = cases.bounds[case] + np.flatnonzero(np.array(cases.cases[case].parts) == Part.NAME)
    return any(structure in cases.words(sentence) for sentence in naming.tolist())
