"""What the scorer of the side needs to know of the whole operation."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, Indices
from ..learning.features import Keys, among, combine
from .cues import SIDE_CUES
from .mentions import CaseTable, Mention
from .records import Part

_REACH = 4


def side_features(cases: CaseTable, mentions: Sequence[Mention]) -> list[Keys]:
    """A side is the operation's if that is done on a paired part, and the side stands by such a part."""
    table = cases.table
    sentence, last = np.array([(each.sentence, each.last) for each in mentions]).T
    paired = np.array([(None, False, True).index(case.paired) for case in cases.cases])[cases.case[sentence]]
    following = table.form[table.beside(last[:, None], np.arange(1, _REACH + 1))]
    keys = [combine("paired", paired), combine("paired+part", paired, cases.part[sentence])]
    for name, words in SIDE_CUES.items():
        holding = _sentences_with(cases, words)
        is_named = _in_same_note(cases, sentence, holding[np.isin(holding, cases.main_names)])
        is_diagnosed = _in_same_note(cases, sentence, holding[cases.part[holding] == Part.DIAGNOSIS])
        is_beside = among(following, words).sum(1) > 0
        flags = {"named": is_named, "diagnosed": is_diagnosed, "beside": is_beside, "with": np.isin(sentence, holding)}
        keys += [combine(f"{name} {where}", flag) for where, flag in flags.items()]
        keys.append(combine(f"{name} named+beside", is_named, is_beside))
    return keys


def _sentences_with(cases: CaseTable, words: frozenset[str]) -> Indices:
    return cases.table.sentence.compress(cases.table.is_one_of(words))


def _in_same_note(cases: CaseTable, sentences: Indices, others: Indices) -> Flags:
    return np.isin(cases.case[sentences], cases.case[others])
