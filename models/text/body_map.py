"""The body map: parts such as knee and wrist, which lies within which, and the words that name them."""

import re
from functools import cache, lru_cache
from pathlib import Path

from .phrases import Phrases
from .wordlists import phrase_lists

_WORD = re.compile(r"\w+")
_LISTS = phrase_lists(Path(__file__).with_name("body_map.toml"))

PARENTS = {part: whole for whole, parts in _LISTS["within"].items() for part in parts}
"""What each part is directly within. The eight regions are within nothing."""
PARTS = tuple(dict.fromkeys([*_LISTS["within"], *PARENTS]))
FIGURATIVE = frozenset(_LISTS["lists"]["figurative"])


@cache
def wholes(part: str) -> tuple[str, ...]:
    """A part and all that it is within, outward. The last is its region."""
    return (part, *wholes(PARENTS[part])) if part in PARENTS else (part,)


@lru_cache(1 << 14)
def part_named(text: str) -> str | None:
    """The part that a mention names, as "left knee" and "headache" do. Of several, the smallest that holds them all."""
    words = _WORD.findall(text.lower())
    parts = [] if _names().first_words.isdisjoint(words) else list(filter(None, _names().names(words)))
    if len(parts) < 2:
        return parts[0] if parts else None
    innermost = max(parts, key=lambda part: len(wholes(part)))
    others = [part for part in parts if part not in wholes(innermost)]
    return next((whole for whole in wholes(innermost) if all(whole in wholes(part) for part in others)), None)


@cache
def _names() -> Phrases:
    names = _LISTS["names"]
    return Phrases({part: [part, *names.get(part, ())] for part in PARTS} | {"": names[""]})
