"""CSV files that a spreadsheet or a database may open."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_FORMULA = re.compile(r"[\s\0]*[=+@-]")


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().replace("\0", " ").encode()  # PostgreSQL cannot store a NUL.


def as_csv_for_people(rows: Iterable[Iterable[Any]]) -> bytes:
    """No text runs as a formula. A number stays one, though it may start with a minus."""
    return as_csv([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Any]] = ()) -> bytes:
    """A file for people to open in a spreadsheet, or its beginning. Excel knows UTF-8 by the mark."""
    return codecs.BOM_UTF8 + as_csv_for_people([header, *rows])
