"""Tell an operation that was called off, or is still to come, from one that was at least begun."""

import re
from collections.abc import Sequence

from ..text.parsing import Sentence
from ..text.phrases import lower
from .lexicon import CUES
from .sections import Kind, Section


def _any(cues: str) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(CUES[cues])))})"


# These read a sentence's words in lower case, joined by spaces. "The second operation" is another one.
_NAME = rf"\w+{_any('operation_endings')}\b"
_OPERATION = rf"(?:^|[,;(] |\b{_any('this_one')} )(?:{_any('operations')}|(?:\w+ )?(?P<name>{_NAME}))"
_WAS = rf"(?: {_any('linking')})*"
_OFF = (
    rf"(?:{_any('cancellations')}|called off|not (?:performed|done)"
    rf"|(?:aborted|abandoned) (?:before|prior to) (?:the |any )?(?:skin )?{_any('beginnings')})\b"
)
_NAME_CALLED_OFF = re.compile(rf"(?:^|[,;:(\[-] ){_OFF}")
_CALLED_OFF = re.compile(
    rf"{_OPERATION}{_WAS} {_OFF}|\b(?:cancel(?:l?ed)?|postponed?) (?:the|this) {_any('operations')}\b"
)
_TO_COME = re.compile(rf"{_OPERATION} (?:is |has been )?{_any('bookings')} (?:for|on|tomorrow)\b")
_PREOPERATIVE_TITLE = re.compile(
    r"(?:pre-?op(?:erative)? |surgical )?(?:h & p|history (?:and|&) physical)\b"
    r"|pre-?op(?:erative)? (?:note|evaluation|assessment|visit|checklist)\b"
)
_TRIGGERS = CUES["cancellations"] | {"cancel", "postpone", "off", "performed", "done", "aborted", "abandoned"}
_TRIGGERS |= CUES["bookings"]
_SHORTEST_STORY = 4
"""In sentences. After so long a narrative, an operation to come is the next one."""
_DOUBTS = CUES["negators"] | CUES["future"] | CUES["risks"] | {"would", "before", "prior"}


def never_began(
    sentences: Sequence[Sentence], sections: Sequence[Section], naming: Sequence[int], narrative: Sequence[int]
) -> bool:
    """The note says that the operation is off or still to come, and its narrative tells of no surgery."""
    if any(_operates(lower(sentences[index].words)) for index in narrative):
        return False
    name = " ".join(sentences[naming[0]].words).lower() if naming else ""
    if _NAME_CALLED_OFF.search(name):
        return True
    today = (lower(sentences[index].words) for each in sections if each.kind != Kind.HISTORY for index in each.body)
    remarks = [" ".join(words) for words in today if _TRIGGERS & {*words} and CUES["other_times"].isdisjoint(words)]
    if _is_said(_CALLED_OFF, remarks, name):
        return True
    if any(section.heading & CUES["heading_outcome"] for section in sections):
        return False
    titles = (" ".join(sentence.words).lower() for sentence in sentences[: naming[0] if naming else 1])
    is_booked = len(narrative) < _SHORTEST_STORY and _is_said(_TO_COME, remarks, name)
    return is_booked or any(map(_PREOPERATIVE_TITLE.match, titles))


def _is_said(pattern: re.Pattern[str], remarks: Sequence[str], name: str) -> bool:
    """Of this operation, and not of another: "cholecystectomy was deferred" in the note of an appendectomy."""
    own = [None, *re.findall(_NAME, name)[:1]]
    return any(match["name"] in own for remark in remarks for match in pattern.finditer(remark))


def _operates(words: list[str]) -> bool:
    for index, word in enumerate(words):
        if word in _DOUBTS:
            return False
        if word in CUES["operating"] and _DOUBTS.isdisjoint(words[index + 1 : index + 3]):
            return True
    return False
