"""Works out, once at build time, where in the body each concept is."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from ..text.anatomy import REGIONS
from .entries import Rank
from .lexicon import word_class, word_lists
from .name_index import NameIndex
from .words import Thesaurus, Words, key_of, split

T = TypeVar("T")

_STEMS = {stem: region for region, stems in word_lists("region_stems").items() for stem in stems}
_STEM = re.compile("|".join(_STEMS))
# The later names of an eponym, which are no parts: Charcot-Marie-Tooth.
_SURNAME = re.compile(r"-[A-Z][a-z]+")


def region_anchors(thesaurus: Thesaurus) -> dict[str, str]:
    """The region of each listed part, by key."""
    return {thesaurus.key(part): region for region, parts in REGIONS.items() for part in parts}


def region_by_stem(terms: Words) -> str | None:
    found = next(filter(None, map(_STEM.match, terms)), None)
    return _STEMS[found[0]] if found else None


def runs(terms: Words) -> Iterator[str]:
    """The key of every run of up to three terms, longest first."""
    for length in (3, 2, 1):
        for start in range(len(terms) - length + 1):
            yield key_of(terms[start : start + length])


def is_sure_part(key: str, rank: int, anchors: Container[str]) -> bool:
    """One word counts only if it is well known as a part: the "simplex" of herpes is also a lobule's synonym."""
    if key in word_class("parts") or key in word_class("not sites"):
        return False
    return " " in key or key in anchors or rank == Rank.PREFERRED


class Places:
    """`sites` holds each disorder's anatomy, and `regions` the region of both kinds, by representative row."""

    def __init__(
        self,
        index: NameIndex,
        representatives: Sequence[int],
        parents: Sequence[Collection[int]],
        stated_sites: Mapping[int, int],
        thesaurus: Thesaurus,
    ) -> None:
        self._index, self._representatives = index, representatives
        self._children = defaultdict(list)
        for row, above in enumerate(parents):
            # One source's links place a concept: Mondo files reflux under hereditary disease, and HPO by its organ.
            for parent in above if representatives[row] == row else ():
                self._children[representatives[parent]].append(row)
        self._anchors = region_anchors(thesaurus)
        self._part = lru_cache(maxsize=1 << 16)(self._part_named)
        parts = {row: region for key, region in self._anchors.items() if (row := self._part(key)) is not None}
        self._of_parts = self._inherit(parts)

        sites: dict[int, int] = {}
        regions: dict[int, str | None] = {}
        for row, entry in enumerate(index.entries):
            first, terms = representatives[row], thesaurus.terms(split(_SURNAME.sub("", entry.name)))
            if entry.group != "anatomy" and (site := stated_sites.get(row, self._site_in(terms))) is not None:
                sites.setdefault(first, representatives[site])
            region = regions.get(first) or self._of_parts.get(sites.get(first, first)) or region_by_stem(terms)
            if region or first in sites:  # a site of no one region, such as the airway, hands none down
                regions[first] = region
        classes = filter(None, (index.winner("disorder", thesaurus.key(name)) for name in word_class("unplaced")))
        unplaced = self._inherit({representatives[candidate.row]: None for candidate in classes})
        self.sites, self.regions = self._inherit(sites, excluded=unplaced), self._inherit(regions, excluded=unplaced)

    def _site_in(self, terms: Words) -> int | None:
        """The part that a disorder's name holds: of several, one that has a region."""
        rows = [row for key in runs(terms) if (row := self._part(key)) is not None]
        return min(rows, key=lambda row: row not in self._of_parts, default=None)

    def _part_named(self, key: str) -> int | None:
        candidate = self._index.winner("anatomy", key)
        return (
            self._representatives[candidate.row]
            if candidate and is_sure_part(key, candidate.rank, self._anchors)
            else None
        )

    def _inherit(self, seeds: Mapping[int, T], excluded: Container[int] = ()) -> dict[int, T]:
        """Give each concept the value of its nearest ancestor that has one."""
        values, queue = dict(seeds), deque(seeds)
        while queue:
            parent = queue.popleft()
            for child in self._children.get(parent, ()):
                if child not in values and child not in excluded:
                    values[child] = values[parent]
                    queue.append(child)
        return values
