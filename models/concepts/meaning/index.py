"""A vocabulary's names, filed by meaning.

Names lie in clusters, about twice as many as the root of their number, and a search reads only the nearest few. It
compares the signs of the vectors, 16 bytes a name, so the index is small and its time grows with the root of its size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..words import Words
from .encoder import DIMENSIONS, Terms, encoder, to_unit

LONGEST_NAME = 6
_CLUSTERS_READ = 8
_TRAINING_NAMES_A_CLUSTER = 100
_CHUNK = 20_000


class Standing(IntEnum):
    """Bits that say what kind of name an entry is."""

    PREFERRED = 1
    RELATED = 2
    LAY = 4
    COMMON = 8
    """Its concept is one that lay people have words for."""


class Name(NamedTuple):
    terms: Words
    row: int
    standing: int


@dataclass(frozen=True)
class MeaningIndex:
    """Term 0 is padding, with no weight. The arrays of names are in the order of their clusters."""

    term_vectors: NDArray[np.int8]
    term_weights: NDArray[np.uint8]
    term_classes: NDArray[np.uint16]
    name_terms: NDArray[np.unsignedinteger]
    name_rows: NDArray[np.uint32]
    name_standings: NDArray[np.uint8]
    name_lengths: NDArray[np.float32]
    name_signs: NDArray[np.uint64]
    """Two rows of 64 bits, with a column for each name."""
    centroids: NDArray[np.int8]
    cluster_sizes: NDArray[np.int64]

    @classmethod
    def open(cls, folder: Path) -> Self:
        paths = (folder / f"{field.name}.npy" for field in fields(cls))
        return cls(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @property
    def terms(self) -> Terms:
        return Terms(self.term_vectors, self.term_weights, self.term_classes)

    def nearest(self, vectors: NDArray[np.int8], count: int) -> NDArray[np.intp]:
        """For each vector, the positions of about the nearest names, the nearest first."""
        size, sizes = len(self.name_rows), self.cluster_sizes
        budget = min(size, _CLUSTERS_READ * size // len(sizes) + count)
        closeness = (vectors.astype(np.float32) @ self.centroids.T.astype(np.float32)).astype(np.int32)
        # Clusters are read in order until the budget is spent, and a cluster's number breaks ties.
        enough = int(np.searchsorted(np.cumsum(np.sort(sizes)), budget)) + 1
        order = np.sort(-closeness << 16 | np.arange(len(sizes), dtype=np.int32), axis=1)[:, :enough] & 0xFFFF
        before = np.cumsum(sizes[order], axis=1) - sizes[order]
        taken = np.clip(budget - before, 0, sizes[order])
        offsets = (np.cumsum(sizes) - sizes)[order] - before
        names = np.repeat(offsets.ravel(), taken.ravel()).reshape(len(vectors), budget) + np.arange(budget)

        distances = np.zeros(names.shape, np.uint8)
        for of_names, of_vectors in zip(self.name_signs, _signs(vectors)):
            distances += np.bitwise_count(of_names.take(names) ^ of_vectors[:, None])
        ranked = distances.astype(np.int32) << 20 | np.arange(budget, dtype=np.int32)
        count = min(count, budget)
        best = np.sort(np.partition(ranked, count - 1, axis=1)[:, :count], axis=1) & 0xFFFFF
        return np.take_along_axis(names, best, axis=1)


def is_searchable(terms: Words) -> bool:
    """Long names and numbered kinds of a disease are found by their keys alone: they would crowd out the rest.

    So are names with "sore", which is a pain or an ulcer by the order of the words.
    """
    return 0 < len(terms) <= LONGEST_NAME and all(map(str.isalpha, terms)) and "sore" not in terms


def build_index(names: Iterable[Name], base: MeaningIndex | None = None) -> MeaningIndex | None:
    """None if there are no names. With a `base`, they join its names in its clusters."""
    numbers: dict[str, int] = {}
    record = np.dtype([("terms", np.uint32, LONGEST_NAME), ("row", np.uint32), ("standing", np.uint8)])

    def numbered(name: Name) -> tuple[list[int], int, int]:
        terms = [numbers.setdefault(term, len(numbers) + 1) for term in dict.fromkeys(name.terms)]
        return terms + [0] * (LONGEST_NAME - len(terms)), name.row, name.standing

    table = np.fromiter(map(numbered, names), record)
    if not len(table):
        return base
    terms = Terms._make(np.insert(array, 0, 0, axis=0) for array in encoder().encode(list(numbers)))
    vectors, lengths = _name_vectors(terms, table["terms"])
    centroids = base.centroids if base else _centroids(vectors)
    targets = centroids.T.astype(np.float32)
    clusters = np.concatenate([(chunk.astype(np.float32) @ targets).argmax(1) for chunk in _chunks(vectors)])
    columns: list[Any] = [table["terms"], table["row"], table["standing"], lengths, _signs(vectors).T, clusters]
    if base:
        columns[0] = np.where(columns[0], columns[0] + len(base.term_weights), 0)
        terms = Terms._make(map(np.concatenate, zip(base.terms, terms)))
        base_clusters = np.repeat(np.arange(len(centroids)), base.cluster_sizes)
        earlier = base.name_terms, base.name_rows, base.name_standings, base.name_lengths, base.name_signs.T
        columns = [np.concatenate(pair) for pair in zip(columns, (*earlier, base_clusters))]
    order = np.argsort(columns[-1], kind="stable")
    name_terms, rows, standings, lengths, signs, clusters = (column[order] for column in columns)
    return MeaningIndex(
        *terms,
        name_terms=name_terms.astype(np.min_scalar_type(len(terms.weights))),
        name_rows=rows,
        name_standings=standings,
        name_lengths=lengths,
        name_signs=np.ascontiguousarray(signs.T),
        centroids=centroids,
        cluster_sizes=np.bincount(clusters, minlength=len(centroids)),
    )


def _name_vectors(terms: Terms, names: NDArray[np.uint32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    vectors, lengths = [], []
    for chunk in _chunks(names):
        sums = terms.take(chunk).sums()
        vectors.append(to_unit(sums))
        lengths.append(np.linalg.norm(sums, axis=1))
    return np.concatenate(vectors), np.concatenate(lengths)


def _chunks(array: NDArray[np.generic]) -> Sequence[NDArray]:
    return np.array_split(array, len(array) // _CHUNK + 1)


def _signs(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    return np.packbits(vectors > 0, axis=1).view(np.uint64).T


def _centroids(vectors: NDArray[np.int8]) -> NDArray[np.int8]:
    count = 2 * int(len(vectors) ** 0.5)
    if count <= 4 * _CLUSTERS_READ:
        return np.zeros((1, DIMENSIONS), np.int8)
    from sklearn.cluster import KMeans

    sample = vectors[:: len(vectors) // (count * _TRAINING_NAMES_A_CLUSTER) + 1].astype(np.float32)
    clusters = KMeans(count, init="random", n_init=1, max_iter=10, random_state=0)  # pyright: ignore[reportArgumentType]
    return to_unit(clusters.fit(sample).cluster_centers_)
