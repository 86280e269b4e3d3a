"""Tell an operation that was called off, or is still to come, from one that was at least begun."""

import re
from collections.abc import Iterable, Sequence

from ..text.assertion import Assertion, Span, has_cue, read_spans
from ..text.documents import DocumentWords
from ..text.parsing import Sentence
from ..text.phrases import lower
from .lexicon import CUES, any_of
from .sections import Kind, Section

# These read a sentence's words in lower case, joined by spaces. "The second operation" is another one.
_NAME = rf"\w+{any_of('operation_endings')}\b"
_OPERATION = rf"(?:^|[,;(] |\b{any_of('this_one')} )(?:{any_of('operations')}|(?:\w+ )?(?P<name>{_NAME}))"
_WAS = rf"(?: {any_of('linking')})*"
_OFF = (
    rf"(?:{any_of('cancellations')}|called off|not (?:performed|done)"
    rf"|(?:aborted|abandoned) (?:before|prior to) (?:the |any )?(?:skin )?{any_of('beginnings')})\b"
)
_NAME_CALLED_OFF = re.compile(rf"(?:^|[,;:(\[-] ){_OFF}")
_CALLED_OFF = re.compile(
    rf"{_OPERATION}{_WAS} (?P<off>{_OFF})"
    rf"|\b(?P<cancel>cancel(?:l?ed)?|postponed?) (?:the|this) {any_of('operations')}\b"
)
_TO_COME = re.compile(rf"{_OPERATION} (?:is |has been )?(?P<booked>{any_of('bookings')} (?:for|on|tomorrow))\b")
_PREOPERATIVE_TITLE = re.compile(
    r"(?:pre-?op(?:erative)? |surgical )?(?:h & p|history (?:and|&) physical)\b"
    r"|pre-?op(?:erative)? (?:note|evaluation|assessment|visit|checklist)\b"
)
_TRIGGERS = CUES["cancellations"] | {"cancel", "postpone", "off", "performed", "done", "aborted", "abandoned"}
_TRIGGERS |= CUES["bookings"]
_SHORTEST_STORY = 4
"""In sentences. After so long a narrative, an operation to come is the next one."""


def never_began(
    sentences: Sequence[Sentence],
    note: DocumentWords,
    sections: Sequence[Section],
    naming: Sequence[int],
    narrative: Sequence[int],
) -> bool:
    """The note says that the operation is off or still to come, and its narrative tells of no surgery."""
    if _operates(sentences, {*narrative}.intersection(note.having(CUES["operating"].__contains__))):
        return False
    name = " ".join(sentences[naming[0]].words).lower() if naming else ""
    if _NAME_CALLED_OFF.search(name):
        return True
    today = {index for each in sections if each.kind != Kind.HISTORY for index in each.body}
    remarks = [index for index in note.having(_TRIGGERS.__contains__) if index in today]
    if Assertion.AFFIRMED in _said(_CALLED_OFF, sentences, remarks, name):
        return True
    if any(section.heading & CUES["heading_outcome"] for section in sections):
        return False
    titles = (" ".join(sentence.words).lower() for sentence in sentences[: naming[0] if naming else 1])
    bookings = _said(_TO_COME, sentences, remarks, name) if len(narrative) < _SHORTEST_STORY else []
    is_booked = Assertion.AFFIRMED in bookings or Assertion.CONSIDERED in bookings
    return is_booked or any(map(_PREOPERATIVE_TITLE.match, titles))


def _said(
    pattern: re.Pattern[str], sentences: Sequence[Sentence], remarks: Sequence[int], name: str
) -> list[Assertion]:
    """Of this operation, and not of another: "cholecystectomy was deferred" in the note of an appendectomy."""
    own, spans = [None, *re.findall(_NAME, name)[:1]], []
    for index in remarks:
        text = " ".join(sentences[index].words).lower()
        for match in pattern.finditer(text):
            if match["name"] in own:
                first, last = (text.count(" ", 0, offset) for offset in match.span(match.lastgroup or 0))
                spans.append(Span(sentences, index, first, last))
    return read_spans(spans)


def _operates(sentences: Sequence[Sentence], candidates: Iterable[int]) -> bool:
    """Whether one of the sentences, which each have a word of surgery, says that it was done."""
    doubtful = []
    for index in candidates:
        words = lower(sentences[index].words)
        # "Before the incision" is only a time.
        until = next((place for place, word in enumerate(words) if word in ("before", "prior")), len(words))
        places = [place for place, word in enumerate(words[:until]) if word in CUES["operating"]]
        if places and not has_cue(sentences[index].words):
            return True
        doubtful += [Span(sentences, index, place, place) for place in places]
    return Assertion.AFFIRMED in read_spans(doubtful)
