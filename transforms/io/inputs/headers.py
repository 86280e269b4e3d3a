"""Find the row that names a table's columns, and say what its names are without ever quoting a document."""

import re
from collections.abc import Collection, Iterable, Sequence

ROWS_SEARCHED = 50
NULLS = frozenset(("", "NULL", "\\N"))  # As spreadsheets and databases write them.

_NAME = re.compile(r"[^\W\d][^\s]{0,63}(\s+\S{1,30}){0,5}")
_ID = re.compile(r"(?=\S*\d)\S*[^\W_]")
_STORED_NAME = re.compile(r"[a-z_]+\d?|[A-Z_]+\d?")
_LONGEST_TITLE = 100
_REMARK = re.compile(r"(?i)#|sep=|.*:\s*$")
_COLUMN_WORDS = frozenset(
    """id ids key mrn csn no num number code codes row line seq index version type kind category status name title
    date time datetime created updated at op operative operation procedure surgery surgeon provider author patient pat
    subject encounter enc visit case hadm chart note notes text txt body narrative report content contents message
    transcription transcript dictation document doc question term terms phrase description comment comments value
    full raw clinical medical specialty keywords start end label concept cui parent source fold col column""".split()  # noqa: SIM905
)


def plain_name(name: str) -> str:
    """A column's name in lower case, with underscores for its spaces."""
    return "_".join(name.replace("\ufeff", "").casefold().split())


def has_name(names: Iterable[str], wanted: Collection[str]) -> bool:
    return any(plain_name(name) in map(plain_name, wanted) for name in names)


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int | None:
    """The index of the first row that has a wanted name, provided that the rows above it are no more than a title."""
    found = []
    for index, row in enumerate(rows):
        names = [cell.strip().strip('"') for cell in row if cell.strip()]
        if has_name(names, wanted) and all(_is_title(above, names) for above in rows[:index]):
            found.append((len(names) == 1, index))
    # "Note text" alone may be the title.
    return min(found)[1] if found else None


def _is_title(row: Sequence[str], names: Sequence[str]) -> bool:
    if not (width := _title_width(row)):
        return True
    if width < len(names):
        return all(map(_NAME.fullmatch, names))
    may_be_data = looks_like_an_id(row[0]) or max(map(len, row)) > _LONGEST_TITLE
    return not may_be_data and len(safe_to_show(names, stored_as_names=False)) == len(names) > 1


def looks_like_an_id(cell: str) -> bool:
    return bool(_ID.fullmatch(cell.strip()))


def likeliest_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Where no row has a wanted name: the row whose names the error should list."""
    filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    return next((index for index in filled if _title_width(rows[index]) > 1), filled[0] if filled else None)


def _title_width(row: Sequence[str]) -> int:
    """Its filled cells. A remark counts for none, and the comma of "Notes, March" starts no cell."""
    if not row or _REMARK.match(row[0]):
        return 0
    return bool(row[0].strip()) + sum(bool(cell) and not cell[0].isspace() for cell in row[1:])


def trimmed(names: Sequence[str]) -> list[str]:
    """Without the blank cells at the end."""
    width = max((place for place, name in enumerate(names, 1) if name.strip()), default=0)
    return list(names[:width])


def safe_to_show(columns: Sequence[str], *, stored_as_names: bool) -> list[str]:
    """Those that are surely names. In a file with no header, they are the first patient's name and note."""
    filled = [column.strip() for column in columns if column.strip()]
    if stored_as_names and all(map(_STORED_NAME.fullmatch, filled)):
        return filled
    is_known = {column: [word in _COLUMN_WORDS for word in _words(column)] for column in filled}
    ending_in_known_word = sum(any(is_known[column][-1:]) for column in filled)
    if all(map(_NAME.fullmatch, filled)) and ending_in_known_word > len(filled) / 2:
        return filled
    return [column for column in filled if _NAME.fullmatch(column) and all(is_known[column] or [False])]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
