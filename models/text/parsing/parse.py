"""The parse of one sentence, and those of many as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Self

import msgspec
import numpy as np

from ...arrays import Indices, numbered, totals
from .sentences import Words

ROOT = -1


class Parse(msgspec.Struct, frozen=True, gc=False, eq=False):
    """Five sequences with an entry a word, in Universal Dependencies. It depends on the sentence's words alone.

    All but the lemmas are held as numbers, since the parser gives a batch as arrays and the models read it as arrays.
    """

    lemmas: tuple[str, ...]
    """In lower case."""
    packed: bytes
    """The rows of `Trees.table`, as 16-bit integers."""
    labels: tuple[str, ...]

    @classmethod
    def of(
        cls,
        *,
        lemmas: Sequence[str],
        upos: Sequence[str],
        xpos: Sequence[str],
        heads: Sequence[int],
        relations: Sequence[str],
    ) -> "Parse":
        labels, numbers = numbered(chain(upos, xpos, relations))
        table = np.vstack([numbers.reshape(3, len(lemmas)), heads]).T
        return Trees(tuple(labels), table, np.array([0, len(lemmas)])).parses(lemmas)[0]

    @property
    def upos(self) -> tuple[str, ...]:
        return self._named(Trees.of([self]).upos)

    @property
    def xpos(self) -> tuple[str, ...]:
        """Penn Treebank tags."""
        return self._named(Trees.of([self]).xpos)

    @property
    def relations(self) -> tuple[str, ...]:
        return self._named(Trees.of([self]).relations)

    @property
    def heads(self) -> tuple[int, ...]:
        """The index of each word's head, or ROOT."""
        return tuple(Trees.of([self]).heads.tolist())

    def __eq__(self, other: object) -> bool:
        names = "lemmas", "upos", "xpos", "relations", "heads"
        return isinstance(other, Parse) and all(getattr(self, name) == getattr(other, name) for name in names)

    def _named(self, numbers: Indices) -> tuple[str, ...]:
        return tuple(self.labels[number] for number in numbers.tolist())


Parses = Mapping[Words, Parse]


class Trees(NamedTuple):
    """The parses of some sentences, end to end, without their lemmas."""

    labels: tuple[str, ...]
    table: Indices
    """A row a word: its two tags and its relation, as places in `labels`, and then its head."""
    bounds: Indices
    """Sentence n has the rows from `bounds[n]` up to `bounds[n + 1]`."""

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> Self:
        lengths = np.array([len(parse.lemmas) for parse in parses], np.intp)
        table = np.frombuffer(b"".join([parse.packed for parse in parses]), np.int16).reshape(-1, 4).astype(np.intp)
        # The parses of one parser share their labels, but stored ones have their own.
        lists = {id(parse.labels): parse.labels for parse in parses}
        if len(lists) > 1:
            firsts = dict(zip(lists, totals(np.fromiter(map(len, lists.values()), np.intp))))
            table[:, :3] += np.repeat([firsts[id(parse.labels)] for parse in parses], lengths)[:, None]
        return cls(tuple(chain.from_iterable(lists.values())), table, totals(lengths))

    def parses(self, lemmas: Iterable[str]) -> list[Parse]:
        rows, lemmas = self.table.astype(np.int16, order="C"), tuple(lemmas)
        packed, size = rows.tobytes(), rows.itemsize * rows.shape[1]
        return [
            Parse(lemmas[start:stop], packed[start * size : stop * size], self.labels)
            for start, stop in pairwise(self.bounds.tolist())
        ]

    @property
    def upos(self) -> Indices:
        return self.table[:, 0]

    @property
    def xpos(self) -> Indices:
        return self.table[:, 1]

    @property
    def relations(self) -> Indices:
        return self.table[:, 2]

    @property
    def heads(self) -> Indices:
        return self.table[:, 3]
