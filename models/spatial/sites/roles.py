"""Give each link to a site its role, and add the links that only a lead shows, as in "It radiates to my arm"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...phrase import Role
from ...text.body_map import part_named, wholes
from ...text.parsing import Words
from ..records import Mention
from .leads import PREPOSITIONS, WORDS, Lead, read_lead


class Edge(NamedTuple):
    trajector: int
    landmark: int
    indicator: str | None
    role: Role = "at"


def with_roles(mentions: Sequence[Mention], leads: Sequence[Words], edges: Sequence[Edge]) -> list[Edge]:
    """`edges` with their roles, and then the added ones. `leads` has the words since the mention before each."""
    sites = [number for number, mention in enumerate(mentions[: len(leads)]) if mention.kind == "anatomy"]
    if len(sites) in (0, len(mentions)):
        return list(edges)
    reading = _Reading(mentions, leads, edges)
    for site in sites:
        reading.read_site(site)
    return [
        edge._replace(role=role) if (role := reading.roles.get(edge.landmark, "at")) != "at" else edge
        for edge in (*edges, *reading.added)
    ]


class _Reading:
    """A question's sites, read from left to right."""

    def __init__(self, mentions: Sequence[Mention], leads: Sequence[Words], edges: Sequence[Edge]) -> None:
        self.mentions, self.leads = mentions, leads
        self.roles: dict[int, Role] = {}
        self.added: list[Edge] = []
        self._ways: dict[int, str] = {}
        self._into: dict[int, list[Edge]] = defaultdict(list)
        self._sites: dict[int, list[int]] = defaultdict(list)
        for edge in edges:
            self._link(edge)

    def read_site(self, site: int) -> None:
        lead, edges = read_lead(self.leads[site]), self._into[site]
        follows_site = site > 0 and self._in_one_sentence(site - 1, site) and self.mentions[site - 1].kind == "anatomy"
        if any(self.mentions[edge.trajector].kind == "anatomy" for edge in edges) and lead.way != "travels":
            # The knee of "down the back of my knee" is whatever its back is.
            self._follow(site, edges[0].trajector)
        elif edges and all(edge.trajector > site for edge in edges):
            self.roles[site] = "denied" if lead.denied and self._is_asserted_later(edges[0]) else "at"
        elif lead.way == "listed" and follows_site:
            self._follow(site, site - 1)
            if not edges and (self.roles[site] != "at" or (self.added and self.added[-1].landmark == site - 1)):
                self._add(site, self._complaints_of(site - 1), self._indicator_of(site - 1))
        else:
            complaints = self._complaints_of(site)
            if not complaints and lead.continues:
                complaints = self._antecedents(site, lead, follows_site=follows_site)
                self._add(site, complaints, _preposition(self.leads[site]))
            self._ways[site] = lead.way
            self.roles[site] = self._role(site, lead, complaints, follows_site=follows_site)

    def _role(self, site: int, lead: Lead, complaints: Sequence[int], *, follows_site: bool) -> Role:
        before = self.roles.get(site - 1) if follows_site and lead.continues else None
        goes_on = before == "denied" and (self.leads[site][0] in ("or", "nor") or self._is_bare_direction(site))
        if lead.denied or goes_on:
            return "denied"
        if not complaints or lead.way == "from":
            return "at"
        if lead.way == "travels":
            is_directed = not WORDS["toward"].isdisjoint(self.leads[site][-6:])
            return "radiates_to" if is_directed or self._origins(complaints[0], site) else "at"
        if lead.way == "onward":
            return "radiates_to" if before == "radiates_to" or self._leaves_origin(site, complaints[0]) else "at"
        is_same_clause = before == "radiates_to" and not lead.has_pronoun and "but" not in self.leads[site]
        return "radiates_to" if is_same_clause else "at"

    def _leaves_origin(self, site: int, complaint: int) -> bool:
        """True of "back pain down my leg", and not of "pain down my leg" or "an injury to my head and to my neck"."""
        if self.leads[complaint][-1:] in (("radiating",), ("referred",)) or self._ways.get(site - 1) == "from":
            return True
        origins, part = self._origins(complaint, site), part_named(self.mentions[site].node.text)
        if self._ways.get(site - 1) == "onward" and not self._is_bare_direction(site):
            return False
        parts = [part_named(self.mentions[origin].node.text) for origin in origins]
        is_inside = part is None or any(origin in wholes(part) for origin in parts)
        if origins == [complaint]:  # "sciatica down my leg"
            return not is_inside
        return bool(origins) and (not is_inside or not WORDS["toward"].isdisjoint(set(self.leads[site]) - {"to"}))

    def _origins(self, complaint: int, site: int) -> list[int]:
        """The mentions that place a complaint before this site does."""
        earlier = [each for each in self._sites[complaint] if each < site and self.roles.get(each) == "at"]
        return earlier or [complaint] * bool(part_named(self.mentions[complaint].node.text))

    def _antecedents(self, site: int, lead: Lead, *, follows_site: bool) -> list[int]:
        """The complaints that a lead goes on speaking of."""
        if follows_site and (complaints := self._complaints_of(site - 1)):
            return complaints
        sentence = self.mentions[site].sentence or 0
        reaches_back = lead.has_pronoun or lead.way == "travels"
        near = [
            number
            for number in reversed(range(max(site - 8, 0), site))
            if (mention := self.mentions[number]).kind != "anatomy"
            and not mention.negated
            and sentence - (mention.sentence or 0) <= reaches_back + (lead.way == "travels")
        ]
        placed = [number for number in near if self._is_placed(number)]
        if placed or lead.way != "travels":
            return placed[:1] if reaches_back or lead.denied else []
        return [number for number in near[:1] if self._in_one_sentence(number, site)]

    def _is_placed(self, complaint: int) -> bool:
        text = self.mentions[complaint].node.text
        return bool(self._sites[complaint] or part_named(text)) or not WORDS["placed"].isdisjoint(text.lower().split())

    def _is_asserted_later(self, edge: Edge) -> bool:
        """True of "it is not my knee that hurts". In "no chest pain" it is the complaint that is denied."""
        complaint = self.mentions[edge.trajector]
        return not complaint.negated and (edge.indicator is not None or "that" in self.leads[edge.landmark + 1][:1])

    def _is_bare_direction(self, site: int) -> bool:
        return self.leads[site][0] in WORDS["toward"] if self.leads[site] else False

    def _complaints_of(self, site: int) -> list[int]:
        found, level = [], [site]
        while level := list({edge.trajector for each in level for edge in self._into.get(each, ())}):
            found += (each for each in level if self.mentions[each].kind != "anatomy")
        return sorted(set(found))

    def _indicator_of(self, site: int) -> str | None:
        return next((edge.indicator for edge in self._into[site]), None)

    def _in_one_sentence(self, one: int, other: int) -> bool:
        return self.mentions[one].sentence == self.mentions[other].sentence

    def _follow(self, site: int, leader: int) -> None:
        self.roles[site], self._ways[site] = self.roles.get(leader, "at"), self._ways.get(leader, "stays")

    def _add(self, site: int, complaints: Sequence[int], indicator: str | None) -> None:
        for complaint in complaints:
            self.added.append(Edge(complaint, site, indicator))
            self._link(self.added[-1])

    def _link(self, edge: Edge) -> None:
        self._into[edge.landmark].append(edge)
        self._sites[edge.trajector].append(edge.landmark)


def _preposition(lead: Words) -> str | None:
    return next((word for word in reversed(lead) if word in PREPOSITIONS), None)
