"""The mentions of a questions run, each with its phrase and its sites."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...models.concepts.lexicon import word_class
from ..io.runs import Run
from .codes import Code, Crosswalk

Row = dict[str, Any]


@dataclass(frozen=True)
class Site:
    text: str
    laterality: str | None
    codes: list[Code]
    """Empty unless the concept is the place itself: not for "behind the ear", nor for "back of the head"."""


@dataclass(frozen=True)
class Complaint:
    """A row of `mentions`. One of anatomy has no phrase and no sites."""

    mention: Row
    phrase: Row | None
    codes: list[Code]
    """Those of the whole phrase ("leg pain"), then the mention's own ("pain")."""
    sites: list[Site]
    """Where it is. A site that is denied is never among them."""
    radiates_to: list[Site]
    roles: list[str]
    """Of a mention of anatomy, those that it has in any phrase."""

    @property
    def time(self) -> str | None:
        """Whether a writer's own complaint is current or past. Runs with no status did not tell them apart."""
        is_told = self.is_the_writers and self.mention["status_confidence"] is not None
        return self.mention["status"] if is_told else None

    @property
    def is_broader(self) -> bool:
        """Whether its codes say less than its words do."""
        return bool(self.codes) and not (self.phrase or self.mention)["concept_id"]

    @property
    def is_the_writers(self) -> bool:
        """Whether the writer says that they have it."""
        mention = self.mention
        return not mention["negated"] and not mention["hypothetical"] and mention["experiencer"] == "self"


def read_complaints(run: Run, part: str, crosswalk: Crosswalk) -> Iterator[Complaint]:
    mentions = {row["mention_id"]: row for row in run.read_part("mentions", part).to_pylist()}
    phrases = {row["mention_id"]: row for row in run.read_part("phrases", part).to_pylist()}
    rows = run.read_part("sites", part).to_pylist() if run.has("sites") else _from_trees(run, part, mentions, phrases)
    sites, roles = defaultdict(list), defaultdict(set)
    for row in rows:
        # A complaint that names its own part, as "headache" does, has that in its code.
        if mentions[row["mention_id"]]["kind"] == "anatomy":
            sites[row["phrase_id"], row["role"]].append(_site(row, mentions[row["mention_id"]], crosswalk))
            roles[row["mention_id"]].add(row["role"])
    for id_, mention in mentions.items():
        phrase = phrases.get(id_)
        phrase_id, codes = phrase and phrase["phrase_id"], crosswalk.codes(phrase) if phrase else []
        yield Complaint(
            mention=mention,
            phrase=phrase,
            codes=list(dict.fromkeys([*codes, *crosswalk.codes(mention)])),
            sites=sites.get((phrase_id, "at"), []),
            radiates_to=sites.get((phrase_id, "radiates_to"), []),
            roles=sorted(roles.get(id_, ())),
        )


def _site(row: Row, mention: Row, crosswalk: Crosswalk) -> Site:
    within = not row["indicator"] or row["indicator"] in word_class("within") or row["role"] == "radiates_to"
    is_part_of_part = len(row["text"].split()) > len(mention["text"].split())
    is_the_place = within and (row["concept_id"] or not is_part_of_part)
    text = row["text"] if within else f"{row['indicator']} {row['text']}"
    return Site(text, row["laterality"], crosswalk.codes(row) if is_the_place else [])


def _from_trees(run: Run, part: str, mentions: dict[str, Row], phrases: dict[str, Row]) -> Iterator[Row]:
    """The rows of `sites` for a run that has no such table. Its trees' sites are their roots' relations, in order."""
    landmarks = defaultdict(list)
    for relation in run.read_part("relations", part, ["trajector_id", "landmark_id"]).to_pylist():
        landmarks[relation["trajector_id"]].append(mentions[relation["landmark_id"]])
    for id_, phrase in phrases.items():
        for node, landmark in zip(json.loads(phrase["tree"])["sites"], landmarks[id_]):
            own = {"phrase_id": phrase["phrase_id"], "role": "at", "text": _written(node)}
            yield landmark | node | own | {"concept_id": None if node["sites"] else landmark["concept_id"]}


def _written(node: Row) -> str:
    below = " and ".join(f"{site['indicator'] or 'of'} {_written(site)}" for site in node["sites"])
    return f"{node['text']} {below}".strip()
