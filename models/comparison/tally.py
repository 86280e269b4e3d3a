"""Notes, or sums of notes, as a sparse matrix with a column for each trait."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Indices
from .cases import Trait

Column: TypeAlias = "pa.Array | pa.ChunkedArray"


def number_rows(*columns: Column) -> tuple[Indices, Indices]:
    """The first row of each distinct combination of values, and for every row the number of its combination."""
    codes, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        coded = pc.dictionary_encode(whole, null_encoding="encode")
        if size > 2**31:
            codes, size = np.unique(codes, return_inverse=True)[1], len(codes)
        codes, size = codes * len(coded.dictionary) + coded.indices.to_numpy(), size * len(coded.dictionary)
    _, firsts, numbers = np.unique(codes, return_index=True, return_inverse=True)
    return firsts, numbers


def distinct(*columns: Column) -> tuple[list[Any], Indices]:
    """The distinct rows as tuples, and for every row its place among them."""
    firsts, numbers = number_rows(*columns)
    return list(zip(*(column.take(firsts).to_pylist() for column in columns))), numbers


@dataclass(frozen=True)
class Tally:
    rows: pa.Table
    """What each row of `counts` is: whose, of which cohort, and of which month."""
    traits: list[Trait]
    counts: Any

    def __len__(self) -> int:
        return len(self.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rows, self.traits, self.counts)

    @classmethod
    def join(cls, tallies: Iterable["Tally"]) -> Self:
        """The rows of them all, of which there is at least one."""
        tallies = list(tallies)
        traits = sorted({trait for tally in tallies for trait in tally.traits})
        places = {trait: place for place, trait in enumerate(traits)}

        def widened(tally: Tally) -> Any:
            columns = np.array([places[trait] for trait in tally.traits], np.int32)[tally.counts.indices]
            return sparse.csr_array((tally.counts.data, columns, tally.counts.indptr), (len(tally), len(traits)))

        counts = sparse.vstack([widened(tally) for tally in tallies], "csr")
        return cls(pa.concat_tables(tally.rows for tally in tallies).combine_chunks(), traits, counts)

    def take(self, rows: Indices) -> "Tally":
        """With only the traits that those rows have."""
        counts = self.counts[rows]
        is_used = np.bincount(counts.indices, minlength=len(self.traits)) > 0
        columns, used = (np.cumsum(is_used, dtype=np.int32) - 1)[counts.indices], np.flatnonzero(is_used).tolist()
        counts = sparse.csr_array((counts.data, columns, counts.indptr), (len(rows), len(used)))
        return Tally(self.rows.take(rows), [self.traits[column] for column in used], counts)

    def sorted_by(self, *columns: str) -> "Tally":
        return self.take(pc.sort_indices(self.rows, [(name, "ascending") for name in columns]).to_numpy().astype(int))

    def keeping(self, wanted: Callable[[Trait], bool]) -> "Tally":
        columns = [column for column, trait in enumerate(self.traits) if wanted(trait)]
        return Tally(self.rows, [self.traits[column] for column in columns], self.counts[:, columns])

    def sum_by(self, *columns: str) -> "Tally":
        firsts, numbers = number_rows(*self.rows.select(columns).columns)
        members = sparse.csr_array((np.ones(len(self)), (numbers, np.arange(len(self)))), (len(firsts), len(self)))
        return Tally(self.rows.select(columns).take(firsts), self.traits, members @ self.counts)

    def split(self, numbers: Indices) -> Iterator[tuple[int, "Tally"]]:
        """`numbers` has a number for each row. Rows keep their order."""
        order = np.argsort(numbers, kind="stable")
        values, firsts = np.unique(numbers[order], return_index=True)
        return zip(values.tolist(), map(self.take, np.split(order, firsts[1:])))

    def groups(self, *columns: str) -> list[tuple[Any, "Tally"]]:
        """In an order that does not depend on that of the rows."""
        keys, numbers = distinct(*self.rows.select(columns).columns)
        return sorted(((keys[number], group) for number, group in self.split(numbers)), key=lambda pair: repr(pair[0]))

    @cached_property
    def _places(self) -> dict[Trait, int]:
        return {trait: place for place, trait in enumerate(self.traits)}

    def sums(self, lists: Sequence[Iterable[Trait]]) -> NDArray[np.float64]:
        """A column for each list of traits, with each row's sum of them."""
        members = np.zeros((len(self.traits), len(lists)))
        for column, traits in enumerate(lists):
            members[[self._places[trait] for trait in traits if trait in self._places], column] = 1
        return self.counts @ members

    def totals(self) -> dict[Trait, float]:
        sums = np.bincount(self.counts.indices, self.counts.data, len(self.traits))
        return dict(zip(self.traits, sums.tolist()))
