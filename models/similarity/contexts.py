"""A sentence as it matters to a label: without its sizes, fillers and names for the patient."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..events.arguments import anatomy_phrases
from ..events.procedure import Procedures
from ..text.number_words import NUMBER_WORDS
from ..text.wordlists import word_lists

_LISTS = word_lists(Path(__file__).with_name("words.toml"))
_NUMBER = "#"
_STANDS_FOR = {
    **dict.fromkeys(_LISTS["fillers"] | _LISTS["articles"] | _LISTS["possessives"], ""),
    **dict.fromkeys(_LISTS["patients"], "patient"),
    **dict.fromkeys(NUMBER_WORDS, _NUMBER),
    "were": "was",
}
_DECISIVE = _LISTS["negations"] | _LISTS["decisive"]
_WORD = re.compile(r"(n't|[^\W\d_]+)|\d+(?:[-./,]\d+)*")
"""A number matches too, and is found as an empty word."""


def fold(text: str) -> list[str]:
    found = _WORD.findall(text.lower().replace("’", "'").replace("n't", " n't"))
    return [folded for word in found if (folded := _STANDS_FOR.get(word, word) if word else _NUMBER)]


def shingles(words: Sequence[str]) -> frozenset[int]:
    """Words and pairs of words. Sentences are too short for the five-word shingles that suit documents."""
    pairs = map(" ".join, pairwise(("", *words, "")))
    return frozenset(map(crc32, map(str.encode, (*words, *pairs))))


class Context(NamedTuple):
    block: str
    """All that must be the same within a cluster."""
    words: str
    """The folded sentence. Contexts with the same block and words are exact repeats."""


class Contexts:
    def __init__(self, procedures: Procedures) -> None:
        self._anatomy = anatomy_phrases(procedures)
        self._read = lru_cache(32_768)(self._read_sentence)

    def of_event(self, procedure: str, sentence: str, start: int, end: int, negated: bool) -> Context:
        """`start` and `end` are the mention's offsets in its sentence."""
        words, decisive = self._read(sentence)
        word = sentence[start:end].lower()
        # Its turn among the sentence's uses of the same word tells two mentions apart.
        turn = sentence[:start].lower().count(word)
        return Context(f"{procedure}|{word}|{turn}|{negated}|{decisive}", words)

    def of_sentence(self, sentence: str, mentions: str) -> Context:
        """For a question. `mentions` says what was found in the sentence."""
        words, decisive = self._read(sentence)
        return Context(f"{mentions.lower()}|{decisive}", words or sentence)

    def _read_sentence(self, sentence: str) -> tuple[str, str]:
        words = fold(sentence)
        # In order: "the duct was clipped and the artery divided" is not "the artery was clipped and the duct divided".
        decisive = [(match.first, match.name) for match in self._anatomy.find(words)]
        decisive += [(place, word) for place, word in enumerate(words) if word in _DECISIVE]
        return " ".join(words), " ".join(name for _, name in sorted(decisive))
