"""One note as its writer would check it before signing: its steps marked, its facts, and the gaps that matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..models.events import EventExtractor, Note
from ..models.extraction import Document
from ..models.facts.records import Fact
from ..models.text.parsing import UNFILLED

_ALWAYS_ASKED = ("blood_loss", "specimen", "complications")
_NOT_ASKED_OF = ("endoscopic", "percutaneous")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Mark(NamedTuple):
    """The word that documents a step, or that denies it."""

    start: int
    end: int
    label: str


class Gap(NamedTuple):
    kind: Literal["missing", "not done", "unclear", "not stated", "unfilled"]
    what: str


@dataclass(frozen=True, kw_only=True)
class CheckedNote:
    text: str
    note: Note
    marks: list[Mark]
    """In the text's order."""
    gaps: list[Gap]


def check_note(text: str, extractor: EventExtractor, procedure: str | None = None) -> CheckedNote:
    """A routine step that a note skips is no gap: nearly every sound note skips one."""
    note = extractor(Document.of(text, procedure=procedure))
    labels: dict[int, list[str]] = {}
    for step in note.steps:
        if step.event is not None:
            labels.setdefault(step.event, []).append(step.name if step.status == "documented" else f"not: {step.name}")
    marks = [Mark(note.events[event].start, note.events[event].end, " + ".join(each)) for event, each in labels.items()]
    is_paired = bool(note.procedure and extractor.procedures[note.procedure].paired)
    return CheckedNote(text=text, note=note, marks=sorted(marks), gaps=list(_gaps(text, note, is_paired)))


def _gaps(text: str, note: Note, is_paired: bool) -> Iterator[Gap]:
    if not note.procedure:
        return
    for step in note.steps:
        if step.status == "missing" and (step.critical or step.reason == "called for"):
            yield Gap("missing", step.name)
        elif step.status == "not_done" and step.critical:
            yield Gap("not done", step.name)
        elif step.reason == "unclear" and step.critical:
            yield Gap("unclear", step.name)
    asked = [*(() if note.approach in _NOT_ASKED_OF else _ALWAYS_ASKED), *(("laterality",) if is_paired else ())]
    if unstated := [name.replace("_", " ") for name in asked if name not in note.facts]:
        yield Gap("not stated", ", ".join(unstated))
    if blanks := len(re.findall(rf"(?<!\*){re.escape(UNFILLED)}(?!\*)", text)):
        yield Gap("unfilled", f"{UNFILLED} in {blanks} place{'s' * (blanks > 1)}")


def as_text(checked: CheckedNote) -> str:
    """For a terminal, which would obey a note's control characters."""
    return _UNPRINTABLE.sub("", "\n".join(_lines(checked)))


def _lines(checked: CheckedNote) -> Iterator[str]:
    note, text = checked.note, checked.text
    if not note.procedure:
        yield f"No operation was found: {note.no_procedure_reason}."
        return
    ends = [0, *(mark.end for mark in checked.marks)]
    marked = (f"{text[done : mark.end]} [{mark.label}]" for done, mark in zip(ends, checked.marks))
    yield ("".join(marked) + text[ends[-1] :]).strip()
    yield f"\nOperation: {note.operation or 'not named'} (steps of {note.procedure})"
    yield "\nFacts"
    values = {name: f"{fact.value} {fact.unit or ''}".strip() for name, fact in note.facts.items()}
    name_width, value_width = (max(map(len, each), default=0) for each in (values, values.values()))
    for name, fact in note.facts.items():
        yield f"  {name:<{name_width}}  {values[name]:<{value_width}}  {_evidence(text, fact)}"
    yield "\nGaps"
    if not note.has_narrative:
        yield "  The note has no narrative, so its steps are not checked."
    yield from (f"  {gap.kind.capitalize()}: {gap.what}" for gap in checked.gaps)
    if note.has_narrative and not checked.gaps:
        yield "  None."


def _evidence(text: str, fact: Fact) -> str:
    words = " ".join(text[fact.start : fact.end].split())
    return f'"{words}"'
