"""Decides which concept each key stands for.

A key lies in one of these spaces: "disorder" or "anatomy" (a name's terms, in any order); either of those with "=" (a
name as it is written, kept only where the terms alone would give another concept); "acronym"; and "general".
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from .entries import Entry, Rank
from .lexicon import word_class
from .storage import key_hash
from .words import Thesaurus, key_of, literal, split

SPACES = ("disorder", "anatomy", "acronym", "general")

_ACRONYM = re.compile(r"(?=\w{2,8}$)[a-z]?[A-Z][a-z]?[A-Z0-9]\w*|[A-Z]{1,3}(?:[-/][A-Z]{1,3})+")
_LONGEST_LOWER_CASE_ACRONYM = 6


class Candidate(NamedTuple):
    """A concept that a key may stand for, by the name at `position` among its names."""

    rank: Rank
    row: int
    position: int
    space: str


def _is_of_initials(name: str, entry: Entry) -> bool:
    """Mondo writes some acronyms as words: "pad" for peripheral arterial disease, "dish", "let"."""
    if entry.group == "anatomy" or len(name) > _LONGEST_LOWER_CASE_ACRONYM or not name.isalpha():
        return False
    initials = ("".join(word[0] for word in split(other)) for other in entry.names)
    least = max(2, len(name) - 2)
    word = name.lower()
    return len(word) < 3 or any(each[:1] == word[0] and LCSseq.similarity(word, each) >= least for each in initials)


class NameIndex:
    """Entries come in order of precedence, and the first `own` of them are the user's.

    UMLS has millions of names, so candidates are held as integers in arrays that are sorted by the key's hash.
    """

    def __init__(
        self, entries: Sequence[Entry], parents: Sequence[Collection[int]], thesaurus: Thesaurus, own: int
    ) -> None:
        self.entries, self._parents, self._thesaurus, self._own = entries, parents, thesaurus, own
        hashes, packed = array("Q"), array("Q")
        parts: set[str] = set()
        for row in sorted(range(len(entries)), key=lambda row: entries[row].group != "anatomy"):
            for key, (rank, _, position, space) in self.keys_of(row):
                if space == "anatomy":
                    parts.add(key)
                # A part's name alone is no disorder, though sources file "epididymis" under epididymitis.
                elif space == "disorder" and rank != Rank.PREFERRED and key in parts:
                    continue
                hashes.append(key_hash(space, key))
                packed.append(row << 32 | position << 4 | SPACES.index(space) << 2 | rank)
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._packed = np.asarray(hashes)[order].data, np.asarray(packed)[order].data

    def keys_of(self, row: int) -> Iterator[tuple[str, Candidate]]:
        entry, own = self.entries[row], row < self._own
        title = set(self._thesaurus.terms(split(entry.name)))
        qualifiers = set() if "(" in entry.name else title & word_class("qualifiers")
        spaces = ("disorder", "anatomy") if entry.group == "any" else (entry.group,)
        for position, (rank, name) in enumerate(entry.ranked_names()):
            terms = self._thesaurus.terms(split(name))
            # "COLD" and "MASS" stand for diseases, and must not answer for the words.
            if not own and set(terms) != title and (_ACRONYM.fullmatch(name) or _is_of_initials(name, entry)):
                yield "".join(split(name)), Candidate(rank, row, position, "acronym")
            elif terms and (own or not (title.issuperset(terms) and qualifiers.difference(terms))):
                yield from (
                    (key_of(terms), Candidate(Rank.PREFERRED if own else rank, row, position, s)) for s in spaces
                )

    def by_key(self) -> Iterator[tuple[int, list[Candidate]]]:
        """The candidates for each key, with the key's hash."""
        start = 0
        for stop in range(1, len(self._hashes) + 1):
            if stop == len(self._hashes) or self._hashes[stop] != self._hashes[start]:
                yield self._hashes[start], self._slice(start, stop)
                start = stop

    def winner(self, space: str, key: str) -> Candidate | None:
        wanted = key_hash(space, key)
        candidates = self._slice(bisect_left(self._hashes, wanted), bisect_right(self._hashes, wanted))
        return self._best(candidates) if candidates else None

    def resolve(self, representatives: Sequence[int]) -> Iterator[tuple[int, int, Rank]]:
        """Each key's hash, with the concept that it stands for. An acronym keeps all its readings."""
        for hashed, candidates in self.by_key():
            if candidates[0].space == "acronym":
                yield from ((hashed, row, Rank.SYNONYM) for row in {representatives[each.row] for each in candidates})
                continue
            best = self._best(candidates)
            yield hashed, representatives[best.row], Rank.OWN if best.row < self._own else best.rank
            for wording, winner in self._told_apart(candidates, best):
                if representatives[winner.row] != representatives[best.row]:
                    yield key_hash(f"{best.space}=", wording), representatives[winner.row], winner.rank

    def above(self, row: int) -> set[int]:
        """Parents and grandparents."""
        return {above for parent in self._parents[row] for above in (parent, *self._parents[parent])}

    def _slice(self, start: int, stop: int) -> list[Candidate]:
        packed = self._packed[start:stop]
        return [Candidate(Rank(bits & 3), bits >> 32, bits >> 4 & 0xFFFFFFF, SPACES[bits >> 2 & 3]) for bits in packed]

    def _best(self, candidates: list[Candidate]) -> Candidate:
        """The surest one. Among equals, a concept that lies below a rival says more than the name does."""
        best = min(candidates)
        rivals = {each.row for each in candidates if each.rank == best.rank}
        if len(rivals) == 1 or best.row < self._own:
            return best
        return min(candidates, key=lambda each: (each.rank, not rivals.isdisjoint(self.above(each.row)), each.row))

    def _told_apart(self, candidates: list[Candidate], best: Candidate) -> list[tuple[str, Candidate]]:
        """The winner of each wording within the best candidate's source, which may tell apart what the terms do not."""
        if all(each.row == best.row for each in candidates):
            return []
        by_wording = defaultdict(list)
        for each in candidates:
            entry = self.entries[each.row]
            if entry.prefix == self.entries[best.row].prefix and each.rank != Rank.RELATED:
                by_wording[literal(split(entry.names[each.position]))].append(each)
        return [(wording, self._best(rivals)) for wording, rivals in by_wording.items()]
