"""Settle a narrative's edges by the note's headings, where the finder has only weighed them."""

import re
from collections.abc import Sequence

from ..extraction import Document
from ..text.parsing.cleaning import line_breaks
from ..text.phrases import lower
from .lexicon import CUES
from .sections import Kind, Section

_SHORTEST_UNHEADED = 4
"""In sentences. Fewer, under a heading such as Disposition or Findings, are a brief note's remarks."""
_BACKGROUND = (Kind.HISTORY, Kind.DIAGNOSIS)
_NAMES_OPERATION = re.compile(r"(?:scopy|tomy|stomy|plasty|pexy|graphy|gram|repair|biopsy|egd|ercp)$")
_LONGEST_VALUE = 4
"""In words, of a template's field."""


def narrative_sentences(
    document: Document, sections: Sequence[Section], found: range, naming: Sequence[int]
) -> list[int]:
    """The sentences that tell the operation. A brief note has none."""
    narrative = _trimmed(document, sections, found, naming)
    narrative += _after_findings(document, sections, narrative)
    narrative += _further_stories(document, sections, narrative, naming)
    headed, resumed = _under_heading(document, sections)
    # The finder takes a template's field for the start of another section, and gives up on a short story beside it.
    if resumed or not narrative:
        told = (i for i in {*headed, *resumed} - {*naming} if _tells(lower(document.sentences[i].words)))
        return sorted({*narrative, *told})
    return narrative


def _after_findings(document: Document, sections: Sequence[Section], narrative: Sequence[int]) -> list[int]:
    """Shorthand gives its findings in a line after the entry, and then goes on with no heading."""
    for section in sections if narrative else ():
        if section.kind == Kind.FINDINGS and section.sentences.start == narrative[-1] + 1 and len(section.body) > 2:
            heading, *lines = (document.sentences[index] for index in section.sentences)
            is_one_line = "\n" not in document.text[heading.end : lines[0].start]
            if is_one_line and all(line.words[-1] != "." for line in lines):
                return list(section.body[1:])
    return []


def _further_stories(
    document: Document, sections: Sequence[Section], narrative: Sequence[int], naming: Sequence[int]
) -> list[int]:
    """A second operation may be told under its own name, after the findings of the first."""
    later = [each for each in sections if narrative and each.sentences.start > narrative[-1]]
    later = [each for each in later if each.kind in (Kind.OTHER, Kind.PROCEDURE) and each.heading and each.body]
    named = {word for index in naming if later for word in lower(document.sentences[index].words)}
    return [
        index
        for section in later
        if any(_NAMES_OPERATION.search(word) for word in named & section.heading)
        and not CUES["narrating"].isdisjoint(lower(document.sentences[section.body[0]].words))
        for index in section.body
    ]


def _tells(words: list[str]) -> bool:
    return CUES["referrals"].isdisjoint(words)


def _under_heading(document: Document, sections: Sequence[Section]) -> tuple[list[int], list[int]]:
    """The sentences under a narrative's heading, and those that go on with it after a field such as "Foley: No"."""
    headed, resumed, inside = [], [], False
    for section in sections:
        if section.kind == Kind.PROCEDURE and section.heading & CUES["heading_story"]:
            headed += section.body
            inside = True
        elif inside := inside and _is_field(document, section):
            resumed += section.body[1:]
    return headed, resumed


def _is_field(document: Document, section: Section) -> bool:
    if section.kind not in (Kind.FIELD, Kind.OTHER) or not section.body:
        return False
    value = lower(document.sentences[section.body[0]].words)
    return len(value) <= _LONGEST_VALUE and value[-1] != "." and CUES["narrating"].isdisjoint(value)


def _trimmed(document: Document, sections: Sequence[Section], found: range, naming: Sequence[int]) -> list[int]:
    """The sentences that were found, less the headings and what those rule out."""
    if not found:
        return list(sections[0].body) if [section.kind for section in sections] == [Kind.NONE] else []
    opening = next(section for section in sections if found.start in section.sentences)
    found = range(_start(document, opening, found, naming), found.stop)
    kept = set(found).difference(naming[:1])
    parts = [(section.kind, list(filter(kept.__contains__, section.body))) for section in sections]
    parts = [(kind, sentences) for kind, sentences in parts if sentences]
    long = [(kind, sentences) for kind, sentences in parts if len(sentences) >= _SHORTEST_UNHEADED]
    for kinds in ((Kind.PROCEDURE, Kind.NONE), (Kind.OTHER,)):
        if any(kind in kinds for kind, _ in long or parts):
            first = next(place for place, (kind, _) in enumerate(parts) if kind in kinds)
            return [index for kind, sentences in parts[first:] if kind not in _BACKGROUND for index in sentences]
    return [index for _, sentences in parts[parts.index(long[0]) :] for index in sentences] if long else []


def _start(document: Document, opening: Section, found: range, naming: Sequence[int]) -> int:
    body = opening.body
    if opening.kind == Kind.PROCEDURE and body.stop - found.start >= _SHORTEST_UNHEADED:
        # A narrative starts at its heading, however its first sentences read.
        return min(found.start, max([body.start, *(index + 1 for index in naming if index in body)]))
    if opening.kind in (*_BACKGROUND, Kind.FINDINGS, Kind.FIELD):
        # One with no heading of its own starts after the paragraph that belongs to the last heading.
        for index in body[1:_SHORTEST_UNHEADED]:
            gap = document.text[document.sentences[index - 1].end : document.sentences[index].start]
            if line_breaks(gap) > 1 and min(body.stop, found.stop) - index >= _SHORTEST_UNHEADED:
                return max(found.start, index)
    return found.start
