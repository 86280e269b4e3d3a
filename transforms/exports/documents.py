"""The columns that `--keep` carried into a run's table of documents."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...models.errors import SitusError
from ..io.runs import Run

ID_COLUMNS = {"notes": "note_id", "questions": "question_id"}


def require_kept(run: Run, column: str | None, option: str) -> str:
    kept = run.manifest["kept"]
    if column not in kept:
        way = f"Name one of {', '.join(kept)} with {option}, or run" if kept else "Run"
        raise SitusError(f"{run.folder} kept no column {column or 'for ' + option}. {way} the job again with --keep.")
    return str(column)


def read_strings(run: Run, part: str, column: str) -> dict[str, Any]:
    """Each document's value as text, by its id. None where it is null or blank."""
    table = run.read_part(run.job, part, list(dict.fromkeys((ID_COLUMNS[run.job], column))))
    values = table[column]
    try:
        # pandas turns whole numbers into floats when one of them is missing.
        if pa.types.is_floating(values.type):
            values = pc.if_else(pc.is_nan(values), None, values).cast(pa.int64())
        texts = values.cast(pa.string()).to_pylist()
    except pa.ArrowException as error:
        raise SitusError(f"The column {column} holds neither text, dates nor whole numbers. Name another.") from error
    return {id_: (text or "").strip() or None for id_, text in zip(table.column(0).to_pylist(), texts)}
