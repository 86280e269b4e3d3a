"""Find the sentences in which a note names its operation."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...extraction import Document
from ...text.parsing import UNFILLED, Words
from ...text.phrases import lower
from ..lexicon import CUES
from ..sections import Kind, Section
from .words import LISTS, has_act

_LONGEST_ITEM, _LONGEST_TITLE = 120, 14
"""In words."""
_LONGEST_NAME = 300
_TITLE_LINES = 3
_LIST_MARK = re.compile(r"^(?:\(?\d\d?[.)]|[•*-])\s*")
_NOT_NAMING = (Kind.HISTORY, Kind.DIAGNOSIS, Kind.FIELD, Kind.PLAN, Kind.FINDINGS)

Names = Callable[[Words], bool]
"""Whether some words have an operation's name in them."""


def headed_names(document: Document, sections: Sequence[Section], names: Names = has_act) -> list[int]:
    """Those under a heading such as PROCEDURE PERFORMED. Of several such lists, the first that has an act in it."""
    headed = sorted(_procedure_sections(document, sections), key=lambda each: not each.heading & CUES["heading_title"])
    lists = []
    for section in headed:
        is_title = bool(section.heading & CUES["heading_title"])
        if is_title or not section.heading & CUES["heading_story"]:
            is_told_later = any(other.sentences.start > section.sentences.start for other in headed)
            lists.append(list(_items(document, section.body, names, may_tell=is_title or is_told_later)))
    with_act = (items for items in lists if any(names(document.sentences[index].words) for index in items))
    return next(with_act, None) or next(filter(None, lists), [])


def loose_names(document: Document, sections: Sequence[Section], names: Names) -> list[int]:
    """A title, or the value of some other field: "EXAM: Ultrasound-guided paracentesis"."""
    ruled_out = {
        index for each in sections if each.kind in _NOT_NAMING or _lists_earlier(each) for index in each.sentences
    }
    opening = range(min(_TITLE_LINES, len(document.sentences)))
    values = (each.body[0] for each in sections if each.body and each.heading & CUES["fields_that_name"])
    for index in (*opening, *values):
        words = document.sentences[index].words
        if index not in ruled_out and len(words) <= _LONGEST_TITLE and not _tells(lower(words)) and names(words):
            return [index]
    return []


def as_written(document: Document, naming: Sequence[int]) -> str | None:
    items = (document.text[document.sentences[index].start : document.sentences[index].end] for index in naming)
    names = (_LIST_MARK.sub("", " ".join(item.split())).rstrip(". ,:") for item in items)
    return "; ".join(filter(None, names))[:_LONGEST_NAME] or None


def _procedure_sections(document: Document, sections: Sequence[Section]) -> Iterator[Section]:
    """Also those whose heading has an unusual word: "PROCEDURES PLANNED AND PERFORMED", "OPERATION UNDERTAKEN"."""
    for section in (each for each in sections if not _lists_earlier(each)):
        is_performed = section.heading & CUES["heading_procedure"] and "performed" in section.heading
        if section.kind == Kind.PROCEDURE or (is_performed and section.heading & CUES["bookings"]):
            yield section
            continue
        for index in section.body:
            sentence = document.sentences[index]
            if sentence.words[0] in CUES["shouted_procedure"] and len(sentence.words) <= 3 and sentence.is_heading:
                yield Section(Kind.PROCEDURE, frozenset(lower(sentence.words)), range(index, section.sentences.stop))


def _lists_earlier(section: Section) -> bool:
    return bool(section.heading & CUES["earlier_operations"]) and "performed" not in section.heading


def _items(document: Document, body: range, names: Names, *, may_tell: bool) -> Iterator[int]:
    """A list's numbered items, and any other line that has an act in it. The next field or the story ends it."""
    for index in body:
        sentence = document.sentences[index]
        words = lower(sentence.words)
        line = document.text[max(sentence.start - 5, 0) : sentence.end].lstrip()
        is_numbered = bool(_LIST_MARK.match(document.text, sentence.start) or re.search(r"^\d\d?[.)]\s", line[:6]))
        if len(words) > _LONGEST_ITEM or words[0] == UNFILLED or (words[0] in LISTS["answers"] and len(words) < 4):
            return
        if _tells(words):
            # "Arthroscopy of the left knee was performed" is a name only where the story has a heading of its own.
            verb = next((place for place, word in enumerate(words) if word in CUES["narrating"]), 0)
            if not (may_tell and names(sentence.words[:verb]) and (index == body.start or is_numbered)):
                if may_tell and _LIST_MARK.match(document.text, document.sentences[body.start].start):
                    continue
                return
        elif index > body.start and not is_numbered and not names(sentence.words):
            return
        yield index


def _tells(words: Sequence[str]) -> bool:
    return words[0] in CUES["story_openers"] or not CUES["narrating"].isdisjoint(words)
