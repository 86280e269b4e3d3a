"""Operative notes in; their facts out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..text.parsing import Parses
from .features import MentionFeatures
from .materials import read_materials
from .mentions import CaseTable, Mention
from .records import Case, Material, Part, Reading, Statement
from .scorer import Scorers, common_scorers
from .spared import cuts_of_spared
from .statements import make_statements
from .values import implied, settle
from .variables import YES, Terms, Variable, common_variables

_SURE = 10.0
"""In log odds: the score of a mention that needs no scorer."""


class FactReader:
    """Terms propose mentions, a scorer drops those that mean something else, and their assertion gives the value."""

    def __init__(self, scorers: Scorers | None = None) -> None:
        self.scorers = common_scorers() if scorers is None else scorers
        self.common = common_variables()
        self._common_terms = Terms(list(self.common.values()))
        self._own_terms: dict[int, tuple[Variable, Terms]] = {}

    def __call__(self, cases: Sequence[Case], parses: Parses) -> list[Reading]:
        if not any(case.parts for case in cases):
            return [Reading(facts={}, injuries=[], mistaken_cuts=[], materials=[]) for _ in cases]
        table = CaseTable(cases)
        cuts = list(cuts_of_spared(table, parses))
        scored = [*self._common(table), *((each, _SURE) for each in (*self._own(table), *cuts))]
        scored.sort(key=lambda each: each[0].first)
        stated: list[dict[str, list[Statement]]] = [defaultdict(list) for _ in cases]
        for case, statement in make_statements(table, *(zip(*scored) if scored else ((), ())), parses):
            stated[case][statement.fact.variable].append(statement)
        cut_at: list[list[int]] = [[] for _ in cases]
        for cut in cuts:
            cut_at[cut.case].append(table.table.offsets(cut.first, cut.last)[0])
        return [self._reading(*each) for each in zip(cases, stated, cut_at, read_materials(table, parses))]

    def common_mentions(self, table: CaseTable) -> dict[str, list[Mention]]:
        """By variable. A procedure's own variable replaces the common one of its name."""
        replaced = [{variable.name for variable in case.variables} for case in table.cases]
        for case, names in zip(table.cases, replaced):
            names |= {"laterality"} if case.paired is False else set()
        mentions = defaultdict(list)
        for mention in table.mentions(self._common_terms):
            if (name := mention.sense.variable.name) not in replaced[mention.case]:
                mentions[name].append(mention)
        return mentions

    def _common(self, table: CaseTable) -> Iterator[tuple[Mention, float]]:
        features = MentionFeatures(table)
        for name, mentions in self.common_mentions(table).items():
            if name in self.scorers:
                odds = self.scorers[name].log_odds(features(mentions)).tolist()
                yield from (each for each in zip(mentions, odds) if each[1] > 0)
            else:
                yield from ((each, _SURE) for each in mentions if table.part[each.sentence] != Part.BACKGROUND)

    def _own(self, table: CaseTable) -> Iterator[Mention]:
        for number, case in enumerate(table.cases):
            for variable in (*case.variables, *_further_injuries(case.own_injuries)):
                if id(variable) not in self._own_terms:
                    self._own_terms[id(variable)] = variable, Terms([variable])
                mentions = table.mentions(self._own_terms[id(variable)][1], number)
                yield from (each for each in mentions if table.part[each.sentence] != Part.BACKGROUND)

    def _reading(
        self, case: Case, stated: dict[str, list[Statement]], cuts: list[int], materials: list[Material]
    ) -> Reading:
        variables = self.common | {variable.name: variable for variable in case.variables}
        facts = {name: fact for name, found in stated.items() if (fact := settle(variables[name], found))}
        facts = {name: fact for name, variable in variables.items() if (fact := implied(variable, facts))}
        is_injured = "injury" in facts and facts["injury"].value == YES
        injuries = {each.term: each for each in stated["injury"] if is_injured and each.fact.value == YES}
        return Reading(facts=facts, injuries=list(injuries.values()), mistaken_cuts=cuts, materials=materials)


@lru_cache(256)
def _further_injuries(terms: tuple[str, ...]) -> tuple[Variable, ...]:
    return (Variable(name="injury", signs=terms),) if terms else ()
