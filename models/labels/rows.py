"""Read one label file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import SitusError


def label_rows(file: Path, columns: Sequence[str]) -> list[dict[str, Any]]:
    """Its rows, once it is known to have these columns."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.read_table(file)
    except (OSError, pa.ArrowException) as error:
        raise SitusError(f"{file} is missing or is not a Parquet file of labels. See docs/commands.md.") from error
    if missing := [column for column in columns if column not in table.column_names]:
        raise SitusError(f'{file} has no column "{missing[0]}". It needs {", ".join(columns)}.')
    offsets = [table[column] for column in ("start", "end") if column in columns]
    if len(table) and any(not pa.types.is_integer(column.type) or column.null_count for column in offsets):
        raise SitusError(f"{file} needs a whole number in every row of start and end.")
    return table.to_pylist()
