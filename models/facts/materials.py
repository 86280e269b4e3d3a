"""The size and material of each suture, port and implant, where the note gives them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..text.assertion import Assertion
from ..text.parsing import Parses, Words
from ..text.phrases import Match, Phrases, lower
from ..text.wordlists import phrase_lists
from .mentions import CaseTable
from .records import Material, Part

_LISTS = phrase_lists(Path(__file__).with_name("materials.toml"))
_NOUNS = _LISTS.pop("nouns")
_PHRASES = Phrases(
    {f"{kind}:": phrases for kind, phrases in _NOUNS.items()}
    | {f"{kind}:{name}": phrases for kind, named in _LISTS.items() for name, phrases in named.items()}
)

# These read words in lower case, joined by spaces.
_NUMBER = r"(?:\d{1,3}(?:\.\d+)?|\.\d+)"
_UNIT = r"(?:- )?(?:mm|cm|millimeters?|centimeters?|fr|french|inch|cc|ml|diopters?)(?!\S)"
_GAUGE = re.compile(r"(?<!\S)(?:# )?(?:\d\d?(?:[-/][0o]| - 0)|[0o])(?!\S)|(?:#|no\.|number) [1-5](?!\S)|(?<!\S)[12]$")
_MEASURE = re.compile(
    rf"(?<!\S){_NUMBER}(?: {_UNIT})?(?: (?:x|by) {_NUMBER}(?: {_UNIT})?)+"
    rf"|(?<!\S){_NUMBER} {_UNIT}|size (?:# )?{_NUMBER}(?!\S)"
)
_OUTSIDE_THE_PHRASE = frozenset(
    "the a an and or with using of in into to on at by for from through over was were is are then ; . :".split()  # noqa: SIM905
)
_BREAKS = _OUTSIDE_THE_PHRASE | {","}
_LONGEST_MODIFIER = 9
_NEAR = 4


class _Described(NamedTuple):
    """The words from `first` to `last` of a sentence name a thing, with its size or its material."""

    kind: str
    item: str
    material: str | None
    size: str | None
    first: int
    last: int


def read_materials(cases: CaseTable, parses: Parses) -> list[list[Material]]:
    """For each case, the things that its operation used."""
    table = cases.table
    sentences = np.unique(table.sentence[table.openings(_PHRASES)])
    sentences = sentences[~np.isin(cases.part[sentences], (Part.BACKGROUND, Part.DIAGNOSIS, Part.PLAN))].tolist()
    found = [(number, each) for number in sentences for each in _describe(table.sentences[number].words)]
    begins = table.begins.tolist()
    first, last = [begins[n] + each.first for n, each in found], [begins[n] + each.last for n, each in found]
    materials: list[list[Material]] = [[] for _ in cases.cases]
    for (number, each), assertion in zip(found, cases.assertions(first, last, parses)):
        if assertion == Assertion.AFFIRMED:
            case, sentence = cases.case[number], table.sentences[number]
            material = Material(
                kind=each.kind,
                item=each.item,
                material=each.material,
                size=each.size,
                start=sentence.starts[each.first],
                end=sentence.ends[each.last],
                sentence=number - int(cases.bounds[case]),
            )
            materials[case].append(material)
    return materials


@lru_cache(20_000)
def _describe(sentence: Words) -> tuple[_Described, ...]:
    words, found, done = lower(sentence), [], 0
    for matches in _noun_phrases(words):
        kind = _kind(matches)
        if kind:
            materials = [name for _, name in map(_kind_and_material, matches) if name]
            nouns = [each for each in matches if each.name == f"{kind}:"]
            size, first, last = _size(words, kind, done, matches[0].first, matches[-1].last)
            item = " ".join(words[nouns[-1].first : nouns[-1].last + 1]) if nouns else kind
            if size or materials:
                found.append(_Described(kind, item, materials[0] if materials else None, size, first, last))
        done = matches[-1].last + 1
    return tuple(found)


def _kind_and_material(match: Match) -> list[str]:
    return match.name.split(":")


def _noun_phrases(words: list[str]) -> Iterator[list[Match]]:
    """Runs of listed words that name one thing: "Vicryl running suture"."""
    run: list[Match] = []
    for match in _PHRASES.find(words):
        between = words[run[-1].last + 1 : match.first] if run else []
        is_joined = between == ["of"] and run[-1].name == "suture:"
        is_joined |= between[:1] == ["of"] and len(between) <= _NEAR and match.name.startswith("suture:")
        if run and not is_joined and (len(between) > _NEAR or not _BREAKS.isdisjoint(between)):
            yield run
            run = []
        run.append(match)
    if run:
        yield run


def _kind(matches: list[Match]) -> str | None:
    """That of the last noun: a "Prolene mesh" is an implant. A suture's material needs no noun."""
    named = [_kind_and_material(each) for each in matches]
    kinds = [kind for kind, material in named if not material] or [kind for kind, _ in named if kind == "suture"]
    return kinds[-1] if kinds and kinds[-1] != "other" else None


def _size(words: list[str], kind: str, limit: int, first: int, last: int) -> tuple[str | None, int, int]:
    """The size before the noun or just after it, and the phrase's first and last word with it."""
    start = first
    while start > max(limit, first - _LONGEST_MODIFIER) and words[start - 1] not in _OUTSIDE_THE_PHRASE:
        start -= 1
    pattern, before = _GAUGE if kind == "suture" else _MEASURE, " ".join(words[start:first])
    if found := list(pattern.finditer(before)):
        return _tidy(found[-1][0], kind), start + before.count(" ", 0, found[-1].start()), last
    if inside := pattern.search(" ".join(words[first : last + 1])):
        return _tidy(inside[0], kind), first, last
    following = last + 1 + (words[last + 1 : last + 2] in (["("], [","], ["measuring"]))
    if after := pattern.match(" ".join(words[following : following + _LONGEST_MODIFIER])):
        is_of_next = _PHRASES.names(words[following : following + after[0].count(" ") + 2])
        if not is_of_next:
            return _tidy(after[0], kind), first, following + after[0].count(" ")
    return None, first, last


@lru_cache(1024)
def _tidy(size: str, kind: str) -> str:
    """One spelling for each size: "4-0", "12 mm", "10 x 15 cm"."""
    if kind == "suture":
        return re.sub(r"#|no\.|number| ", "", size).replace("/", "-").replace("o", "0")
    for pattern, unit in (("- ", ""), ("millimeters?", "mm"), ("centimeters?", "cm"), (r"\bfr\w*", "Fr"), ("by", "x")):
        size = re.sub(pattern, unit, size)
    return size.replace("# ", "")
