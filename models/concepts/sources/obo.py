"""Ontologies in the OBO flat file format, such as HPO, Mondo and Uberon."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import SitusError
from ..entries import Entry, Release, Source
from .lines import malformed, numbered_lines

# OBO does not say what kind of thing a term is, so the anatomy ontologies are known by their prefixes.
ANATOMY_PREFIXES = frozenset({"AEO", "BTO", "CARO", "CL", "EHDAA2", "EMAPA", "FMA", "MA", "UBERON"})

_TAG = re.compile(r"([\w-]+):\s*(.*)")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(EXACT|BROAD|NARROW|RELATED)?\s*([\w:-]*)')
# The synonym types that HPO, Mondo and Uberon give to a name that they keep only for the record.
_DISCARDED = frozenset({"obsolete_synonym", "DEPRECATED", "DUBIOUS", "EXCLUDE"})
_VALUE = re.compile(r"(?:[^\\!{]|\\.)*")
_ESCAPE = re.compile(r"\\(.)")


@dataclass
class _Stanza:
    heading: str
    line: int
    tags: defaultdict[str, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))

    def values(self, tag: str) -> list[str]:
        """A tag's values, less their trailing qualifiers and comments."""
        values = (_ESCAPE.sub(r"\1", _VALUE.findall(value)[0]).strip() for _, value in self.tags[tag])
        return [value for value in values if value]


def read_obo(path: Path) -> Source:
    stanzas = _stanzas(path)
    header = next(stanzas)
    terms = (s for s in stanzas if s.heading == "[Term]" and s.values("is_obsolete") != ["true"])
    entries = [entry for stanza in terms if (entry := _entry(path, stanza))]
    if not entries:
        raise SitusError(f"{path} has no [Term] with a name. Give an ontology in OBO format.")
    name, release = header.values("ontology") or [path.name], header.values("data-version") or [""]
    return Source((Release(name[0], release[0]),), entries)


def _stanzas(path: Path) -> Iterator[_Stanza]:
    stanza = _Stanza("header", 1)
    for number, raw in numbered_lines(path):
        line = raw.strip()
        if line.startswith("[") and line.endswith("]"):
            yield stanza
            stanza = _Stanza(line, number)
        elif match := _TAG.fullmatch(line):
            stanza.tags[match[1]].append((number, match[2]))
        elif line and not line.startswith("!"):
            raise malformed(path, number, 'expected "tag: value" or a heading such as [Term]. Give an OBO file.')
    yield stanza


def _entry(path: Path, stanza: _Stanza) -> Entry | None:
    ids, names = stanza.values("id"), stanza.values("name")
    if len(ids) != 1:
        raise malformed(path, stanza.line, f"this [Term] has {len(ids)} ids. Give it one.")
    if not names:  # a stub for a term of another ontology
        return None
    by_scope, discarded = defaultdict(list), []
    for number, value in stanza.tags["synonym"]:
        if not (match := _SYNONYM.match(value)):
            raise malformed(path, number, "this synonym is not in double quotes. Quote it.")
        synonym = _ESCAPE.sub(r"\1", match[1])
        by_scope[match[2] or "RELATED"].append(synonym)
        if match[3] in _DISCARDED and synonym != names[0]:
            discarded.append(synonym)
    links = [value.split() for value in stanza.values("relationship")]
    targets = {kind: [link[1] for link in links if link[0] == kind and link[1:]] for kind, *_ in links}
    cuis = sorted(set(re.findall(r"\bUMLS(?:_CUI)?:(C\d{7})", " ".join(stanza.values("xref")))))
    return Entry(
        id=ids[0],
        name=names[0],
        group="anatomy" if ids[0].partition(":")[0] in ANATOMY_PREFIXES else "disorder",
        synonyms=tuple(by_scope["EXACT"]),
        related=tuple(by_scope["RELATED"]),
        parents=(*stanza.values("is_a"), *targets.get("part_of", ()), *targets.get("BFO:0000050", ())),
        site=next(iter(targets.get("disease_has_location", ())), None),
        cui=cuis[0] if len(cuis) == 1 else None,
        inexact=(*by_scope["BROAD"], *by_scope["NARROW"]),
        excluded=tuple(discarded),
        possible_cuis=tuple(cuis) if len(cuis) > 1 else (),
    )
