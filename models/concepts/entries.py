"""What every vocabulary source is read into."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

# "any" is for a user's term whose kind is not given: it answers for both.
Kind = Literal["disorder", "anatomy", "any"]
# A "general" concept, such as a cyst of any part, answers only as a broader one.
Group = Literal[Kind, "general"]


class Rank(IntEnum):
    """How surely a name means its concept; the surest is first."""

    PREFERRED = 0
    SYNONYM = 1
    RELATED = 2
    OWN = 3
    """Marks a user's own name in a compiled vocabulary, where it outranks the lay words. It is never compared."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A concept as its source gives it. `parents` are its is-a and part-of links, and `site` a disorder's place.

    `inexact` names are broader or narrower than the concept, and `excluded` lists those of its other names that no text
    may match. Both are kept, so that a vocabulary holds its sources whole. A source that gives several CUIs has
    `possible_cuis` and no `cui`.
    """

    id: str
    name: str
    group: Group
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    site: str | None = None
    cui: str | None = None
    snomed: str | None = None
    inexact: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    possible_cuis: tuple[str, ...] = ()

    @property
    def prefix(self) -> str:
        return self.id.rpartition(":")[0]

    @property
    def names(self) -> tuple[str, ...]:
        """Those that a text may match."""
        return tuple(name for _, name in self.ranked_names())

    def ranked_names(self) -> Iterable[tuple[Rank, str]]:
        by_rank = {Rank.PREFERRED: (self.name,), Rank.SYNONYM: self.synonyms, Rank.RELATED: self.related}
        return ((rank, name) for rank, names in by_rank.items() for name in names if name not in self.excluded)


@dataclass(frozen=True, slots=True)
class Release:
    """Where some of a vocabulary's concepts came from."""

    name: str
    release: str = ""
    credit: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """`own` marks a user's terms, whose every name outranks other sources and the lay words."""

    releases: tuple[Release, ...]
    entries: list[Entry]
    own: bool = False


def unite(entries: Iterable[Entry]) -> list[Entry]:
    """One entry an id. A user's rows for another source's concept add names to it, and leave it its own."""
    by_id: dict[str, Entry] = {}
    for entry in entries:
        if earlier := by_id.get(entry.id):
            entry = replace(
                entry,
                group=earlier.group if entry.group == "any" else entry.group,
                synonyms=tuple(dict.fromkeys((*entry.synonyms, earlier.name, *earlier.synonyms))),
                related=tuple(dict.fromkeys(entry.related + earlier.related)),
                parents=tuple(dict.fromkeys(entry.parents + earlier.parents)),
                cui=earlier.cui or entry.cui,
                excluded=tuple(name for name in entry.excluded + earlier.excluded if name not in earlier.names),
            )
        by_id[entry.id] = entry
    return list(by_id.values())
