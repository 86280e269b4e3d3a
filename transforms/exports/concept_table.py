"""OMOP's concept ids for Situs's codes, from the user's own CONCEPT and CONCEPT_RELATIONSHIP tables."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from ...models.errors import SitusError
from ..io.inputs.listing import list_input
from ..io.inputs.sources import as_strings, whole_numbers
from .codes import Code

_PREFIXES = {"HPO": "HP"}
_CONCEPT = ("concept_id", "vocabulary_id", "concept_code", "standard_concept")
_RELATIONSHIP = ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason")


@dataclass(frozen=True)
class ConceptTable:
    sources: Mapping[tuple[str, str], int] = field(default_factory=dict)
    standards: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def read(cls, concept: str, relationship: str | None, wanted: Collection[Code]) -> Self:
        """A full CONCEPT has millions of rows, so only those of the `wanted` codes are kept."""
        keys = {_key(code.system, code.code) for code in wanted}
        spellings = {(system + joint) * bool(joint) + code for system, code in keys for joint in ("", ":", "_")}
        sources, standards = {}, {}
        for id_, vocabulary, code, standard in _rows(concept, _CONCEPT, "concept_code", spellings):
            if (key := _key(vocabulary, code)) in keys:
                sources[key] = _integer(id_, concept)
                standards |= {sources[key]: sources[key]} if standard == "S" else {}
        if relationship:
            unmapped = {str(id_) for id_ in sources.values() if id_ not in standards}
            for source, target, name, invalid in _rows(relationship, _RELATIONSHIP, "concept_id_1", unmapped):
                if name == "Maps to" and not invalid:
                    # A row has room for one concept, and a code that maps to several implies each of them.
                    id_ = _integer(target, relationship)
                    standards[int(source)] = min(id_, standards.get(int(source), id_))
        return cls(sources, standards)

    def ids(self, codes: Iterable[Code]) -> tuple[int, int]:
        """The standard and the source concept of the first code that has both; else what there is, and 0."""
        found = [self.sources[key] for code in codes if (key := _key(code.system, code.code)) in self.sources]
        source = next((id_ for id_ in found if id_ in self.standards), found[0] if found else 0)
        return self.standards.get(source, 0), source


def _key(vocabulary: str, code: str) -> tuple[str, str]:
    """Tables write an ontology's code as HP:0012531, HP_0012531 or 0012531."""
    system, code = _PREFIXES.get(vocabulary.upper(), vocabulary.upper()), code.upper()
    return system, code.removeprefix(f"{system}:").removeprefix(f"{system}_")


def _integer(id_: str, path: str) -> int:
    if not id_.isdecimal():
        raise SitusError(f"{path} has a concept id that is not a whole number. Give the table as OMOP defines it.")
    return int(id_)


def _rows(path: str, columns: Sequence[str], column: str, values: Collection[str]) -> Iterator[tuple[str, ...]]:
    """As strings, the rows whose `column`, in upper case, has one of the `values`."""
    wanted = pa.array(list(values), pa.string())
    for source in list_input(path, [column]).sources:
        for table in source.rows({name: source.require([name]) for name in columns}):
            found = table.filter(pc.is_in(pc.utf8_upper(_strings(table, column)), wanted))
            yield from zip(*(_strings(found, name).fill_null("").to_pylist() for name in columns))


def _strings(table: pa.Table, column: str) -> pa.ChunkedArray:
    """pandas may write the id 12 as 12.0, while 540.0 is a code."""
    values = pc.utf8_trim_whitespace(as_strings(table[column]))
    return whole_numbers(values) if column.startswith("concept_id") else values
