"""Months, quarters and years, written 2023-10, 2023-Q4 and 2023."""

from typing import Literal

Period = Literal["month", "quarter", "year"]


def period_of(month: str, period: Period) -> str:
    year, number = month.split("-")
    return {"month": month, "quarter": f"{year}-Q{(int(number) + 2) // 3}", "year": year}[period]


def place_of(period: str) -> int:
    """A number that is one more for the next period of the same length."""
    year, _, rest = period.partition("-")
    return int(year) * _in_a_year(period) + int(rest.removeprefix("Q") or 1) - 1


def period_at(place: int, like: str) -> str:
    year, number = divmod(place, _in_a_year(like))
    return {12: f"{year}-{number + 1:02}", 4: f"{year}-Q{number + 1}", 1: f"{year}"}[_in_a_year(like)]


def months_of(period: str) -> tuple[str, str]:
    """Its first month, and the first after it."""
    length, place = 12 // _in_a_year(period), place_of(period)
    return period_at(place * length, "2000-01"), period_at((place + 1) * length, "2000-01")


def _in_a_year(period: str) -> int:
    return 4 if "Q" in period else 12 if "-" in period else 1
