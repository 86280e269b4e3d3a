"""Read a user's column of dates."""

import re
from datetime import date

_YEAR_FIRST = re.compile(r"\s*(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?!\d)")


def read_date(text: str | None) -> date | None:
    """None unless the year comes first: 03/04/2021 is one day in Dallas and another in Leeds."""
    match = _YEAR_FIRST.match(text or "")
    try:
        return match and date(*map(int, match.groups()))
    except ValueError:
        return None
