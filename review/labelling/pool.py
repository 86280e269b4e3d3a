"""The items on offer: a bounded set of documents, with identical items folded into one wording."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...models.extraction import Document
from ...models.text.parsing import Sentence
from .anchor import Anchor, Place, PlaceKey

Indices = NDArray[np.intp]
Numbers = NDArray[np.floating]


class Found(NamedTuple):
    """What the run and its analysis say of an event, or of a question's sentence."""

    cluster: str | None = None
    cluster_size: int = 0
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """A document of the run. `procedure` is the one that the user gave for it, and `found` is by start offset."""

    id: str
    text: str
    procedure: str | None = None
    found: Mapping[int, Found] = field(default_factory=dict)


class Corpus(Protocol):
    def sizes(self, procedure: str | None) -> Mapping[str, int]:
        """The number of words in each document that may be of this procedure, by id. Questions have no procedure."""
        ...

    def read(self, ids: Sequence[str]) -> list[Source]: ...


class Item(NamedTuple):
    """A word of a note, or a sentence of a question. `document` indexes the pool's, and `sentence` the document's."""

    document: int
    sentence: int
    start: int
    end: int


class Pool:
    """Items that read the same share a wording, which the model scores once. Wordings that nearly do share a cluster.

    `wording` has an entry an item. `members`, `found`, `cluster` and `counts` have one a wording.
    """

    def __init__(
        self, read: Iterable[tuple[Anchor, Document, Iterable[tuple[int, int, int, Hashable, Found]]]]
    ) -> None:
        """Each document comes with its items: sentence, start, end, what makes two identical, and the run's view."""
        self.anchors: list[Anchor] = []
        self.documents: list[Document] = []
        self.items: list[Item] = []
        folded: dict[tuple[Hashable, Found], list[int]] = {}
        for anchor, document, items in read:
            for sentence, start, end, identity, found in items:
                folded.setdefault((identity, found), []).append(len(self.items))
                self.items.append(Item(len(self.anchors), sentence, start, end))
            self.anchors.append(anchor)
            self.documents.append(document)
        self.members = [np.array(members) for members in folded.values()]
        self.found = [found for _, found in folded]
        self.counts = np.array([len(members) for members in self.members], np.intp)
        self.wording = np.zeros(len(self.items), np.intp)
        for wording, members in enumerate(self.members):
            self.wording[members] = wording
        self.cluster = number((found.cluster,) if found.cluster else (None, identity) for identity, found in folded)
        self.numbers = {anchor.id: number for number, anchor in enumerate(self.anchors)}
        """Each document's index, by its id."""
        self.places = {(self.anchors[item.document].key, item.start): place for place, item in enumerate(self.items)}

    @property
    def cluster_sizes(self) -> Numbers:
        """For each wording, the size of its cluster in the whole run."""
        here = np.bincount(self.cluster, self.counts)[self.cluster]
        return np.maximum(here, [found.cluster_size for found in self.found])

    def first(self, wording: int) -> Item:
        return self.items[self.members[wording][0]]

    def place(self, item: int) -> Place:
        document, _, start, end = self.items[item]
        return Place(self.anchors[document], start, end)

    def wordings_at(self, keys: Iterable[PlaceKey]) -> set[int]:
        """Places outside the pool are passed over."""
        return {int(self.wording[self.places[key]]) for key in keys if key in self.places}

    def items_of(self, document: int) -> range:
        first, stop = (bisect_left(self.items, (each,)) for each in (document, document + 1))
        return range(first, stop)

    def sentence(self, item: Item) -> Sentence:
        return self.documents[item.document].sentences[item.sentence]


def number(keys: Iterable[Hashable]) -> Indices:
    """The same number for equal keys, counting from 0."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], np.intp)


def divide(sizes: Mapping[str, int], budget: int) -> list[list[str]]:
    """The ids in order, in sets of equal size that average at most `budget` words."""
    ids, count = list(sizes), max(1, min(-(-sum(sizes.values()) // budget), len(sizes)))
    return [ids[turn * len(ids) // count : (turn + 1) * len(ids) // count] for turn in range(count)]
