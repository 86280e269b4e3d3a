"""Read a user's column of dates. Whether the day or the month comes first is decided for the column as a whole."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Self

from ...models.errors import SitusError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIELD = r"(\d{1,4}|[a-z]{3,9})(?:(?<=\d)(?:st|nd|rd|th))?"
_BETWEEN = r"(?:[-/.,\s]+(?:of )?|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d))"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,\s]+)?"
_WRITTEN = re.compile(rf"\s*{_WEEKDAY}{_FIELD}{_BETWEEN}{_FIELD}{_BETWEEN}(\d{{4}}(?!\d)|\d\d?(?![\d:]))", re.I)
_COMPACT = re.compile(r"\s*((?:19|2\d)\d\d)(\d\d)(\d\d)(?=(?:\d\d){0,3}(?!\d))")
_SERIAL = re.compile(r"\s*([2-6]\d{4})(\.\d+)?\s*")
_EXCEL, _EXCEL_DAY_0 = "excel", date(1899, 12, 30)
_EXAMPLES = {"mdy": "%m/%d/%Y", "dmy": "%d/%m/%Y", "ymd": "%y-%m-%d"}
_FIRST_SHORT_YEAR = 69  # As strptime has it: 68 is 2068, and 69 is 1969.


@dataclass(frozen=True)
class DateFormat:
    """`order` is that of day, month and year where a value allows several. `pattern` is --date-format."""

    order: str = "ymd"
    pattern: str | None = None

    @classmethod
    def of(cls, values: Collection[str | None], column: str, pattern: str | None = None) -> Self:
        """The one order that fits all of a column's dates. `column` names it in an error."""
        if not pattern and any(values) and all(_SERIAL.fullmatch(value) for value in values if value):
            raise SitusError(
                f"The dates of {column} are counts of days, which SAS and Excel start at different years. "
                f"If they are Excel's, add --date-format {_EXCEL}."
            )
        orders = {_order_in(pattern)} if pattern and pattern != _EXCEL else set(_EXAMPLES)
        readings = [found for value in set(values) if value and (found := _readings(value))]
        for reading in readings:
            orders &= reading.keys()
        if not orders and not (pattern and all(_by_pattern(value, pattern) for value in values if value)):
            problem = f"do not all fit --date-format {pattern}" if pattern else "have the day first and the month first"
            raise SitusError(f"The dates of {column} {problem}. Write them all one way, such as 2021-03-31.")
        if any(len({reading[order] for order in orders}) > 1 for reading in readings):
            choices = " or ".join(f"--date-format {_EXAMPLES[order]}" for order in _EXAMPLES if order in orders)
            raise SitusError(f"The dates of {column} do not show which number is the day. Add {choices}.")
        return cls(order=max(orders, default="ymd"), pattern=pattern)

    def day(self, text: str | None) -> date | None:
        """As it is written, in whatever time zone. None where the text is no date."""
        if not text:
            return None
        return (self.pattern and _by_pattern(text, self.pattern)) or _readings(text).get(self.order)

    def moment(self, text: str | None) -> datetime | None:
        """With its time of day. One that has no time zone is taken as UTC."""
        from dateutil.parser import parse

        if not text or not (day := self.day(text)) or not (match := _COMPACT.match(text) or _WRITTEN.match(text)):
            return None
        time = text[match.end() :].lstrip("T:, ")
        try:
            moment = parse(f"{day} {time}")
        except (ValueError, OverflowError):
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@lru_cache(1 << 13)
def _readings(text: str) -> dict[str, date]:
    """The date under each order in which the text is one. A text that fixes its own order fits them all."""
    if not (match := _COMPACT.match(text) or _WRITTEN.match(text)):
        return {}
    first, second, third = fields = match.groups()
    if len(first) == 4 and first.isdecimal():
        fixed = "ymd"
    elif first.isalpha() or second.isalpha():
        fixed = "mdy" if first.isalpha() else "dmy"
    else:
        # 21-03-31 may have its year first, which nobody does with slashes or dots.
        may_start_with_year = len(first) == len(third) == 2 and "-" in match[0]
        orders = ["mdy", "dmy", "ymd"] if may_start_with_year else ["mdy", "dmy"]
        return {order: day for order in orders if (day := _date(dict(zip(order, fields))))}
    day = _date(dict(zip(fixed, fields)))
    return dict.fromkeys(_EXAMPLES, day) if day else {}


def _date(fields: dict[str, str]) -> date | None:
    year, month, day = fields["y"], fields["m"], fields["d"]
    if len(year) not in (2, 4):
        return None
    try:
        century = 0 if len(year) == 4 else 1900 if int(year) >= _FIRST_SHORT_YEAR else 2000
        return date(
            century + int(year), _MONTHS.index(month[:3].lower()) + 1 if month.isalpha() else int(month), int(day)
        )
    except ValueError:
        return None


def _by_pattern(text: str, pattern: str) -> date | None:
    if pattern == _EXCEL:
        return _EXCEL_DAY_0 + timedelta(int(match[1])) if (match := _SERIAL.fullmatch(text)) else None
    for part in (text.strip(), *text.split()[:1]):
        with suppress(ValueError, re.error):
            return datetime.strptime(part, pattern).date()
    return None


def _order_in(pattern: str) -> str:
    """Of "%d/%m/%Y", or of "DD/MM/YYYY" as a spreadsheet writes it."""
    letters = re.sub("%[bB]", "m", pattern).lower()
    order = "".join(dict.fromkeys(re.findall("[dmy]", letters)))
    if order not in _EXAMPLES:
        raise SitusError("--date-format needs a day, a month and a year, as in %d/%m/%Y.")
    return order
