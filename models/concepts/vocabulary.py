"""A compiled vocabulary: one local, memory-mapped index, whatever its sources."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Self

import pyarrow as pa

from ..errors import SitusError
from . import lexicon
from .entries import Entry, Group, Release, Source
from .meaning.encoder import encoder, weights_digest
from .meaning.index import MeaningIndex
from .storage import Blocks, Keys, content_digest, key_hash
from .words import Thesaurus

FORMAT_VERSION = 2
# Version 1 has no index of meanings, and only the first three fields of NAMES.
_READABLE_VERSIONS = (1, FORMAT_VERSION)
DEFAULT_FOLDER = Path(__file__).parent / "default"
MANIFEST = "vocabulary.json"

CONCEPTS = ("id", "name", "cui", "snomed", "group", "region", "site", "parents", "wordings")
NAMES = ("synonyms", "related", "same_as", "inexact", "excluded", "possible_cuis")
# The wordings that stand in for an argument in a composition: few and short, as each pair costs a look-up.
WORDINGS, WORDING_TERMS = 6, 3


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    name: str
    cui: str | None = None


class Record(NamedTuple):
    """A concept's row of the index. `site` and `parents` are rows; `wordings` are its shortest keys."""

    row: int
    concept: Concept
    snomed: str | None
    group: Group
    region: str | None
    site: int | None
    parents: tuple[int, ...]
    wordings: tuple[str, ...]


def concepts_row(record: Record) -> tuple[object, ...]:
    _, concept, *rest = record
    return concept.id, concept.name, concept.cui, *rest


def names_row(entry: Entry, same_as: int | None) -> tuple[object, ...]:
    return entry.synonyms, entry.related, same_as, entry.inexact, entry.excluded, entry.possible_cuis


