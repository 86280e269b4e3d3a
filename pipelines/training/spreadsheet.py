"""CSV for people to open in a spreadsheet."""

import codecs
from collections.abc import Iterable, Sequence

from ...transforms.exports.spreadsheets import as_csv, as_text

Cell = str | int | None


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return codecs.BOM_UTF8 + as_csv([header, *cells])
