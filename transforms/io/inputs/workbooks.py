"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....models.errors import SitusError
from ..files import FileMetadata, read_bytes
from .formats import Layout, Record, Untyped, as_string
from .headers import NULLS, ROWS_SEARCHED, find_header, likeliest_header, trimmed

LONGEST_CELL = 32_767
"""Excel cuts a longer text to this many characters."""


@dataclass(frozen=True, kw_only=True)
class Sheet(Untyped):
    name: str
    names: Sequence[str]
    rows_above: int
    size: int

    def header(self) -> Sequence[str]:
        return self.names

    def layout(self) -> Layout:
        return Layout(super().layout().schema, [self.size], is_empty=not self.names)

    def records(self, columns: Sequence[str]) -> Iterator[Record]:
        places = list(map(self.names.index, columns))
        rows = next(rows for _, rows in _read(self.path, only=self.name))
        for row in rows[self.rows_above + 1 :]:
            if "".join(row).strip():
                yield [None if row[place] in NULLS else row[place] for place in places]


def sheets_of(file: FileMetadata, wanted: tuple[str, ...]) -> list[Sheet]:
    """Every visible sheet that has a wanted column. Failing that, the longest, whose columns an error will list."""
    found, others = [], []
    for name, rows in _read(file.path):
        header = find_header(rows[:ROWS_SEARCHED], wanted)
        index = likeliest_header(rows[:ROWS_SEARCHED]) if header is None else header
        sheet = Sheet(
            file=file,
            encoding="utf-8",
            wanted=wanted,
            name=name,
            names=[] if index is None else trimmed(rows[index]),
            rows_above=index or 0,
            size=sum(len(cell) for row in rows for cell in row),
        )
        (others if header is None else found).append(sheet)
    return found or sorted(others, key=lambda sheet: sheet.size)[-1:]


def _read(path: str, only: str | None = None) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        for sheet in workbook.sheets_metadata:
            is_shown = sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            if is_shown and only in (None, sheet.name):
                rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                yield sheet.name, [[as_string(cell) or "" for cell in row] for row in rows]
    except CalamineError as error:
        raise SitusError(
            f"{path} is not a workbook that can be opened: it is damaged, or has a password. Save it again without one."
        ) from error
