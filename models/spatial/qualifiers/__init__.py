"""How bad a complaint is, and how long it has lasted."""

from typing import NamedTuple

from ...phrase import Severity
from ..layout import MentionLayout
from .duration import Duration, durations
from .severity import severities
from .surroundings import Surroundings


class Qualifiers(NamedTuple):
    severity: Severity | None = None
    duration: Duration | None = None


UNQUALIFIED = Qualifiers()


def qualifiers_of(layout: MentionLayout) -> list[Qualifiers]:
    """For each mention."""
    around, found = Surroundings(layout), [UNQUALIFIED] * len(layout.mentions)
    severity, duration = severities(around), durations(around)
    for row in severity.keys() | duration.keys():
        found[row] = Qualifiers(severity.get(row), duration.get(row))
    return found
