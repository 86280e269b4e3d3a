"""Parses as rows of the `parses` table, which a later run with other classifiers reads in place of parsing."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

import pyarrow as pa

from ...models.text.parsing import Parse, Parses, Words

_COLUMNS = ("words", "lemmas", "upos", "xpos", "heads", "relations")
# Formatting a number is the slowest part of writing a parse. ROOT, which is -1, finds the last entry.
_NUMERALS = [*map(str, range(200)), "-1"]


def parse_columns(sentences: Sequence[Words], parses: Parses) -> dict[str, pa.Array]:
    """A row a sentence, each array joined by spaces, which no entry holds."""
    places: dict[Words, int] = {}
    rows = pa.array([places.setdefault(words, len(places)) for words in sentences], pa.int32())
    distinct = [parses[words] for words in places]
    columns: dict[str, Iterator[Iterable[str]]] = {name: map(attrgetter(name), distinct) for name in _COLUMNS[1:]}
    columns |= {"words": iter(places), "heads": (map(_NUMERALS.__getitem__, parse.heads) for parse in distinct)}
    return {name: pa.array(list(map(" ".join, arrays)), pa.string()).take(rows) for name, arrays in columns.items()}


def read_parses(table: pa.Table) -> dict[Words, Parse]:
    distinct = table.group_by(list(_COLUMNS), use_threads=False).aggregate([])
    columns = ([tuple(cell.split(" ")) for cell in distinct[name].to_pylist()] for name in _COLUMNS)
    return {
        words: Parse(lemmas, upos, xpos, tuple(map(int, heads)), relations)
        for words, lemmas, upos, xpos, heads, relations in zip(*columns)
    }
