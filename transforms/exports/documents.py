"""The columns that `--keep` carried into a run's table of documents."""

from typing import Any

from ...models.errors import SitusError
from ..io.dates import DateFormat
from ..io.inputs.sources import as_strings, whole_numbers
from ..io.runs import Run


def require_kept(run: Run, column: str | None, option: str) -> str:
    kept = run.manifest.kept
    if column not in kept:
        way = f"Name one of {', '.join(kept)} with {option}, or run" if kept else "Run"
        raise SitusError(f"{run.folder} kept no column {column or 'for ' + option}. {way} the job again with --keep.")
    return str(column)


def date_format_of(run: Run, column: str, pattern: str | None) -> DateFormat:
    """Once each of the column's values is known to be a date, or blank."""
    values = as_strings(run.read(run.job.name, [column])[column]).unique().drop_null().to_pylist()
    dates = DateFormat.of(values, column, pattern)
    if not all(map(dates.day, values)):
        raise SitusError(f"--date-column {column} has values that are not dates. Mend them, or see --date-format.")
    return dates


def read_strings(run: Run, part: str, column: str) -> dict[str, Any]:
    """Each document's value as text, by its id. None where it is null or blank."""
    table = run.read_part(run.job.name, part, list(dict.fromkeys((run.job.id_column, column))))
    texts = whole_numbers(as_strings(table[column])).to_pylist()
    return {id_: text and text.strip() for id_, text in zip(table.column(0).to_pylist(), texts)}
