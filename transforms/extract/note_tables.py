"""The records of a batch of notes, as the columns of the notes job's own tables."""

from collections.abc import Sequence
from typing import Any

from ...models.events.records import Event, Finding, Note, NoteProcedure, NoteStep
from ...models.facts.records import Fact, Material
from ...models.text.fields import Field
from ..jobs import NOTES
from .columns import Rows


def note_columns(rows: Rows, results: Sequence[Note]) -> dict[str, dict[str, Any]]:
    events = rows.flatten([note.events for note in results])
    steps = rows.flatten([note.steps for note in results])
    procedures = rows.flatten([note.procedures for note in results])
    findings = rows.flatten([note.findings for note in results])
    facts = rows.flatten([list(note.facts.values()) for note in results])
    fields = rows.flatten([note.fields for note in results])
    materials = rows.flatten([note.materials for note in results])
    event, step, material = events.columns(Event), steps.columns(NoteStep), materials.columns(Material)
    of_the_note = [name for name in NOTES.tables["notes"].names if hasattr(Note, name)]
    return {
        "notes": {
            "surgeon_id": rows.documents["surgeon_id"],
            **{name: [getattr(note, name) for note in results] for name in of_the_note},
        },
        "events": {
            **event,
            "event_id": events.ids("e"),
            "note_id": events.owners,
            "sentence_id": events.ids("s", event["sentence"]),
        },
        "note_procedures": {**procedures.columns(NoteProcedure), "note_id": procedures.owners},
        "note_steps": {**step, "note_id": steps.owners, "event_id": steps.ids("e", step["event"])},
        "findings": {**findings.columns(Finding), "note_id": findings.owners},
        "facts": {**facts.columns(Fact), "note_id": facts.owners},
        "fields": {**fields.columns(Field), "note_id": fields.owners},
        "materials": {**material, "note_id": materials.owners, "event_id": materials.ids("e", material["event"])},
    }
