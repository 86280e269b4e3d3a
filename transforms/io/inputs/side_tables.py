"""Read a table that goes with the documents, such as terms, spans or labels, in any format that `--input` takes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ....models.rows import Row
from .headers import plain_name
from .listing import list_input
from .sources import Source, as_strings

Aliases = Mapping[str, Sequence[str]]


def read_rows(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] | None = None,
    *,
    aliases: Aliases | None = None,
    encoding: str = "utf-8",
) -> list[Row]:
    """The whole table, as text. The first required column marks the header. `aliases` gives a column's other names.

    Without `optional`, every column is read, and one headed "Blood Loss" is called `blood_loss`.
    """
    aliases = aliases or {}
    sources = list_input(str(path), [required[0], *aliases.get(required[0], ())], encoding=encoding).sources
    return [row for source in sources for row in rows_of(source, required, optional, aliases)]


def rows_of(source: Source, required: Sequence[str], optional: Sequence[str] | None, aliases: Aliases) -> list[Row]:
    columns = {name: source.require([name, *aliases.get(name, ())]) for name in required}
    if optional is None:
        optional = [plain_name(column) for column in source.columns if column not in columns.values()]
    for name in filter(None, optional):
        if found := source.find([name, *aliases.get(name, ())]):
            columns[name] = found

    rows = []
    for table in source.rows(columns):
        for values in zip(*(as_strings(column).to_pylist() for column in table.columns)):
            cells = {name: value.strip() for name, value in zip(columns, values) if value}
            rows.append(Row(path=source.path, number=len(rows) + 1, cells=cells))
    return [row for row in rows if row.cells]
