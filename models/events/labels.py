"""Labelled notes, from label files or from text with its labels inline."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import SitusError
from ..extraction import Document
from ..labels.rows import label_rows
from .records import ACTION, TYPES

_MARK = re.compile(r"\[([^\s\[\]]+) ([\w+.-]+)( negated)?\]")
_EVENT_COLUMNS = ("note_id", "start", "end", "event_type", "steps")
_NARRATIVE_COLUMNS = ("note_id", "procedure", "start", "end")


class Label(NamedTuple):
    """One word's label. NOT_EVENT is a type like the others."""

    start: int
    end: int
    event_type: str
    steps: tuple[str, ...] = ()
    negated: bool = False

    @property
    def targets(self) -> tuple[str, ...]:
        """Among a procedure's `labels`."""
        return self.steps if self.event_type == ACTION else (self.event_type,)


@dataclass(frozen=True)
class LabelledNote:
    """If `complete`, every word of the narrative that has no label is NOT_EVENT. If not, nothing is known of it."""

    document: Document
    labels: Sequence[Label]
    procedure: str | None = None
    """None leaves it to the labels' steps, or else to recognition."""
    narrative: tuple[int, int] | None = None
    complete: bool = False
    fold: int | None = None


@dataclass(frozen=True)
class LabelFiles:
    """The rows of events.parquet and narratives.parquet, by note id."""

    events: Mapping[str, Sequence[Mapping[str, Any]]]
    narratives: Mapping[str, Mapping[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "LabelFiles":
        """From their folder, or from the events file. Without narratives, all labels are sparse."""
        events_file = path / "events.parquet" if path.is_dir() else path
        narratives_file = events_file.with_name("narratives.parquet")
        events = defaultdict(list)
        for row in label_rows(events_file, _EVENT_COLUMNS):
            if row["event_type"] not in TYPES:
                raise SitusError(f"{events_file} has an event_type that is none of {', '.join(TYPES)}. Mend it.")
            events[str(row["note_id"])].append(row)
        narratives = label_rows(narratives_file, _NARRATIVE_COLUMNS) if narratives_file.exists() else []
        return cls(dict(events), {str(row["note_id"]): row for row in narratives})

    @property
    def note_ids(self) -> list[str]:
        return sorted({*self.events, *self.narratives})

    def note(self, note_id: str, document: Document) -> LabelledNote:
        labels = []
        for row in self.events.get(note_id, ()):
            written = document.text[row["start"] : row["end"]]
            if not written or written.lower() != (row.get("text") or written).lower():
                raise SitusError(
                    f"The label at offset {row['start']} of note {note_id} does not fit its text. "
                    "Give as --input the notes that were labelled, unchanged."
                )
            steps = tuple(row["steps"] or ()) if row["event_type"] == ACTION else ()
            labels.append(Label(row["start"], row["end"], row["event_type"], steps, bool(row.get("negated"))))
        if (row := self.narratives.get(note_id)) is None:
            return LabelledNote(document, sorted(labels))
        complete = row.get("complete") is not False
        return LabelledNote(
            document, sorted(labels), row["procedure"], (row["start"], row["end"]), complete, row.get("fold")
        )


def unmark(marked: str) -> tuple[str, list[Label]]:
    """The text and labels of "No drain was [placed P_ACTION negated]. Both were [stapled APP11+APP12]." """
    labels, removed = [], 0
    for mark in _MARK.finditer(marked):
        word, label, negated = mark.groups()
        start = mark.start() - removed
        event_type, steps = (label, ()) if label in TYPES else (ACTION, tuple(label.split("+")))
        labels.append(Label(start, start + len(word), event_type, steps, bool(negated)))
        removed += len(mark[0]) - len(word)
    return _MARK.sub(r"\1", marked), labels


def read_marked(file: Path) -> list[LabelledNote]:
    """A narrative a paragraph, with every event marked as `unmark` takes it. Lines that start with # are comments."""
    try:
        paragraphs = re.sub(r"(?m)^#.*\n", "", file.read_text("utf-8")).strip().split("\n\n")
    except (OSError, ValueError) as error:
        raise SitusError(f"{file} cannot be read as UTF-8 text with marked events.") from error
    notes = map(unmark, paragraphs)
    return [LabelledNote(Document.of(text), labels, narrative=(0, len(text)), complete=True) for text, labels in notes]
