"""Finds the concepts of different sources that mean the same, so that one meaning has one id."""

from collections import Counter
from itertools import combinations

from .entries import Entry, Rank
from .name_index import Candidate, NameIndex

# Evidence that two concepts are one: a shared name, by how many of the two have it as their title; or a shared CUI.
_SHARED_NAME, SHARED_CUI = (1, 2, 6), 6
# One shared synonym is not enough, as sources file near misses under each other's names.
ENOUGH = 4
# A name that this many concepts share is evidence of nothing, and its pairs would be too many to weigh.
_CROWD = 12


def find_representatives(index: NameIndex) -> list[int]:
    """For each row, the first row of the same meaning. The best evidence joins first, and never two of one source."""
    first = list(range(len(index.entries)))
    members: dict[int, list[int]] = {}
    evidence = _evidence(index)
    for pair in sorted((pair for pair in evidence if evidence[pair] >= ENOUGH), key=lambda p: (-evidence[p], p)):
        a, b = sorted(first[row] for row in pair)
        ours, theirs = members.get(a, [a]), members.get(b, [b])
        if a != b and all(_may_join(index, x, y) for x in ours for y in theirs):
            members[a] = ours + members.pop(b, theirs)
            for row in theirs:
                first[row] = a
    return first


def evidence_of_own_name(own: Entry, rank: Rank) -> int:
    """For a name of the user's, which counts as a title, that another concept has with this rank."""
    return 0 if rank == Rank.RELATED else _evidence_of_name(1 + (rank != Rank.SYNONYM), sole=not own.synonyms)


def _evidence_of_name(titles: int, *, sole: bool) -> int:
    return ENOUGH if sole and titles == 1 else _SHARED_NAME[titles]


def _evidence(index: NameIndex) -> Counter[tuple[int, int]]:
    entries, evidence = index.entries, Counter[tuple[int, int]]()
    for _, rivals in index.by_key():
        titled = _titled(index, rivals) if len(rivals) > 1 and rivals[0].space != "acronym" else {}
        for a, b in combinations(sorted(titled), 2) if len(titled) <= _CROWD else ():
            if _may_join(index, a, b):
                # A concept with only its title has no second name to show.
                sole = any(titled[row] and (_is_icd(entries[row]) or not entries[row].synonyms) for row in (a, b))
                evidence[a, b] += _evidence_of_name(titled[a] + titled[b], sole=sole)
    by_cui: dict[str, int] = {}
    for row, entry in enumerate(entries):
        if entry.cui and by_cui.setdefault(entry.cui, row) != row:
            evidence[by_cui[entry.cui], row] += SHARED_CUI
    return evidence


def _titled(index: NameIndex, rivals: list[Candidate]) -> dict[int, bool]:
    """For each concept with an exact name, whether that is by its title. ICD-10-CM's synonyms are reworded titles."""
    titled: dict[int, bool] = {}
    for rank, row, *_ in rivals:
        if rank != Rank.RELATED:
            titled[row] = titled.get(row) or rank == Rank.PREFERRED or _is_icd(index.entries[row])
    return titled


def _may_join(index: NameIndex, a: int, b: int) -> bool:
    if index.entries[a].prefix != index.entries[b].prefix:
        return True
    # ICD-10-CM says the same thing twice: a category, and its "unspecified" code.
    return _is_icd(index.entries[a]) and (a in index.above(b) or b in index.above(a))


def _is_icd(entry: Entry) -> bool:
    return entry.prefix == "ICD10CM"
