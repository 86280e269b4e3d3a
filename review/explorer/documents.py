"""The page of one note or question, of two notes, and of a note that is pasted in."""

from typing import Any, NamedTuple

import numpy as np

from ...models.events import EventExtractor
from ..check import check_note
from ..pages import Contents, Selection, render
from ..pages.documents import NOTE_TABLES, QUESTION_TABLES, note_from_rows, question_from_rows
from ..pages.page import Row
from .addresses import Addresses
from .index import Found, Index
from .lists import described, evidence
from .naming import Condition, conditions
from .note_index import NoteIndex


class Trail(NamedTuple):
    """The search that led to a document."""

    selection: Selection
    conditions: list[Condition]
    place: int
    total: int
    beside: list[str | None]
    """The ids before and after it in the list."""


def document_page(contents: Contents, link: Addresses, index: Index, id_: str, selection: Selection) -> str:
    """`selection` is the search that led here, whose words are marked."""
    number, is_note = index.number_of(id_), isinstance(index, NoteIndex)
    tables = contents.tables.documents([id_], NOTE_TABLES if is_note else (*QUESTION_TABLES, "sites"))[id_]
    found, text = index.find(selection), tables["texts"][0]["text"]
    spans = evidence(text, found.spans([number])[number], selection)
    marked = [{"start": start, "end": end, "for": "found"} for start, end in spans]
    for row in tables["events" if is_note else "mentions"]:
        row["address"] = link.correct(id_, row["start"])
    dates = calendar.column if (calendar := index.source.settings.calendar) else None
    values: dict[str, Any] = {
        "about": described(index, np.array([number]))[0],
        "trail": _trail(index, selection, found, number),
        "kept": {name: tables[index.run.job.name][0][name] for name in index.run.manifest.kept if name != dates},
        "correct": link.correct(id_, spans[0][0] if spans else 0),
    }
    if not isinstance(index, NoteIndex):
        return render(
            "question.html", contents, shown=question_from_rows(id_, tables, marked), sites=tables["sites"], **values
        )
    starts, nearest = {row["event_id"]: row["start"] for row in tables["events"]}, index.nearest(number)
    for step in tables["note_steps"]:
        step["anchor"] = step["event_id"] and f"at-{starts[step['event_id']]}"
    others = described(index, np.array([other for other, _ in nearest], int))
    return render(
        "note.html",
        contents,
        shown=note_from_rows(id_, tables, contents.tables.procedures, marked),
        stored=tables["notes"][0],
        nearest=[row | {"similarity": similarity} for row, (_, similarity) in zip(others, nearest)],
        **values,
    )


def _trail(index: Index, selection: Selection, found: Found, number: int) -> Trail | None:
    if not (selection.fields() and found.wanted[number]):
        return None
    listed = index.listed(found)
    place = int(np.argmax(listed == number))
    beside = [index.ids[listed[each]].as_py() if 0 <= each < len(listed) else None for each in (place - 1, place + 1)]
    return Trail(selection, conditions(selection, index), place, len(listed), beside)


def pair_page(contents: Contents, index: Index, ids: list[str]) -> str:
    """Two notes side by side."""
    rows = described(index, np.array(list(map(index.number_of, ids))))
    documents, procedures = contents.tables.documents(ids, NOTE_TABLES), contents.tables.procedures
    notes = [(row, note_from_rows(id_, documents[id_], procedures, [])) for id_, row in zip(ids, rows)]
    return render("pair.html", contents, notes=notes)


def check_page(contents: Contents, text: str, extractor: EventExtractor) -> str:
    checked = check_note(text, extractor)
    note = checked.note
    tables: dict[str, list[Row]] = {
        "texts": [{"text": text}],
        "notes": [{"procedure": note.procedure}],
        "events": [event._asdict() for event in note.events],
        "note_steps": [step._asdict() for step in note.steps],
        "facts": [fact._asdict() for fact in note.facts.values()],
        "findings": [finding._asdict() for finding in note.findings],
    }
    shown = note_from_rows("", tables, extractor.procedures, [])
    return render("check.html", contents, text=text, checked=checked, shown=shown)
