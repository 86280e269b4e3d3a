"""One name for the many ways of writing an operation's."""

import re
from itertools import takewhile
from pathlib import Path

from ..text.sides import ABBREVIATIONS, SIDES
from ..text.wordlists import word_lists

_LISTS = word_lists(Path(__file__).with_name("words.toml"))
_IGNORED = _LISTS["ignored"].union(SIDES, ABBREVIATIONS)
_ASIDE = re.compile(r"\([^()]*\)|^\W*\d+[.)]")
_NEXT_OPERATION = re.compile(r";|\.\s|\s\d+[.)]\s")
_WORD = re.compile(r"[^\W_]+")
_VARIANTS = dict(pair.replace("_", " ").split("=") for pair in _LISTS["variants"])
_VARIANT = re.compile(rf"\b(?:{'|'.join(sorted(_VARIANTS))})\b")


def common_name(written: str) -> str | None:
    """The first operation, in short: "1. Repair of left inguinal hernia with mesh" is "inguinal hernia repair"."""
    first = _NEXT_OPERATION.split(_ASIDE.sub("", written.casefold()))[0]
    words = takewhile(lambda word: word not in _LISTS["endings"], _WORD.findall(first))
    name = " ".join(word for word in words if word.isalpha() and word not in _IGNORED)
    act, _, target = name.partition(" of ")
    return _VARIANT.sub(lambda match: _VARIANTS[match[0]], f"{target} {act}".strip()) or None
