"""Turn each document's records into the columns of a table, with their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.extraction import Document


@dataclass(frozen=True)
class Flat:
    """The records of all of a batch's documents, end to end."""

    records: list[Any]
    owners: pa.ChunkedArray
    """The id of each record's document."""
    numbers: np.ndarray
    """Each record's place among those of its document."""

    def columns(self, record_type: Any) -> dict[str, Sequence[Any]]:
        """`record_type` is the records' NamedTuple."""
        return dict(zip(record_type._fields, zip(*self.records) if self.records else [()] * len(record_type._fields)))

    def ids(self, letter: str, numbers: Any = None) -> pa.ChunkedArray:
        """Ids such as "note7:e12": by default the records' own, else those that `numbers` refer to. Null stays null."""
        numerals = pa.array(self.numbers if numbers is None else numbers, pa.int64()).cast(pa.string())
        return pc.binary_join_element_wise(self.owners, numerals, f":{letter}")


@dataclass(frozen=True)
class Rows:
    documents: pa.Table
    id_column: str

    def flatten(self, groups: Sequence[Sequence[Any]]) -> Flat:
        """`groups` has the records of each document."""
        sizes = np.array([len(group) for group in groups])
        owners = np.repeat(np.arange(len(groups)), sizes)
        numbers = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
        return Flat(list(chain.from_iterable(groups)), self.documents["id"].take(owners), numbers)

    def sentences(self, documents: Sequence[Document]) -> dict[str, Any]:
        flat = self.flatten([document.sentences for document in documents])
        starts, ends = [each.starts[0] for each in flat.records], [each.ends[-1] for each in flat.records]
        texts = (document.text for document in documents for _ in document.sentences)
        return {
            "sentence_id": flat.ids("s"),
            self.id_column: flat.owners,
            "start": starts,
            "end": ends,
            "text": [text[start:end] for text, start, end in zip(texts, starts, ends)],
        }
