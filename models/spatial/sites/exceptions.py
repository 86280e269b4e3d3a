"""A complaint that is denied of one site and affirmed of another: "no rash on my face, just on my legs"."""

from collections.abc import Sequence

from ...text.assertion import denials
from ...text.parsing import Words
from ..records import Mention
from .leads import WORDS, read_lead
from .roles import Edge

_EXCEPTING = WORDS["excepting"] - {"nowhere"} | {"only", "just", "but", "apart"}
_CONFIDENCE = 0.5
"""The status model said otherwise, and has no figure for this."""


def with_exceptions(
    mentions: list[Mention], leads: Sequence[Words], edges: list[Edge]
) -> tuple[list[Mention], list[Edge]]:
    """Such a complaint is there after all. Its sites before the exception are denied, and it is at the others."""
    turns: dict[int, int] = {}
    for edge in edges:
        if mentions[edge.trajector].negated and edge.landmark > edge.trajector and _is_exception(leads[edge.landmark]):
            turns.setdefault(edge.trajector, edge.landmark)
    if not turns:
        return mentions, edges
    mentions, edges = list(mentions), list(edges)
    for complaint, turn in turns.items():
        status = "other" if mentions[complaint].experiencer == "other" else "current"
        mentions[complaint] = mentions[complaint]._replace(negated=False, status=status, status_confidence=_CONFIDENCE)
        own = {complaint}
        for number, edge in sorted(enumerate(edges), key=lambda pair: pair[1].landmark):
            if edge.trajector in own:
                own.add(edge.landmark)
                edges[number] = edge._replace(role="denied" if edge.landmark < turn else "at")
    return mentions, edges


def _is_exception(lead: Words) -> bool:
    return not _EXCEPTING.isdisjoint(lead) and read_lead(lead).continues and not denials(lead)
