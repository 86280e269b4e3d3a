"""The sides of the body, and how they are written."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

Side = Literal["left", "right", "both"]

SIDES: dict[str, Side] = {"left": "left", "right": "right", "bilateral": "both"}
ABBREVIATIONS = {
    **dict.fromkeys(("lt", "lt.", "lft", "l."), "left"),
    **dict.fromkeys(("rt", "rt.", "r."), "right"),
    **dict.fromkeys(("b/l", "bilat", "bilat."), "bilateral"),
}
"""These have no other sense, unlike "right" or a bare letter."""
LEFT_AND_RIGHT = re.compile(r"\b(?:left (?:and|or|&) right|right (?:and|or|&) left)\b", re.IGNORECASE)

_LETTERS = {"l": "left", "r": "right", "b/l": "bilateral"}
_LETTER_BEFORE_WORD = re.compile(r"(?i)(?<!\S)(l|r|b/l)\.?(?= ([a-z]+))")


def spell_sides(text: str, is_site: Callable[[str], bool] = lambda _: True) -> str:
    """No vocabulary can take a bare letter for a side, but before a site it is one: "L knee", not "L carnitine"."""

    def spelled(found: re.Match[str]) -> str:
        letter, following = found[1].lower(), found[2].lower()
        return _LETTERS[letter] if is_site(following) else found[0]

    return _LETTER_BEFORE_WORD.sub(spelled, text)


def joined(sides: Iterable[Side | None]) -> Side | None:
    """The side of several things together."""
    known: set[Side] = {side for side in sides if side}
    return "both" if len(known) > 1 else next(iter(known), None)
