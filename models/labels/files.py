"""Label files are Parquet, with a file for each kind of row."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import SitusError

Row = dict[str, Any]
ReadTexts = Callable[[Collection[str]], Mapping[str, str]]
"""Gives the texts that it has of these ids."""

TEXT, NUMBER, FLAG = pa.string(), pa.int64(), pa.bool_()
SPAN = {"start": NUMBER, "end": NUMBER}
_PLACE = "place in the file"


def read_rows(
    file: Path, id_column: str, columns: Sequence[str], *, spans_may_be_null: bool = False
) -> defaultdict[str, list[Row]]:
    """A file's rows by document, once it is known to have these columns."""
    try:
        table = pq.read_table(file)
    except (OSError, pa.ArrowException) as error:
        raise SitusError(f"{file} is missing or is not a Parquet file of labels. See docs/commands.md.") from error
    needed = [id_column, *columns]
    if missing := [column for column in needed if column not in table.column_names]:
        raise SitusError(f'{file} has no column "{missing[0]}". It needs {", ".join(needed)}.')
    offsets = [table[column] for column in SPAN if column in needed and not spans_may_be_null]
    if len(table) and any(not pa.types.is_integer(column.type) or column.null_count for column in offsets):
        raise SitusError(f"{file} needs a whole number in every row of start and end.")
    rows = defaultdict(list)
    for number, row in enumerate(table.to_pylist(), 1):
        rows[str(row[id_column])].append(row | {_PLACE: f"{file}, row {number}"})
    return rows


def labelled_texts(path: Path, ids: Collection[str], read_texts: ReadTexts) -> dict[str, str]:
    """The texts that are found, in the order of their ids."""
    texts = read_texts(ids)
    found = {id_: texts[id_] for id_ in sorted(ids) if texts.get(id_)}
    if not found:
        raise SitusError(f"The input has none of the texts that {path} labels. Check --input and --id-column.")
    return found


def row_error(row: Row, problem: str) -> SitusError:
    """It names the row, and not the document, whose id may be a record number."""
    return SitusError(f"{row.get(_PLACE, 'A row of the run')}: {problem}")


def checked_span(row: Row, text: str, start: Any, end: Any, words: str | None = None) -> tuple[int, int]:
    """A row's offsets, if they are a span of the text and hold the words that the row may give."""
    is_span = isinstance(start, int | float) and isinstance(end, int | float) and 0 <= start < end <= len(text)
    if not is_span or (words and words.lower() != text[int(start) : int(end)].lower()):
        raise row_error(row, "the label does not fit its text. Give the input that was labelled, unchanged.")
    return int(start), int(end)


def to_tables(schemas: Mapping[str, Mapping[str, pa.DataType]], rows: Mapping[str, list[Row]]) -> dict[str, pa.Table]:
    return {name: pa.Table.from_pylist(rows[name], pa.schema(columns)) for name, columns in schemas.items()}
