"""A UMLS Metathesaurus release in Rich Release Format: its English disorders and anatomy."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import SitusError
from ..entries import Entry, Group, Release, Source
from .lines import malformed, numbered_lines

# NLM's semantic groups ANAT and DISO.
_ANATOMY = ("T017", "T018", "T021", "T022", "T023", "T024", "T025", "T026", "T029", "T030", "T031")
_DISORDERS = ("T019", "T020", "T033", "T037", "T046", "T047", "T048", "T049", "T050", "T184", "T190", "T191")
GROUPS: dict[str, Group] = {**dict.fromkeys(_ANATOMY, "anatomy"), **dict.fromkeys(_DISORDERS, "disorder")}

_WHOLES = frozenset({"inverse_isa", "has_part", "has_regional_part", "has_constitutional_part"})
_TAG = re.compile(r" \((?:disorder|finding|body structure|morphologic abnormality)\)$|,? NOS$")
_STRUCTURE = re.compile(r"^Structure of | structure$")


@dataclass(slots=True)
class _Atoms:
    """What MRCONSO says of one concept."""

    name: str
    names: list[str] = field(default_factory=list)
    preference: int = -1
    snomed: str | None = None


def read_umls(folder: Path, sources: Collection[str] = ()) -> Source:
    """`sources` are the source abbreviations (SAB) whose names to keep; none means all."""
    if (folder / "META").is_dir():
        folder /= "META"
    packed = ("*.nlm", "*.zip", "MRCONSO.RRF.*")
    if not (folder / "MRCONSO.RRF").exists() and (
        folder.suffix == ".zip" or any(any(folder.glob(each)) for each in packed)
    ):
        raise SitusError(
            f"{folder} holds a packed UMLS release. Unpack it, with MetamorphoSys if it has .nlm files, "
            "and name the folder that has MRCONSO.RRF."
        )
    groups: dict[str, Group] = {row[0]: GROUPS[row[1]] for row in _rows(folder / "MRSTY.RRF", 6) if row[1] in GROUPS}
    concepts = _concepts(folder / "MRCONSO.RRF", groups, frozenset(sources))
    parents, sites = _links(folder / "MRREL.RRF", concepts)
    entries = [
        Entry(
            id=f"UMLS:{cui}",
            name=atoms.name,
            group=groups[cui],
            synonyms=tuple(name for name in dict.fromkeys(atoms.names) if name != atoms.name),
            parents=tuple(f"UMLS:{parent}" for parent in dict.fromkeys(parents.pop(cui, ()))),
            site=f"UMLS:{sites[cui]}" if cui in sites else None,
            cui=cui,
            snomed=atoms.snomed,
        )
        for cui, atoms in sorted(concepts.items())
    ]
    name = f"UMLS ({', '.join(sorted(sources))})" if sources else "UMLS"
    return Source((Release(name, _release(folder), "U.S. National Library of Medicine, under its licence"),), entries)


def _rows(path: Path, width: int) -> Iterator[list[str]]:
    for number, line in numbered_lines(path):
        row = line.split("|")
        if len(row) == width + 1:
            yield row
        elif line.strip():
            raise malformed(path, number, f'expected {width} fields, each ended by "|". Extract the release again.')


def _concepts(path: Path, groups: Collection[str], sources: frozenset[str]) -> dict[str, _Atoms]:
    concepts: dict[str, _Atoms] = {}
    seen = set()
    for row in _rows(path, 18):
        cui, language, status, _, form, _, preferred, _, _, _, _, source, _, code, text, _, suppressed, _, _ = row
        seen.add(source)
        if cui not in groups or language != "ENG" or suppressed != "N" or (sources and source not in sources):
            continue
        name = _TAG.sub("", text)
        atoms = concepts.get(cui) or concepts.setdefault(cui, _Atoms(name))
        atoms.names.append(name)
        preference = 4 * (status == "P") + 2 * (form == "PF") + (preferred == "Y")
        if preference > atoms.preference:
            atoms.name, atoms.preference = name, preference
        if source.startswith("SNOMEDCT") and code.isdecimal():
            atoms.names.append(_STRUCTURE.sub("", name))
            atoms.snomed = atoms.snomed or code
    if unknown := sources - seen:
        raise SitusError(f"{path} has no source {', '.join(sorted(unknown))}. It has {', '.join(sorted(seen))}.")
    if not concepts:
        raise SitusError(f"{path} has no English disorder or anatomy. Check that MRSTY.RRF is of the same release.")
    return concepts


def _links(path: Path, concepts: Collection[str]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each concept's parents and finding site. A row says what its second concept is to its first."""
    parents, sites = defaultdict(list), {}
    for row in _rows(path, 16) if path.exists() else ():
        first, relation, second, label = row[0], row[3], row[4], row[7]
        if row[14] == "N" and first != second and first in concepts and second in concepts:
            if label in _WHOLES or (relation == "PAR" and not label):
                parents[first].append(second)
            elif label == "finding_site_of":
                sites.setdefault(first, second)
    return parents, sites


def _release(folder: Path) -> str:
    path = folder / "MRDOC.RRF"
    rows = _rows(path, 4) if path.exists() else ()
    return next((row[3] for row in rows if row[:2] == ["RELEASE", "umls.release.name"]), "")
