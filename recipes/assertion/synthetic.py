"""Fill in the lines of sentences.txt."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from situs.models.text.assertion import Assertion
from situs.models.text.parsing.tokens import split_words
from situs.models.text.wordlists import phrase_lists

HERE = Path(__file__).parent
_FILLERS = phrase_lists(HERE / "fillers.toml")
_LETTERS = {None: Assertion.AFFIRMED} | {each.name[0]: each for each in Assertion}
_LABELLED_CHOICE = re.compile(r"\[([^\]]+?)( [DFCH])?\]")
_INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)( [DFCH])?\}")

Marked = tuple[tuple[str, ...], list[tuple[int, int, Assertion]]]
"""A sentence's words, and the first word, last word and label of each of its spans."""


def synthetic_sentences(times: int) -> Iterator[Marked]:
    chance = random.Random(0)
    for line in (HERE / "sentences.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            # A line with many choices stands for more wordings.
            count = times + times * line.count("|") // 10
            yield from map(_marked, dict.fromkeys(_fill(line, chance) for _ in range(count)))


def _fill(line: str, chance: random.Random) -> str:
    def slot(match: re.Match[str]) -> str:
        if match[1] in _FILLERS["others"]:
            return chance.choice(_FILLERS["others"][match[1]])
        return f"[{chance.choice(_FILLERS['things'][match[1]])}{match[2] or ''}]"

    line = _LABELLED_CHOICE.sub(lambda match: f"[{chance.choice(match[1].split('|'))}{match[2] or ''}]", line)
    while "(" in line:
        line = _INNERMOST_CHOICE.sub(lambda match: chance.choice(match[1].split("|")), line)
    return _SLOT.sub(slot, line)


def _marked(text: str) -> Marked:
    words, spans, done = [], [], 0
    for match in _LABELLED_CHOICE.finditer(text):
        words += split_words(text[done : match.start()])
        first = len(words)
        words += split_words(match[1])
        spans.append((first, len(words) - 1, _LETTERS[match[2] and match[2].strip()]))
        done = match.end()
    words += split_words(text[done:])
    return (words[0][0].upper() + words[0][1:], *words[1:]), spans
