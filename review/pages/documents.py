"""One note or question as a page shows it, with what was read in it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...models.events.procedure import Procedures, step_names
from .highlights import Stretch, highlight
from .page import Contents, Row

_LONGEST_TAG, _LONGEST_QUOTE, _LONGEST_QUESTION = 24, 160, 1500
_MOST_STEPS, _MOST_FACTS, _MOST_COMPLAINTS = 60, 30, 12
NOTE_TABLES = ("notes", "texts", "events", "note_steps", "findings", "facts")
QUESTION_TABLES = ("questions", "texts", "mentions", "phrases")


class ShownNote(NamedTuple):
    id: str
    text: list[Stretch]
    """Each event has the `tag` that follows it: the numbers of its steps."""
    steps: list[Row]
    facts: list[Row]
    """Each with the `quote` that is its evidence."""
    findings: list[str]


class ShownQuestion(NamedTuple):
    id: str
    text: list[Stretch]
    complaints: list[Row]
    """Its phrases, each with its `status`, and the name of the concept that it is `counted_as`."""


def shown_note(contents: Contents, id_: str) -> ShownNote | None:
    return shown_notes(contents, [id_]).get(id_)


def shown_question(contents: Contents, id_: str) -> ShownQuestion | None:
    return shown_questions(contents, [id_]).get(id_)


def shown_notes(contents: Contents, ids: Collection[str]) -> dict[str, ShownNote]:
    documents = contents.tables.documents(ids, NOTE_TABLES)
    return {id_: note_from_rows(id_, tables, contents.tables.procedures) for id_, tables in documents.items()}


def shown_questions(contents: Contents, ids: Collection[str]) -> dict[str, ShownQuestion]:
    documents = contents.tables.documents(ids, QUESTION_TABLES)
    return {id_: question_from_rows(id_, tables) for id_, tables in documents.items()}


def note_from_rows(
    id_: str, tables: dict[str, list[Row]], procedures: Procedures, found: Sequence[Row] | None = None
) -> ShownNote:
    """With `found`, the spans that a search has found, it is on a page of its own, and nothing of it is cut."""
    text, procedure = tables["texts"][0]["text"], tables["notes"][0]["procedure"]
    names = step_names(procedures, procedure) if procedure else {}
    steps = [step | {"name": step["name"] or names.get(step["step"], step["step"])} for step in tables["note_steps"]]
    numbers = {step["step"]: str(number) for number, step in enumerate(steps, 1)}
    events = [
        event | {"tag": "+".join(numbers[step] for step in event["steps"] if step in numbers)[:_LONGEST_TAG]}
        for event in tables["events"]
    ]
    facts = [fact | {"quote": _quote(text, fact)} for fact in tables["facts"]]
    findings = sorted({finding["finding"] for finding in tables["findings"] if not finding["negated"]})
    evidence = [fact for fact in facts if fact["quote"]]
    if found is not None:
        return ShownNote(id_, list(highlight(text, events, [*found, *evidence], len(text))), steps, facts, findings)
    stretches = list(highlight(text, events, evidence[:_MOST_FACTS]))
    return ShownNote(id_, stretches, steps[:_MOST_STEPS], facts[:_MOST_FACTS], findings)


def _quote(text: str, fact: Row) -> str:
    words = " ".join(text[fact["start"] or 0 : fact["end"] or 0].split())
    return words[:_LONGEST_QUOTE] + "…" * (len(words) > _LONGEST_QUOTE)


def question_from_rows(id_: str, tables: dict[str, list[Row]], found: Sequence[Row] | None = None) -> ShownQuestion:
    """`found` is as for a note."""
    text, is_whole = tables["texts"][0]["text"], found is not None
    mentions, complaints = {mention["mention_id"]: mention for mention in tables["mentions"]}, []
    for phrase in tables["phrases"][: None if is_whole else _MOST_COMPLAINTS]:
        mention = mentions[phrase["mention_id"]]
        names = (row[name] for row in (phrase, mention) for name in ("concept_name", "broader_name"))
        complaints.append(phrase | {"status": mention["status"], "counted_as": next(filter(None, names), None)})
    stretches = highlight(text, tables["mentions"], found or (), len(text) if is_whole else _LONGEST_QUESTION)
    return ShownQuestion(id_, list(stretches), complaints)
