"""Labelled notes, to and from the Parquet files of events, narratives and cases, and from that of sentence steps."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import asdict

from ..event_types import ACTION, NOT_EVENT
from .files import FLAG, SPAN, TEXT, ReadTexts, Row, checked_span, labelled_texts, read_rows, row_error, to_tables
from .records import CaseLabel, EventLabel, FactLabel, LabelledNote, LabelledSentence, LabelledWord

_SCHEMAS = {
    "texts": {"note_id": TEXT, "text": TEXT},
    "narratives": {"note_id": TEXT, "procedure": TEXT, **SPAN, "complete": FLAG},
    "events": {"note_id": TEXT, **SPAN, "text": TEXT, "event_type": TEXT, "steps": pa.list_(TEXT), "negated": FLAG},
    "cases": {"note_id": TEXT, "variable": TEXT, "value": TEXT, **SPAN},
}


def read_notes(path: Path, read_texts: ReadTexts) -> list[LabelledNote]:
    """From the files' folder, or from one file of events or sentences. A note whose text is not found is left out."""
    events_file = path / "events.parquet" if path.is_dir() else path
    if _labels_sentences(events_file):
        rows = read_rows(events_file, "note_id", ("procedure", "start", "end", "steps"))
        return [
            _note_of_sentences(id_, text, rows[id_]) for id_, text in labelled_texts(path, rows, read_texts).items()
        ]
    events = read_rows(events_file, "note_id", ("start", "end", "event_type", "steps"))
    narratives_file, narratives = events_file.with_name("narratives.parquet"), {}
    if narratives_file.exists():
        narratives = read_rows(narratives_file, "note_id", ("procedure", "start", "end"))
    cases_file, cases = events_file.with_name("cases.parquet"), {}
    if cases_file.exists():
        cases = read_rows(cases_file, "note_id", ("variable", "value"))
    return [
        replace(note_of_rows(id_, text, events[id_], narratives.get(id_)), case=_case(text, cases.get(id_, [])))
        for id_, text in labelled_texts(path, {*events, *narratives, *cases}, read_texts).items()
    ]


def note_tables(notes: Iterable[LabelledNote]) -> dict[str, pa.Table]:
    rows = defaultdict(list)
    for note in notes:
        owner = {"note_id": note.id}
        rows["texts"].append(owner | {"text": note.text})
        if note.narrative:
            narrative = dict(zip(SPAN, note.narrative), procedure=note.procedure, complete=note.complete)
            rows["narratives"].append(owner | narrative)
        for start, end, label in note.words:
            rows["events"].append(owner | {"start": start, "end": end, "text": note.text[start:end]} | asdict(label))
        for fact in note.case.facts if note.case else ():
            evidence = dict(zip(SPAN, fact.evidence or ()))
            rows["cases"].append(owner | {"variable": fact.variable, "value": fact.value} | evidence)
    return to_tables(_SCHEMAS, rows)


def note_of_rows(id_: str, text: str, events: list[Row], narratives: list[Row] | None) -> LabelledNote:
    """A run's events table has the same columns as the label file."""
    words = sorted((_word(text, row) for row in events), key=lambda word: (word.start, word.end))
    if not narratives:
        return LabelledNote(id=id_, text=text, words=words)
    row = narratives[-1]
    return LabelledNote(
        id=id_,
        text=text,
        words=words,
        procedure=row["procedure"],
        narrative=(row["start"], row["end"]),
        complete=row.get("complete") is not False,
        fold=row.get("fold"),
    )


def _labels_sentences(file: Path) -> bool:
    try:
        columns = pq.read_schema(file).names
    except (OSError, pa.ArrowException):
        return False
    return "procedure" in columns and "event_type" not in columns


def _note_of_sentences(id_: str, text: str, rows: list[Row]) -> LabelledNote:
    for row in rows:
        if not isinstance(row["steps"], list | None):
            raise row_error(row, 'its steps are not a list of ids, such as ["CES14"]')
    sentences = [
        LabelledSentence(*checked_span(row, text, row["start"], row["end"]), tuple(map(str, row["steps"] or ())))
        for row in rows
    ]
    procedure, fold = rows[-1]["procedure"], rows[-1].get("fold")
    return LabelledNote(
        id=id_, text=text, words=(), sentences=sentences, procedure=procedure, steps_only=True, fold=fold
    )


def _case(text: str, rows: list[Row]) -> CaseLabel | None:
    facts = {}
    for row in rows:
        if row["variable"] in facts or not isinstance(row["variable"], str) or not isinstance(row["value"], str | None):
            raise row_error(row, "a note has one row a variable, with its value as text or null. Mend it.")
        evidence = None if row.get("start") is None else checked_span(row, text, row["start"], row.get("end"))
        facts[row["variable"]] = FactLabel(row["variable"], row["value"], evidence)
    return CaseLabel(tuple(facts.values())) if facts else None


def _word(text: str, row: Row) -> LabelledWord:
    start, end = checked_span(row, text, row["start"], row["end"], row.get("text"))
    event_type = row["event_type"]
    steps = tuple(dict.fromkeys(row["steps"] or ())) if event_type == ACTION else ()
    negated = bool(row.get("negated")) and event_type != NOT_EVENT
    try:
        return LabelledWord(start, end, EventLabel(event_type, steps, negated))
    except ValueError as error:
        raise row_error(row, f"the label is wrong: {error}. Mend it.") from error
