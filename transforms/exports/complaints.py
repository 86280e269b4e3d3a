"""The mentions of a questions run, each with its phrase and its sites."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...models.concepts.lexicon import word_class
from ..io.runs import Run
from .codes import Code, Crosswalk


@dataclass(frozen=True)
class Site:
    text: str
    laterality: str | None
    codes: list[Code]
    """Empty unless the concept is the place itself: not for "behind the ear", nor for "back of the head"."""


@dataclass(frozen=True)
class Complaint:
    """A row of `mentions`. One of anatomy has no phrase and no sites."""

    mention: dict[str, Any]
    phrase: dict[str, Any] | None
    codes: list[Code]
    """Those of the whole phrase ("leg pain"), then the mention's own ("pain")."""
    sites: list[Site]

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
    landmarks = defaultdict(list)
    for relation in run.read_part("relations", part, ["trajector_id", "landmark_id"]).to_pylist():
        landmarks[relation["trajector_id"]].append(mentions[relation["landmark_id"]])
    for id_, mention in mentions.items():
        phrase = phrases.get(id_)
        codes = [*(crosswalk.codes(phrase) if phrase else ()), *crosswalk.codes(mention)]
        # A tree's sites are its root's relations, in their order.
        nodes = json.loads(phrase["tree"])["sites"] if phrase else []
        sites = [_site(node, landmark, crosswalk) for node, landmark in zip(nodes, landmarks[id_])]
        yield Complaint(mention, phrase, list(dict.fromkeys(codes)), sites)


def _site(node: dict[str, Any], landmark: dict[str, Any], crosswalk: Crosswalk) -> Site:
    within = not node["indicator"] or node["indicator"] in word_class("within")
    is_the_place = within and not node["sites"] and node["kind"] == "anatomy"
    text = _written(node) if within else f"{node['indicator']} {_written(node)}"
    return Site(text, node["laterality"], crosswalk.codes(landmark) if is_the_place else [])


def _written(node: dict[str, Any]) -> str:
    below = " and ".join(f"{site['indicator'] or 'of'} {_written(site)}" for site in node["sites"])
    return f"{node['text']} {below}".strip()
