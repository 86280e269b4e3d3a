"""The columns of a run that searches read, held in memory with each document as a number. No text is held."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import Flags, Indices
from ...models.errors import SitusError
from ...transforms.analysis.source import Source
from ...transforms.io.runs import Run
from ..once import once
from ..pages.selection import ANY, NONE, Selection
from .words import PartWords, terms_of

NOWHERE = -1
"""In place of an offset."""
_THREADS, _PARTS_AT_ONCE = 4, 16

_Read = TypeVar("_Read")


@dataclass
class Found:
    """The documents of a selection, narrowed one field at a time."""

    wanted: Flags
    reasons: list[tuple[pd.DataFrame, Indices]] = field(default_factory=list)
    """For each field that some rows meet, their table and their places in it."""

    def keep(self, rows: pd.DataFrame, matches: Flags) -> None:
        """Only the documents that have one of these rows."""
        places = np.flatnonzero(matches)
        self.wanted = self.wanted & owners(rows, places, len(self.wanted))
        self.reasons.append((rows, places))

    def spans(self, documents: Iterable[int]) -> dict[int, list[tuple[int, int]]]:
        """The words for which each of some documents was found."""
        spans: dict[int, list[tuple[int, int]]] = {document: [] for document in documents}
        asked = np.zeros(len(self.wanted), bool)
        asked[list(spans)] = True
        for rows, places in self.reasons:
            own = rows.iloc[places[asked[rows["document"].to_numpy()[places]]]]
            for document, start, end in zip(*(own[name].tolist() for name in ("document", "start", "end"))):
                if start != NOWHERE:
                    spans[document].append((start, end))
        return spans


class Index(ABC):
    """Documents are numbered in the run's order. Each other table has their numbers as its column `document`."""

    fields: ClassVar[tuple[str, ...]]
    """Those of a Selection that it can search by."""
    order: Indices
    """The documents as they are listed."""

    def __init__(self, run: Run, analysis: Run) -> None:
        self.run, self.source, self._analysis = run, Source.of_analysis(run, analysis), analysis
        self.id_column = run.job.id_column
        self._ids = list(self.each_part(self._read_ids))
        self._words = once(lambda: list(self.each_part(self._read_words)))
        self.ids = pa.concat_arrays(self._ids)
        self.firsts = np.cumsum([0, *map(len, self._ids)])
        """The number of each part's first document, and then the count of them all."""
        self.order = np.arange(len(self.ids))
        self.find = lru_cache(4)(self._find)
        """A search is made again for each page of its list, and each document that is opened from it."""
        members = analysis.read("cluster_members", [self.id_column, "cluster_id", "start", "end"])
        self.members = as_frame([_numbered(members, self.id_column, self.numbers(members[self.id_column]))])

    def read_texts(self) -> None:
        """Index them now, and not in the first search that needs them. This takes as long as all the rest."""
        self._words()

    def _find(self, selection: Selection) -> Found:
        if unknown := [name for name in selection.fields() if name not in self.fields]:
            raise SitusError(f"A run of {self.run.job.name} cannot be searched by {unknown[0]}.")
        found = Found(np.ones(len(self.ids), bool))
        self._narrow(found, selection)
        if selection.cluster is not None:
            found.keep(self.members, has(self.members["cluster_id"], selection.cluster))
        if selection.document is not None:
            found.wanted &= flags(pc.equal(self.ids, selection.document))
        if selection.words is not None:
            terms, by_part = terms_of(selection.words), np.split(found.wanted, self.firsts[1:-1])
            found.wanted = np.concatenate([words.matching(terms, own) for words, own in zip(self._words(), by_part)])
        return found

    def listed(self, found: Found) -> Indices:
        return self.order[found.wanted[self.order]]

    def has(self, id_: str) -> bool:
        return bool(flags(pc.equal(self.ids, id_)).any())

    def number_of(self, id_: str) -> int:
        if not self.has(id_):
            raise SitusError("This run has no document with that id.")
        return int(flags(pc.equal(self.ids, id_)).argmax())

    def numbers(self, ids: pa.ChunkedArray) -> Indices:
        return pc.index_in(ids, self.ids).to_numpy()

    def read(self, table: str, documents: Indices, *columns: str) -> dict[int, Any]:
        """By number, the rows of some documents in a table that has one for each."""
        parts, rows = self.firsts.searchsorted(documents, "right") - 1, {}
        for part in np.unique(parts).tolist():
            own, stored = documents[parts == part], self.source.read(table, part, self.id_column, *columns)
            rows |= zip(own.tolist(), stored.take(pc.index_in(self.ids.take(own), stored[self.id_column])).to_pylist())
        return rows

    def each_part(self, read: Callable[[int], _Read]) -> Iterator[_Read]:
        """Only a few are handed to the threads at a time, since Python finishes all of those before it exits."""
        parts = range(len(self.source.parts))
        with ThreadPoolExecutor(_THREADS) as threads:
            for first in parts[::_PARTS_AT_ONCE]:
                yield from threads.map(read, parts[first : first + _PARTS_AT_ONCE])

    def numbered(self, part: int, rows: pa.Table) -> pa.Table:
        """With `document` in place of the id, and small."""
        numbers = pc.index_in(rows[self.id_column], self._ids[part]).to_numpy() + self.firsts[part]
        return _numbered(rows, self.id_column, numbers)

    @abstractmethod
    def _narrow(self, found: Found, selection: Selection) -> None: ...

    def _read_ids(self, part: int) -> pa.Array:
        return self.source.read(self.run.job.name, part, self.id_column)[self.id_column].combine_chunks()

    def _read_words(self, part: int) -> PartWords:
        texts = self.source.read("texts", part, self.id_column, "text")
        return PartWords(texts["text"].take(pc.index_in(self._ids[part], texts[self.id_column])).to_pylist())


def _numbered(rows: pa.Table, id_column: str, numbers: Indices) -> pa.Table:
    columns: dict[str, Any] = {"document": numbers.astype(np.int32)}
    for name in rows.drop_columns(id_column).column_names:
        column = rows[name]
        if name in ("start", "end"):
            columns[name] = column.fill_null(NOWHERE).cast(pa.int32())
        elif column.type == pa.bool_():
            columns[name] = column.fill_null(False)
        else:
            columns[name] = column.dictionary_encode() if column.type == pa.string() else column
    return pa.table(columns)


def as_frame(parts: Iterable[pa.Table]) -> pd.DataFrame:
    """Strings are categories."""
    return pa.concat_tables(parts).unify_dictionaries().combine_chunks().to_pandas()


def has(column: Any, value: str | None) -> Flags:
    """Which rows of a column of categories have a Selection's value."""
    if value is None:
        return np.ones(len(column), bool)
    if value in (ANY, NONE):
        return column.isna().to_numpy() == (value == NONE)
    return (column == value).to_numpy()


def owners(rows: pd.DataFrame, which: Flags | Indices, documents: int) -> Flags:
    owns = np.zeros(documents, bool)
    owns[rows["document"].to_numpy()[which]] = True
    return owns


def flags(column: Any) -> Flags:
    return column.fill_null(False).to_numpy(zero_copy_only=False)
