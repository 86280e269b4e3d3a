"""Adds a user's terms to a compiled vocabulary, rewriting only what they touch.

A term that means the same as a concept of the base takes over that concept's row, so that all its names and links now
lead to the user's id. The concept that it displaces moves to another row.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from .entries import Entry, Rank, unite
from .meaning.index import Name, Standing, is_searchable
from .merging import ENOUGH, SHARED_CUI, evidence_of_own_name
from .places import is_sure_part, region_anchors, region_by_stem, runs
from .storage import Blocks, Keys, key_hash, write_words
from .vocabulary import WORDING_TERMS, WORDINGS, Concept, Record, Vocabulary, concepts_row, names_row
from .words import literal, split


def extend(base: Vocabulary, entries: Sequence[Entry], folder: Path) -> tuple[int, dict[str, list[int]], list[Name]]:
    """Write the keys, concepts and words. Return the number of concepts, each initial's words, and the new names."""
    extension = _Extension(base)
    placed = {extension.place(entry): None for entry in entries}
    records = [extension.own_record(row) for row in placed]
    records += [record._replace(row=row, wordings=()) for row, (record, _) in extension.displaced.items()]
    names = {row: names_row(extension.entries[row], None) for row in placed}
    names |= {row: names_row(extension.entries[row], first) for row, (_, first) in extension.displaced.items()}

    shutil.copyfile(base.folder / "equivalents.txt", folder / "equivalents.txt")
    concepts = {record.row: concepts_row(record) for record in records}
    Blocks(base.folder / "concepts.arrow").write_changed(folder / "concepts.arrow", concepts)
    Blocks(base.folder / "names.arrow").write_changed(folder / "names.arrow", names)

    values, new_names = {}, []
    for row in placed:
        entry = extension.entries[row]
        for name, key in extension.keys(entry).items():
            for space in _spaces(entry):
                values.setdefault(key_hash(space, key), row << 2 | Rank.OWN)
                values.setdefault(key_hash(f"{space}=", literal(split(name))), row << 2 | Rank.OWN)
            if "disorder" in _spaces(entry) and is_searchable(terms := tuple(key.split())):
                new_names.append(Name(terms, row, Standing.PREFERRED))
    Keys(base.folder).write_changed(folder, values)

    postings = defaultdict(list)
    for row, entry in sorted(extension.entries.items()):
        for word in set(split(" ".join(entry.names))):
            postings[word].append(row)
    return extension.size, write_words(folder, postings, base.folder), new_names


def _spaces(entry: Entry) -> tuple[str, ...]:
    return ("disorder", "anatomy") if entry.group == "any" else (entry.group,)


class _Extension:
    """`entries` are those of the rows that change. `displaced` has each moved record, and the row that it had."""

    def __init__(self, base: Vocabulary) -> None:
        self._base, self.size = base, base.size
        self._anchors = region_anchors(base.thesaurus)
        codes = list(base.codes())
        self._ids = [id_ for id_, _, _ in codes]
        self._rows = {id_: row for row, id_ in enumerate(self._ids)}
        self._by_cui = {cui: row for row, (_, cui, _) in reversed(list(enumerate(codes))) if cui}
        self.entries: dict[int, Entry] = {}
        self.displaced: dict[int, tuple[Record, int]] = {}

    def keys(self, entry: Entry) -> dict[str, str]:
        return {name: key for name in entry.names if (key := self._base.thesaurus.key(name))}

    def place(self, entry: Entry) -> int:
        """Choose the row of one of the user's entries."""
        old = self._rows.get(entry.id)
        if old is None:
            row = self._equal(entry)
        else:
            (entry,) = unite([entry, self._base.entry(old, self._ids) if old < self._base.size else self.entries[old]])
            self.displaced.pop(old, None)
            row = self._base.representative(old) if old < self._base.size else old
            row = old if row in self.entries else row
        if row is None:
            row = self._new_row()
        elif row != old:
            moved_to = self._new_row() if old is None else old
            self.entries[moved_to] = self._base.entry(row, self._ids)
            self.displaced[moved_to] = self._base.record(row), row
            self._rows[self._ids[row]] = moved_to
        self.entries[row], self._rows[entry.id] = entry, row
        return row

    def own_record(self, row: int) -> Record:
        entry = self.entries[row]
        parents = [self._standing_for(self._rows[parent]) for parent in entry.parents if parent in self._rows]
        wordings = [key for key in self.keys(entry).values() if key.count(" ") < WORDING_TERMS]
        if row < self._base.size:
            equal = self._base.record(row)
        else:
            region, site = self._location(entry, seen=frozenset({row}))
            equal = Record(row, Concept(entry.id, entry.name), None, entry.group, region, site, (), ())
        return equal._replace(
            concept=Concept(entry.id, entry.name, entry.cui or equal.concept.cui),
            group=equal.group if entry.group == "any" else entry.group,
            parents=tuple(parent for parent in dict.fromkeys((*parents, *equal.parents)) if parent != row),
            wordings=tuple(dict.fromkeys((*wordings, *equal.wordings)))[:WORDINGS],
        )

    def _new_row(self) -> int:
        self.size += 1
        return self.size - 1

    def _standing_for(self, row: int) -> int:
        return self.displaced[row][1] if row in self.displaced else row

    def _equal(self, entry: Entry) -> int | None:
        """The row of the base that means the same, unless an earlier term of the user's took it."""
        evidence = Counter[int]()
        if entry.cui in self._by_cui:
            evidence[self._base.representative(self._by_cui[entry.cui])] += SHARED_CUI
        for key in set(self.keys(entry).values()):
            for row, rank in (hit for space in _spaces(entry) for hit in self._base.find(space, key)):
                evidence[row] += evidence_of_own_name(entry, Rank(rank))
        return next((row for row, n in evidence.most_common() if n >= ENOUGH and row not in self.entries), None)

    def _location(self, entry: Entry, seen: frozenset[int]) -> tuple[str | None, int | None]:
        """The region and the site that an entry's name holds, or else those of its nearest parent that has any."""
        terms = self._base.thesaurus.terms(split(entry.name))
        hits = ((key, *hit) for key in runs(terms) for hit in self._base.find("anatomy", key))
        parts = [self._base.record(row) for key, row, rank in hits if is_sure_part(key, rank, self._anchors)]
        part = min(parts, key=lambda part: not part.region, default=None)
        region = (part and part.region) or region_by_stem(terms)
        if region or (part and entry.group != "anatomy"):
            return region, part.row if part and entry.group != "anatomy" else None
        for row in (self._standing_for(self._rows[parent]) for parent in entry.parents if parent in self._rows):
            if row < self._base.size:
                location = self._base.record(row).region, self._base.record(row).site
            else:
                location = (None, None) if row in seen else self._location(self.entries[row], seen | {row})
            if location != (None, None):
                return location
        return None, None
