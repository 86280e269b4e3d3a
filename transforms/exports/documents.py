"""The columns that `--keep` carried into a run's table of documents."""

from typing import Any

from ...models.errors import SitusError
from ..io.inputs.sources import as_strings
from ..io.runs import Run


def require_kept(run: Run, column: str | None, option: str) -> str:
    kept = run.manifest.kept
    if column not in kept:
        way = f"Name one of {', '.join(kept)} with {option}, or run" if kept else "Run"
        raise SitusError(f"{run.folder} kept no column {column or 'for ' + option}. {way} the job again with --keep.")
    return str(column)


def read_strings(run: Run, part: str, column: str) -> dict[str, Any]:
    """Each document's value as text, by its id. None where it is null or blank."""
    table = run.read_part(run.job.name, part, list(dict.fromkeys((run.job.id_column, column))))
    texts = as_strings(table[column]).to_pylist()
    return {id_: text and text.strip() for id_, text in zip(table.column(0).to_pylist(), texts)}
