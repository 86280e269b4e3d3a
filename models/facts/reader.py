"""Operative notes in; their facts out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from ..arrays import Flags
from ..text.parsing import Parses
from ..text.plain_table import PlainTable
from .cues import INJURY_CUES
from .features import MentionFeatures
from .forms import asked_by_name, is_yes_or_no
from .injured_structures import injuries_by_structure
from .materials import read_materials
from .mentions import NO_SENTENCE, CaseTable, Mention
from .records import Case, Material, Part, Reading, Statement
from .scorer import Scorers, common_scorers
from .spared import cuts_of_spared
from .statements import make_statements
from .values import implied, settle
from .variables import YES, Terms, Variable, common_variables

_KNOWN_BEFOREHAND = ("laterality", "antibiotics", "time_out")
"""The indications may state these."""
_GIVING_THE_SIDE = (Part.NAME, Part.BACKGROUND, Part.DIAGNOSIS, Part.ADDENDUM)
_IF_ASKED = 2.5
"""What a mention gains, in log odds, by standing where its variable is asked for."""
_SURE = 10.0
"""In log odds: the score of a mention that needs no scorer."""


class FactReader:
    """Terms propose mentions, a scorer drops those that mean something else, and their assertion gives the value."""

    def __init__(self, scorers: Scorers | None = None) -> None:
        self.scorers = common_scorers() if scorers is None else scorers
        self.common = common_variables()
        self._common_terms = Terms(list(self.common.values()))
        self._own_terms: dict[int, tuple[Variable, Terms]] = {}

    def __call__(self, cases: Sequence[Case], parses: Parses, source: PlainTable | None = None) -> list[Reading]:
        if not any(case.parts for case in cases):
            return [Reading(facts={}, injuries=[], materials=[]) for _ in cases]
        table = CaseTable(cases, source)
        features = MentionFeatures(table)
        unscored = (*self._own(table), *cuts_of_spared(table, parses))
        scored = [*self._common(table, features), *((each, _SURE) for each in unscored)]
        scored += injuries_by_structure(features.injuries, scored)
        scored.sort(key=lambda each: each[0].first)
        stated: list[dict[str, list[Statement]]] = [defaultdict(list) for _ in cases]
        for case, statement in make_statements(table, scored, parses):
            stated[case][statement.fact.variable].append(statement)
        return [self._reading(*each) for each in zip(cases, stated, read_materials(table, parses))]

    def common_mentions(self, table: CaseTable, features: MentionFeatures) -> dict[str, list[Mention]]:
        """By variable. A procedure's own variable replaces the common one of its name."""
        replaced = [{variable.name for variable in case.variables} for case in table.cases]
        for case, names in zip(table.cases, replaced):
            names |= {"laterality"} if case.paired is False else set()
        mentions = defaultdict(list)
        for mention in (*table.mentions(self._common_terms), *features.injuries.hints()):
            if (name := mention.sense.variable.name) not in replaced[mention.case]:
                mentions[name].append(mention)
        return mentions

    def _common(self, table: CaseTable, features: MentionFeatures) -> Iterator[tuple[Mention, float]]:
        by_variable = self.common_mentions(table, features)
        rows = features({name: mentions for name, mentions in by_variable.items() if name in self.scorers})
        for name, mentions in by_variable.items():
            odds = np.full(len(mentions), _SURE)
            if name in self.scorers:
                odds = self.scorers[name].log_odds(rows[name]) + _IF_ASKED * _are_asked(table, name, mentions)
            for mention, score in compress(zip(mentions, odds.tolist()), (odds > 0).tolist()):
                if name in _KNOWN_BEFOREHAND or table.parts[mention.sentence] != Part.BACKGROUND:
                    yield mention, score

    def _own(self, table: CaseTable) -> Iterator[Mention]:
        """Each variable's terms are looked for once, in all the notes that have it."""
        having: dict[int, list[int]] = defaultdict(list)
        for number, case in enumerate(table.cases):
            yield from asked_by_name(table, number, self._variables(case))
            for variable in (*case.variables, *_further_injuries(case.own_injuries)):
                if id(variable) not in self._own_terms:
                    self._own_terms[id(variable)] = variable, Terms([variable])
                having[id(variable)].append(number)
        for key, cases in having.items():
            mentions = table.mentions(self._own_terms[key][1], cases)
            yield from (each for each in mentions if table.parts[each.sentence] != Part.BACKGROUND)

    def _variables(self, case: Case) -> dict[str, Variable]:
        return self.common | {variable.name: variable for variable in case.variables}

    def _reading(self, case: Case, stated: dict[str, list[Statement]], materials: list[Material]) -> Reading:
        variables = self._variables(case)
        facts = {name: fact for name, found in stated.items() if (fact := settle(variables[name], found))}
        facts = {name: fact for name, variable in variables.items() if (fact := implied(variable, facts))}
        is_injured = "injury" in facts and facts["injury"].value == YES
        injuries = {each.term: each for each in stated["injury"] if is_injured and each.fact.value == YES}
        return Reading(facts=facts, injuries=list(injuries.values()), materials=materials)


def _are_asked(table: CaseTable, variable: str, mentions: Sequence[Mention]) -> Flags:
    """A form asks yes or no of the term, or the operation has a side and this is where a note gives it."""
    if variable == "laterality":
        flags = (table.cases[each.case].paired and table.parts[each.sentence] in _GIVING_THE_SIDE for each in mentions)
    elif variable == "injury":
        flags = (_is_injury_asked(table, each) for each in mentions)
    else:
        flags = (_is_answered(table, each.sentence) for each in mentions)
    return np.fromiter(flags, bool)


def _is_injury_asked(table: CaseTable, mention: Mention) -> bool:
    """Also under "Complications". But "Perforation: Yes" is mostly asked of the disease."""
    if table.parts[mention.sentence] == Part.FIELD and (heading := table.words(table.headings[mention.sentence])):
        return not INJURY_CUES["headings"].isdisjoint(heading)
    return mention.phrase == "injury" and _is_answered(table, mention.sentence)


def _is_answered(table: CaseTable, heading: int) -> bool:
    answer = table.answers[heading]
    return answer != NO_SENTENCE and is_yes_or_no(" ".join(table.words(answer)))


@lru_cache(256)
def _further_injuries(terms: tuple[str, ...]) -> tuple[Variable, ...]:
    return (Variable(name="injury", signs=terms),) if terms else ()
