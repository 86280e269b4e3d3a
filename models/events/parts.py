"""Say which part of a note each sentence stands in, for the reader of facts."""

from collections.abc import Sequence

from ..facts.records import Part
from ..text.documents import DocumentWords
from ..text.parsing import Sentence, Words
from ..text.phrases import lower
from .lexicon import CUES
from .sections import Kind, Section

_PARTS = {Kind.HISTORY: Part.BACKGROUND, Kind.PLAN: Part.PLAN, Kind.FINDINGS: Part.FINDINGS}
_LONGEST_ENTRY = 12


def note_parts(
    sentences: Sequence[Sentence],
    sections: Sequence[Section],
    naming: Sequence[int],
    narrative: Sequence[int],
    addendum: int | None,
) -> list[Part]:
    parts = [part for section in sections for part in [_part_of(section)] * len(section.sentences)]
    for index in narrative:
        parts[index] = Part.NARRATIVE
    for section in sections:
        # A template's field among the prose is still a field.
        if section.kind == Kind.FIELD and section.body and len(sentences[section.body[0]].words) <= _LONGEST_ENTRY:
            parts[section.body[0]] = Part.FIELD
    for index in {*naming[:1], *(each for each in naming if parts[each] != Part.NARRATIVE)}:
        parts[index] = Part.NAME
    if addendum is not None:
        parts[addendum:] = [Part.ADDENDUM] * (len(parts) - addendum)
    return parts


def addendum_start(sentences: Sequence[Sentence], note: DocumentWords) -> int | None:
    """The first sentence of what was added to a note later."""
    candidates = note.having(CUES["addenda"].__contains__)
    return next((index for index in candidates if index and _opens_addendum(sentences[index].words)), None)


def _opens_addendum(words: Words) -> bool:
    if words[0].isalpha() and words[-1] != ":" and words[0].lower() not in CUES["addenda"]:
        return False
    opening = lower(words[:_LONGEST_ENTRY])
    # "Correction of the deformity was good" is part of the story.
    if "correction" in opening:
        return opening[:2] in (["correction", ":"], ["correction", "-"], ["correction", "to"])
    return not CUES["addenda"].isdisjoint(opening)


def _part_of(section: Section) -> Part:
    if section.kind == Kind.DIAGNOSIS:
        is_before = any(word.startswith("pre") for word in section.heading)
        is_after = any(word.startswith("post") for word in section.heading)
        return Part.BACKGROUND if is_before and not is_after else Part.DIAGNOSIS
    return _PARTS.get(section.kind, Part.FIELD)
