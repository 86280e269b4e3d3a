"""Nest a question's relations into a tree and a phrase for each complaint."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ..phrase import Node
from ..text.sides import joined
from .qualifiers import UNQUALIFIED, Qualifiers
from .records import Mention, Phrase
from .sites import Edge, sites_of

LARGEST_TREE = 64
"""In nodes. Chains of coordinated sites share their branches, and written out they would double at every level."""


def phrases(mentions: Sequence[Mention], edges: Sequence[Edge], qualifiers: Sequence[Qualifiers]) -> list[Phrase]:
    """`edges` have no cycle. `qualifiers` are those of each mention that was read."""
    below: dict[int, list[Edge]] = defaultdict(list)
    placing: dict[int, list[Edge]] = defaultdict(list)
    for edge in sorted(edges, key=attrgetter("landmark")):
        below[edge.trajector].append(edge)
        if edge.role == "at":
            placing[edge.trajector].append(edge)
    found = []
    for root, mention in enumerate(mentions):
        if mention.kind == "anatomy":
            continue
        text, tree, sites = mention.node.text, mention.node, sites_of(root, mentions, below)
        if root in placing:
            text, tree = _TreeBuilder(mentions, placing).build(root, None)
        severity, duration = qualifiers[root] if root < len(qualifiers) and not mention.negated else UNQUALIFIED
        side = joined(site.laterality for site in sites if site.role == "at") if sites else None
        phrase = Phrase(
            mention=root,
            text=text,
            tree=tree,
            status=mention.status,
            status_confidence=mention.status_confidence,
            sites=sites,
            laterality=side or mention.laterality,
            severity=severity,
            duration=duration and duration.text,
            duration_days=duration and duration.days,
        )
        found.append(phrase)
    return found


class _TreeBuilder:
    def __init__(self, mentions: Sequence[Mention], below: dict[int, list[Edge]]) -> None:
        self.mentions, self.below, self.room = mentions, below, LARGEST_TREE - 1

    def build(self, number: int, indicator: str | None) -> tuple[str, Node]:
        node, edges = self.mentions[number].node, self.below.get(number, [])[: self.room]
        self.room -= len(edges)
        before, after, sites = [], [], []
        for (link, precedes), group in groupby(edges, lambda edge: (edge.indicator, edge.landmark < number)):
            texts, trees = zip(*(self.build(edge.landmark, link) for edge in group))
            sites += trees
            words = before if precedes and not link else after
            words += filter(None, [link, " and ".join(texts)])
        text = " ".join([*before, node.text, *after])
        return text, Node(node.text, node.kind, node.laterality, indicator, tuple(sites))
