"""Parses as rows of the `parses` table, which a later run with other classifiers reads in place of parsing."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import numbered, totals
from ...models.text.parsing import ROOT, Parse, Parses, Trees, Words

_LABELLED = ("upos", "xpos", "relations")
_COLUMNS = ("words", "lemmas", "upos", "xpos", "heads", "relations")


def parse_columns(sentences: Sequence[Words], parses: Parses) -> dict[str, pa.Array]:
    """A row a sentence, each array joined by spaces, which no entry holds."""
    distinct, rows = numbered(sentences)
    found = [parses[words] for words in distinct]
    trees = Trees.of(found)
    labels = pa.array(trees.labels, pa.string())
    numerals = pa.array(np.arange(ROOT, trees.heads.max(initial=0) + 1)).cast(pa.string())

    def joined(entries: pa.Array) -> pa.Array:
        return pc.binary_join(pa.ListArray.from_arrays(trees.bounds.astype(np.int32), entries), " ")

    columns = {
        "words": pa.array(list(map(" ".join, distinct)), pa.string()),
        "lemmas": pa.array([" ".join(parse.lemmas) for parse in found], pa.string()),
        "heads": joined(numerals.take(trees.heads - ROOT)),
        **{name: joined(labels.take(getattr(trees, name))) for name in _LABELLED},
    }
    return {name: columns[name].take(rows) for name in _COLUMNS}


def read_parses(table: pa.Table) -> dict[Words, Parse]:
    distinct = table.group_by(list(_COLUMNS), use_threads=False).aggregate([])
    sentences = [tuple(cell.split(" ")) for cell in distinct["words"].to_pylist()]

    def entries(name: str) -> pa.Array:
        return pc.split_pattern(distinct[name].combine_chunks(), " ").flatten()

    labelled = pa.concat_arrays(list(map(entries, _LABELLED))).dictionary_encode()
    columns = *np.split(labelled.indices.to_numpy(), len(_LABELLED)), entries("heads").cast(pa.int32()).to_numpy()
    trees = Trees(
        labels=tuple(labelled.dictionary.to_pylist()),
        table=np.column_stack(columns),
        bounds=totals(np.fromiter(map(len, sentences), np.intp)),
    )
    return dict(zip(sentences, trees.parses(" ".join(distinct["lemmas"].to_pylist()).split(" "))))