class Vocabulary:
    """Opening checks the files against their digest. Their rows are decoded as they are asked for."""

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.format_version: int = manifest["format_version"]
        self.sources = tuple(Release(**source) for source in manifest["sources"])
        self.size: int = manifest["concepts"]
        self.snomed_expressions: bool = manifest["snomed_expressions"]
        self._digest: str = manifest["digest"]
        self._initials: dict[str, list[int]] = manifest["initials"]
        self._encoder: str | None = manifest.get("encoder")
        self._meanings = MeaningIndex.open(folder) if self._encoder else None
        self._keys = Keys(folder)
        self._concepts, self._names, self._words, self._postings = (
            Blocks(folder / f"{name}.arrow") for name in ("concepts", "names", "words", "postings")
        )
        self.record = lru_cache(maxsize=1 << 15)(self._record)
        self.ancestors = lru_cache(maxsize=1 << 11)(self._ancestors)
        self.words = lru_cache(maxsize=64)(self._read_words)

    @classmethod
    def open(cls, folder: Path | None = None) -> Self:
        """Open a folder that `situs vocab build` wrote, or the shipped default."""
        folder = Path(folder or DEFAULT_FOLDER)
        rebuild = "Build it with `situs vocab build`."
        if not (folder / MANIFEST).is_file():
            raise SitusError(f"{folder} is not a vocabulary: it has no {MANIFEST}. {rebuild}")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] not in _READABLE_VERSIONS:
                raise SitusError(f"{folder} is in a vocabulary format that this Situs cannot read. {rebuild}")
            for name, size in manifest["files"].items():
                if (folder / name).stat().st_size != size:
                    raise SitusError(f"{folder / name} is not the size that it was built with. {rebuild}")
            paths = [folder / name for name in sorted(manifest["files"])]
            if content_digest(paths, manifest["snomed_expressions"]) != manifest["digest"]:
                raise SitusError(
                    f"the vocabulary in {folder} is damaged: its files are not as they were built. {rebuild}"
                )
            return cls(folder, manifest)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, pa.ArrowException):
            raise SitusError(f"the vocabulary in {folder} is damaged or incomplete. {rebuild}") from None

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the index and with the word lists and weights that are read beside it."""
        return hashlib.sha256((self._digest + lexicon.digest() + weights_digest()).encode()).hexdigest()[:16]

    @cached_property
    def meanings(self) -> MeaningIndex | None:
        """None for a vocabulary that was built without this encoder, which is then searched by its keys alone."""
        return self._meanings if self._meanings and self._encoder == encoder().digest else None

    @cached_property
    def thesaurus(self) -> Thesaurus:
        """The one that the keys were made with, so that an index outlives changes to the package's list."""
        return Thesaurus(lexicon.read_lists(self.folder / "equivalents.txt"))

    def find(self, space: str, key: str) -> list[tuple[int, int]]:
        """The row and `Rank` of each concept filed under a key in one of the key spaces of `name_index`."""
        return [divmod(value, 4) for value in self._keys[key_hash(space, key)]]

    def has(self, space: str, key: str) -> bool:
        return key_hash(space, key) in self._keys

    def names(self, row: int) -> list[str]:
        """Those that a text may match."""
        synonyms, related, _, _, excluded, _ = self._names_of(row)
        return [name for name in (self.record(row).concept.name, *synonyms, *related) if name not in excluded]

    def representative(self, row: int) -> int:
        """The concept that stands for all those of this meaning."""
        same_as = self._names[row][2]
        return row if same_as is None else same_as

    @property
    def initials(self) -> list[str]:
        return list(self._initials)

    def rows_with(self, word: str) -> set[int]:
        """The concepts that have this word in a name."""
        if word not in self.words(word[0]):
            return set()
        (gaps,) = self._postings[self.words(word[0])[word][0]]
        return set(accumulate(gaps))

    def cuis(self) -> set[str]:
        return {cui for _, cui, _ in self.codes() if cui}

    def codes(self) -> Iterator[tuple[str, str | None, str | None]]:
        """Each row's id, CUI and SNOMED CT id."""
        return self._concepts.columns("id", "cui", "snomed")

    def rows_of_code(self, code: str) -> list[int]:
        """The concepts with this id, CUI or SNOMED CT id, in any case. An id may come without its prefix."""
        wanted = code.lower()
        return [
            row
            for row, (id_, *others) in enumerate(self.codes())
            if wanted in (id_.lower(), id_.lower().partition(":")[2], *(each.lower() for each in others if each))
        ]

    def as_source(self) -> Source:
        ids = [id_ for id_, _, _ in self.codes()]
        return Source(self.sources, [self.entry(row, ids) for row in range(self.size)])

    def entry(self, row: int, ids: Sequence[str]) -> Entry:
        """A row as its source gave it. `ids` are those of all rows."""
        record, (synonyms, related, _, inexact, excluded, possible_cuis) = self._record(row), self._names_of(row)
        return Entry(
            id=record.concept.id,
            name=record.concept.name,
            group=record.group,
            synonyms=tuple(synonyms),
            related=tuple(related),
            parents=tuple(ids[parent] for parent in record.parents),
            cui=record.concept.cui,
            snomed=record.snomed,
            inexact=tuple(inexact),
            excluded=tuple(excluded),
            possible_cuis=tuple(possible_cuis),
        )

    def _names_of(self, row: int) -> list[Any]:
        return [*self._names[row], (), (), ()][: len(NAMES)]

    def _record(self, row: int) -> Record:
        id_, name, cui, snomed, group, region, site, parents, wordings = self._concepts[row]
        return Record(row, Concept(id_, name, cui), snomed, group, region, site, tuple(parents), tuple(wordings))

    def _ancestors(self, row: int) -> frozenset[int]:
        """A concept and all that it is a kind or a part of."""
        found, level = {row}, {row}
        while level := {parent for child in level for parent in self.record(child).parents} - found:
            found |= level
        return frozenset(found)

    def _read_words(self, initial: str) -> dict[str, tuple[int, int]]:
        """The words that start with a character, each with its row and its number of concepts."""
        start, stop = self._initials.get(initial, (0, 0))
        return {word: (row, count) for row, (word, count) in enumerate(self._words.rows(start, stop), start)}
