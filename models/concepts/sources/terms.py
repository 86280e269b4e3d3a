"""A user's own table of terms, with a row for each name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import cast, get_args

from ...errors import SitusError
from ...rows import Row
from ..entries import Entry, Kind, Release, Source

REQUIRED, OPTIONAL = ("id", "term"), ("kind", "cui", "parent")
ALIASES = {"id": ("concept_id", "code"), "term": ("name", "concept_name", "text", "synonym")}


def read_terms(path: Path, rows: Sequence[Row]) -> Source:
    """`rows` are those of the file at `path`. An id's first term is its name."""
    if not rows:
        raise SitusError(f"{path} has no terms. Add a row for each name.")
    concepts = defaultdict(list)
    for row in rows:
        if row.cells.get("kind", "any").lower() not in get_args(Kind):
            raise row.error('the kind must be "disorder" or "anatomy". Change it, or leave it empty.')
        concepts[row.text("id")].append(row)
    return Source((Release(path.name),), [_entry(id_, own) for id_, own in concepts.items()], own=True)


def _entry(id_: str, rows: Sequence[Row]) -> Entry:
    name, *synonyms = dict.fromkeys(row.text("term") for row in rows)
    kinds, cuis, parents = ([row.cells[column] for row in rows if column in row.cells] for column in OPTIONAL)
    return Entry(
        id=id_,
        name=name,
        group=cast(Kind, kinds[0].lower() if kinds else "any"),
        synonyms=tuple(synonyms),
        parents=tuple(parents),
        cui=cuis[0] if cuis else None,
    )
