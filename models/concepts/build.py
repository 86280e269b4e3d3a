"""Compiles sources into a vocabulary folder."""

import json
import shutil
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice, starmap
from pathlib import Path

from ..errors import SitusError
from . import lexicon
from .cuis import settle_cuis
from .entries import Entry, Rank, Source, unite
from .extension import extend
from .matcher import Matcher
from .meaning.encoder import encoder
from .meaning.index import LONGEST_NAME, Name, Standing, build_index, is_searchable
from .merging import find_representatives
from .name_index import NameIndex
from .places import Places
from .storage import content_digest, write_blocks, write_keys, write_words
from .vocabulary import CONCEPTS, FORMAT_VERSION, MANIFEST, NAMES, WORDING_TERMS, WORDINGS, Vocabulary, names_row
from .words import Thesaurus, split


def build_vocabulary(
    sources: Sequence[Source], folder: Path, *, base: Vocabulary | None = None, snomed_expressions: bool = False
) -> Vocabulary:
    """A meaning that several have takes its id from the user's own terms, else the earliest source, else `base`."""
    check_free(folder)
    if base and not all(source.own for source in sources):
        sources, base = [*sources, base.as_source()], None
    own_first = sorted(sources, key=lambda source: not source.own)
    entries = settle_cuis(unite(entry for source in own_first for entry in source.entries))
    if snomed_expressions and not any(entry.snomed for entry in entries):
        raise SitusError("SNOMED CT expressions need its ids. Give a UMLS release that includes SNOMEDCT_US.")
    own = len({entry.id for source in sources if source.own for entry in source.entries})
    releases = [*(release for source in sources for release in source.releases), *(base.sources if base else ())]
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
            draft = Path(scratch) / "vocabulary"
            draft.mkdir()
            size, initials, names = extend(base, entries, draft) if base else _compile(entries, own, draft)
            manifest = {
                "format_version": FORMAT_VERSION,
                "sources": [asdict(release) for release in releases],
                "concepts": size,
                "snomed_expressions": snomed_expressions,
                "digest": "",
                "initials": initials,
            }
            names = _with_lay_wordings(names, Vocabulary(draft, manifest), first_row=base.size if base else 0)
            if meanings := build_index(names, base and base.meanings):
                meanings.save(draft)
                manifest["encoder"] = encoder().digest
            manifest["digest"] = content_digest(sorted(draft.iterdir()), snomed_expressions)
            manifest["files"] = {path.name: path.stat().st_size for path in sorted(draft.iterdir())}
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")
            draft.rename(folder)
    except OSError as error:
        raise SitusError(f"cannot write {folder}: {error.strerror}. Choose another folder.") from None
    return Vocabulary.open(folder)


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SitusError(f"{folder} already exists, and a job may be reading it. Choose a new folder.")


def _compile(entries: list[Entry], own: int, folder: Path) -> tuple[int, dict[str, list[int]], Iterable[Name]]:
    """Write the keys, concepts and words. Return the number of concepts, each initial's words, and the names."""
    thesaurus = Thesaurus(lexicon.word_lists("equivalents"))
    shutil.copyfile(lexicon.FOLDER / "equivalents.txt", folder / "equivalents.txt")
    rows = {entry.id: row for row, entry in enumerate(entries)}
    parents = [tuple(rows[parent] for parent in entry.parents if parent in rows) for entry in entries]
    sites = {row: rows[entry.site] for row, entry in enumerate(entries) if entry.site in rows}
    index = NameIndex(entries, parents, thesaurus, own)
    representatives = find_representatives(index)
    places = Places(index, representatives, parents, sites, thesaurus)
    write_keys(folder, ((hashed, row << 2 | rank) for hashed, row, rank in index.resolve(representatives)))

    equals = defaultdict(list)
    for row, first in enumerate(representatives):
        if first != row:
            equals[first].append(row)

    def concept(row: int, entry: Entry) -> tuple[object, ...]:
        # A representative takes the codes and the wordings of its equals.
        group = [row, *equals.get(row, ())]
        cui = next(filter(None, (entries[member].cui for member in group)), None)
        snomed = next(filter(None, (entries[member].snomed for member in group)), None)
        wordings = _wordings(index, group, representatives) if representatives[row] == row else []
        place = places.regions.get(row), places.sites.get(row)
        return entry.id, entry.name, cui, snomed, entry.group, *place, parents[row], wordings

    write_blocks(folder / "concepts.arrow", CONCEPTS, starmap(concept, enumerate(entries)))
    same_as = (None if first == row else first for row, first in enumerate(representatives))
    write_blocks(folder / "names.arrow", NAMES, map(names_row, entries, same_as))

    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    for row, entry in enumerate(entries):
        for word in set(split(" ".join(entry.names))) if entry.group != "general" else ():
            postings[word].append(row)
    return len(entries), write_words(folder, postings), _disorder_names(index, representatives)


def _wordings(index: NameIndex, group: list[int], representatives: Sequence[int]) -> list[str]:
    """The shortest of the exact keys that stand for this group of concepts."""
    keys = {
        key: candidate.space
        for row in group
        for key, candidate in index.keys_of(row)
        if candidate.space != "acronym" and candidate.rank != Rank.RELATED and key.count(" ") < WORDING_TERMS
    }
    winners = ((key, index.winner(keys[key], key)) for key in sorted(keys, key=lambda key: key.count(" ")))
    return list(islice((key for key, won in winners if won and representatives[won.row] == group[0]), WORDINGS))


def _disorder_names(index: NameIndex, representatives: Sequence[int]) -> Iterator[Name]:
    """Each key of a disorder, once."""
    standings = {Rank.PREFERRED: Standing.PREFERRED, Rank.SYNONYM: 0, Rank.RELATED: Standing.RELATED}
    for row, entry in enumerate(index.entries):
        for key, candidate in index.keys_of(row) if entry.group != "anatomy" else ():
            terms = tuple(key.split())
            # ICD-10-CM's related names are narrower than their code, and only their exact words may lead to it.
            if candidate.rank == Rank.RELATED and entry.prefix == "ICD10CM":
                continue
            if candidate.space == "disorder" and is_searchable(terms) and index.winner("disorder", key) == candidate:
                yield Name(terms, representatives[row], standings[candidate.rank])


def _with_lay_wordings(names: Iterable[Name], vocabulary: Vocabulary, first_row: int) -> Iterator[Name]:
    """The lay wordings of the concepts from `first_row` on, then the names that no lay wording displaces."""
    matcher = Matcher(vocabulary)
    found = ((tuple(key.split()), matcher.find("disorder", key)) for key in matcher.lay_keys("disorder"))
    lay = {terms: match for terms, match in found if match and match.record.row >= first_row}
    common = {match.record.row for match in lay.values()}
    for terms, match in lay.items():
        standing = {"name": Standing.PREFERRED, "related": Standing.RELATED}.get(match.how, Standing.LAY)
        if is_searchable(tuple(term for term in terms if not term.isdigit())) and len(terms) <= LONGEST_NAME:
            yield Name(terms, match.record.row, standing | Standing.COMMON)
    for name in names:
        if name.terms not in lay:
            yield name._replace(standing=name.standing | Standing.COMMON) if name.row in common else name
