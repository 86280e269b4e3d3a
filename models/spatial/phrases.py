"""Nest a question's relations into a tree and a phrase for each complaint."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..phrase import Node
from .records import Mention, Phrase

LARGEST_TREE = 64
"""In nodes. Chains of coordinated sites share their branches, and written out they would double at every level."""


class Edge(NamedTuple):
    trajector: int
    landmark: int
    indicator: str | None


def phrases(mentions: Sequence[Mention], edges: Sequence[Edge]) -> list[Phrase]:
    """`edges` are ordered by landmark, and have no cycle."""
    below: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        below[edge.trajector].append(edge)
    found = []
    for root, mention in enumerate(mentions):
        if mention.kind == "anatomy":
            continue
        text, tree = mention.node.text, mention.node
        if root in below:
            text, tree = _TreeBuilder(mentions, below).build(root, None)
        found.append(Phrase(root, text, tree, mention.status, mention.status_confidence))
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
