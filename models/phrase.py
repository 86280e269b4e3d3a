"""A complaint and where it is, as a tree: what spatial extraction gives and concept coding takes."""

from typing import Literal

import msgspec

from .text.sides import Side

Kind = Literal["disorder", "anatomy", "predicate"]
Status = Literal["denied", "hypothetical", "other", "past", "current"]
"""A complaint has the first of these that fits."""
Role = Literal["at", "radiates_to", "denied"]
Severity = Literal["mild", "moderate", "severe"]


class Node(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """A mention as written ("left leg"), with the sites that locate it.

    "injury to the back of my head and neck" is injury → (to) back → (of) head, (of) neck.
    `indicator` links a site to its parent; it is None at the root, and for a compound or a predicate.
    """

    text: str
    kind: Kind
    laterality: Side | None = None
    indicator: str | None = None
    sites: tuple["Node", ...] = ()
