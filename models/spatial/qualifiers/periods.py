"""Find the periods of time in a sentence: "for 3 days", "x 2 wks", "since Monday", "a week ago"."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...text.number_words import SPELLED_NUMBER, value_of

_DAYS = {
    "minute minutes min mins": 1 / 1440,
    "hour hours hr hrs": 1 / 24,
    "day days night nights": 1,
    "week weeks wk wks": 7,
    "month months mo mos mth mths mnths": 30,
    "year years yr yrs": 365,
    "decade decades": 3650,
}
_UNITS = {unit: days for units, days in _DAYS.items() for unit in units.split()}
_LETTERS = {"h": 1 / 24, "d": 1, "w": 7, "y": 365, "/7": 1, "/52": 7, "/12": 30}
_COUNTING_WORDS = {"a": 1, "an": 1, "couple": 2}
_DAY_NAMES = [f"{name}day" for name in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun", "yester", "to")]
TRIGGERS = frozenset({*_UNITS, *_DAY_NAMES, "since", "x", "life", "while", "ages", "time", "morning"})
"""No sentence without one of these has a period."""

_NUMBER = rf"(?:\d{{1,3}}(?:\.\d{{1,2}})?|{SPELLED_NUMBER}|{'|'.join(_COUNTING_WORDS)})"
_ABOUT = (
    r"(?:(?:about|around|almost|nearly|over|approx\.?|approximately|roughly|at least|more than|close to|like|maybe"
    "|just|well|the|these|this|now|~) ){0,3}"
)
_COUNT = (
    rf"(?:a )?(?P<number>{_NUMBER})(?P<half> 1/2| and (?:a )?half)?(?: (?:-|to|or) {_NUMBER})?"
    r"(?: (?:of|\+|-|whole|full|straight))? "
)
_VAGUE_COUNT = "(?P<vague>(?:a )?few|several|many|some|a number of|half an?) "
_IN_UNITS = f"(?:{_COUNT}|{_VAGUE_COUNT})?(?P<unit>{'|'.join(_UNITS)})(?P<and_half> and (?:a )?half)?"
_IN_SHORTHAND = rf"(?P<count>\d{{1,2}}) ?(?P<letter>{'|'.join(_LETTERS)})"
_MEASURED = re.compile(
    rf"(?<!\S)(?P<opener>(?:for|x|since|from|over|during|in|been|going on|lasted|lasting) )?{_ABOUT}"
    f"(?P<recent>(?:past|last) )?(?:{_IN_UNITS}|{_IN_SHORTHAND})"
    r"(?: (?P<closer>ago|back|now|of|history|hx|duration))?(?!\S)"
)

_DAY = f"(?:{'|'.join(_DAY_NAMES)})(?: (?:morning|afternoon|evening|night))?"
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"(?: \d{1,2}(?:st|nd|rd|th)?)?(?: (?:of )?\d{4})?"
)
_SEASON = "night|morning|afternoon|evening|week|weekend|month|year|spring|summer|fall|winter|christmas"
_NUMERAL = r"[\d/]{3,10}|[\d:]{1,5} [ap]m"
_DATE = rf"(?:(?:last|this|early|late|mid|about|around) ){{0,2}}(?:{_DAY}|{_MONTH}|{_SEASON}|{_NUMERAL})"
_AGE = (
    r"birth|childhood|puberty|infancy|high school|college|(?:the )?age (?:of )?\d{1,2}"
    r"|(?:when )?(?:i|he|she) was (?:born|little|young|an? \w+|(?:about )?\d{1,2}(?: (?:years|yrs)(?: old)?)?)"
)
_OCCASION = "(?:the|my|his|her) (?:surgery|operation|accident|injury|fall|procedure|delivery|pregnancy|teens)"
_THROUGHOUT = "(?:for )?(?:all|most of|throughout) (?:day|night|week|(?:of )?(?:my|his|her) life)"
_LONG = "(?:for|since) (?:ages|long|(?:quite )?(?:a while|some time|a (?:very )?long time))"
_UNMEASURED = re.compile(
    rf"(?<!\S)(?:since (?:{_AGE}|{_OCCASION}|{_DATE})|{_THROUGHOUT}|{_LONG}"
    rf"|(?P<onset>(?:on |last )?{_DAY}|last (?:night|week|month|year)|this morning))(?!\S)"
)
_NO_PERIOD = re.compile(
    r" (?:- )?(?:old|pregnant|at a time|a day|a week|a month|each|every|per|after|before|age|later)\b"
)


class Period(NamedTuple):
    """From word `first` to `last`. An `onset` is a duration only of what began then, and a `prefix` of what follows."""

    first: int
    last: int
    kind: Literal["length", "onset", "prefix"]
    days: float | None


def periods(words: list[str]) -> Iterator[Period]:
    """`words` are in lower case."""
    text, taken = " ".join(words), set()

    def span(start: int, end: int) -> tuple[int, int]:
        return text.count(" ", 0, start), text.count(" ", 0, end)

    for found in _MEASURED.finditer(text):
        if (kind := _kind(found)) and not _NO_PERIOD.match(text, found.end()):
            first, last = span(*found.span())
            first += found["opener"] == "been "
            last -= found["closer"] in ("of", "history", "hx", "duration")
            taken.update(range(first, last + 1))
            yield Period(first, last, kind, _days(found))
    for found in _UNMEASURED.finditer(text):
        first, last = span(*found.span())
        if taken.isdisjoint(range(first, last + 1)):
            yield Period(first, last, "onset" if found["onset"] else "length", None)


def _kind(found: re.Match[str]) -> Literal["length", "onset", "prefix"] | None:
    opener, closer = (found["opener"] or "").strip(), found["closer"]
    is_counted = bool(found["number"] or found["vague"] or found["count"])
    if found["letter"] and opener not in ("x", "for"):
        return None
    if closer in ("ago", "back"):
        return "length" if opener == "since" else "onset"
    if opener in ("from", "during", "in") and not found["recent"]:
        return None
    if not is_counted and not (
        found["unit"].endswith("s") or (found["recent"] and (opener == "for" or " the " in found[0]))
    ):
        return None
    if opener or closer in ("now", "duration") or (found["recent"] and is_counted):
        return "length"
    return "prefix" if closer else None


def _days(found: re.Match[str]) -> float | None:
    """Of a range, its lower end. "A few" and "years" have no number."""
    if found["letter"]:
        return round(float(found["count"]) * _LETTERS[found["letter"]], 3)
    if found["vague"] or (not found["number"] and found["unit"].endswith("s")):
        return None
    number = _value(found["number"] or "1")
    return round((number + 0.5 * bool(found["half"] or found["and_half"])) * _UNITS[found["unit"]], 3)


def _value(number: str) -> float:
    return float(number) if number[0].isdigit() else _COUNTING_WORDS.get(number) or value_of(number)
