"""One form for the many ways of writing a word of an operation's name."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ...memo import by_word
from ...text.plurals import singular

_FILE = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
LISTS = {name: frozenset(words.split()) for name, words in _FILE["lists"].items()}
_SAME = {word: tuple(form.split()) for form, words in _FILE["same"].items() for word in words.split()}
_ACTS, _MAJOR_ACTS = tuple(LISTS["acts"]), tuple(LISTS["major_acts"])
_PART = re.compile(r"[^\W_]+")
_LEVEL = re.compile(r"(?P<cervical>c[1-7]{1,2})|(?P<lumbar>l[1-5](?:[1-5]|s1)?)|(?P<thoracic>t(?:[4-9]|1[0-2]))")


@by_word
def forms(word: str) -> tuple[str, ...]:
    """ "Herniorrhaphies" is "hernia", "repair". "L4" is "lumbar". A side, "of" and a comma are nothing."""
    found: list[str] = []
    for part in _PART.findall(word.lower()):
        if not part.isalpha() and (level := _LEVEL.fullmatch(part)):
            found.append(str(level.lastgroup))
        elif part not in LISTS["silent"]:
            found += _SAME.get(part) or _SAME.get(one := singular(part)) or (one,)
    return tuple(found)


def all_forms(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(forms, words)))


@by_word
def is_act(form: str) -> bool:
    return form.endswith(_ACTS)


def has_act(words: Iterable[str]) -> bool:
    return any(map(is_act, all_forms(words)))


def is_major_act(form: str) -> bool:
    return form.endswith(_MAJOR_ACTS)


class Passage:
    """Some words of a note, to look for phrases in."""

    def __init__(self, found: Sequence[str]) -> None:
        """`found` has the forms of its words."""
        self.forms = frozenset(found)
        self._text = f" {' '.join(found)} "

    def has(self, phrase: tuple[str, ...]) -> bool:
        return self.forms.issuperset(phrase) and (len(phrase) == 1 or f" {' '.join(phrase)} " in self._text)

    def among(self, phrases: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """Those that it has."""
        return list(filter(self.has, filter(self.forms.issuperset, phrases)))

    def count(self, phrases: Iterable[tuple[str, ...]]) -> int:
        return len(self.among(phrases))
