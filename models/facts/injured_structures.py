"""Variables that ask for an injury to one structure, such as the bile duct."""

from collections.abc import Sequence

import numpy as np

from ..text.phrases import phrases_of
from .injuries import Injuries
from .mentions import Mention
from .variables import YES, Role, Sense


def injuries_by_structure(injuries: Injuries, scored: Sequence[tuple[Mention, float]]) -> list[tuple[Mention, float]]:
    """Each mention of an injury again, for each variable whose `injury_to` has the structure that it is said of."""
    cases, found = injuries.cases, []
    for mention, score in scored:
        if mention.sense.variable.name != "injury":
            continue
        for variable in (each for each in cases.cases[mention.case].variables if each.injury_to):
            [place] = injuries.structure_of(np.array([mention.first]), np.array([mention.last]))
            harmed = place - cases.table.begins[mention.sentence]
            named = phrases_of(variable.injury_to).find(cases.words(mention.sentence))
            if any(match.first <= harmed <= match.last for match in named):
                found.append((mention._replace(sense=Sense(variable, Role.SIGN, YES)), score))
    return found
