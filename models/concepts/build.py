"""Compiles sources into a vocabulary folder."""

import json
import shutil
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby, islice, pairwise, starmap
from pathlib import Path

from ..errors import SitusError
from . import lexicon
from .entries import Entry, Rank, Source
from .merging import find_representatives
from .name_index import NameIndex
from .places import Places
from .storage import content_digest, write_blocks, write_keys
from .vocabulary import CONCEPTS, FORMAT_VERSION, MANIFEST, NAMES, POSTINGS, WORDS, Vocabulary
from .words import Thesaurus, split

# The wordings that stand in for an argument in a composition: few and short, as each pair costs a look-up.
_WORDINGS, _WORDING_TERMS = 6, 3


def build_vocabulary(sources: Sequence[Source], folder: Path, *, snomed_expressions: bool = False) -> Vocabulary:
    """Where several sources have one meaning, the user's own terms give its id, and then the earliest source."""
    check_free(folder)
    entries = _unite([entry for source in sorted(sources, key=lambda s: not s.own) for entry in source.entries])
    if snomed_expressions and not any(entry.snomed for entry in entries):
        raise SitusError("SNOMED CT expressions need its ids. Give a UMLS release that includes SNOMEDCT_US.")
    own = len({entry.id for source in sources if source.own for entry in source.entries})
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
            draft = Path(scratch) / "vocabulary"
            draft.mkdir()
            _write_concepts(draft, entries, own)
            initials = _write_words(draft, entries)
            manifest = {
                "format_version": FORMAT_VERSION,
                "sources": [asdict(release) for source in sources for release in source.releases],
                "concepts": len(entries),
                "snomed_expressions": snomed_expressions,
                "digest": content_digest(sorted(draft.iterdir()), snomed_expressions),
                "files": {path.name: path.stat().st_size for path in sorted(draft.iterdir())},
                "initials": initials,
            }
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")
            draft.rename(folder)
    except OSError as error:
        raise SitusError(f"cannot write {folder}: {error.strerror}. Choose another folder.") from None
    return Vocabulary.open(folder)


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SitusError(f"{folder} already exists, and a job may be reading it. Choose a new folder.")


def _unite(entries: list[Entry]) -> list[Entry]:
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
            )
        by_id[entry.id] = entry
    return list(by_id.values())


def _write_concepts(folder: Path, entries: list[Entry], own: int) -> None:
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
    write_blocks(folder / "names.arrow", NAMES, ((e.synonyms, e.related, row) for e, row in zip(entries, same_as)))


def _wordings(index: NameIndex, group: list[int], representatives: Sequence[int]) -> list[str]:
    """The shortest of the exact keys that stand for this group of concepts."""
    keys = {
        key: candidate.space
        for row in group
        for key, candidate in index.keys_of(row)
        if candidate.space != "acronym" and candidate.rank != Rank.RELATED and key.count(" ") < _WORDING_TERMS
    }
    winners = ((key, index.winner(keys[key], key)) for key in sorted(keys, key=lambda key: key.count(" ")))
    return list(islice((key for key, won in winners if won and representatives[won.row] == group[0]), _WORDINGS))


def _write_words(folder: Path, entries: list[Entry]) -> dict[str, list[int]]:
    """Write every word with its concepts, and return the range of rows of each initial."""
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    for row, entry in enumerate(entries):
        for word in set(split(" ".join(entry.names))):
            postings[word].append(row)
    words = sorted(postings)
    write_blocks(folder / "words.arrow", WORDS, ((word, len(postings[word])) for word in words))
    # The gaps between rows compress far better than the rows.
    gaps = (([b - a for a, b in pairwise([0, *postings[word]])],) for word in words)
    write_blocks(folder / "postings.arrow", POSTINGS, gaps)
    initials, start = {}, 0
    for initial, group in groupby(words, key=lambda word: word[0]):
        initials[initial] = [start, start := start + len(list(group))]
    return initials
