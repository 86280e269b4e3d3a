"""The labelled notes of this folder, real and synthetic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow.parquet as pq

HERE = Path(__file__).parent
_NOTE = (
    "PREOPERATIVE DIAGNOSIS: {diagnosis}.\n\nPROCEDURE: {operation}.\n\n{field}\n\n"
    "DESCRIPTION OF PROCEDURE: The patient was prepped and draped. An incision was made. The field was exposed.\n"
    "{story}\nThe field was dry. The patient was taken to recovery.\n\n{addendum}"
)
_FIELD = re.compile(r"[A-Z][\w -]{1,40}: ")


@dataclass(frozen=True, kw_only=True)
class Labelled:
    id: str
    text: str
    values: dict[str, str] = field(default_factory=dict)
    evidence: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    development: bool = False
    only: tuple[str, tuple[int, int]] | None = None
    """Of a synthetic note: the one variable that is labelled, and the span that was written for it."""


def real_notes(data: Path) -> list[Labelled]:
    corpus = pq.read_table(data / "corpora/notes.parquet", columns=["note_id", "text"]).to_pydict()
    texts, notes = dict(zip(corpus["note_id"], corpus["text"])), {}
    for row in pq.read_table(HERE / "labels.parquet").to_pylist():
        id_ = row["note_id"]
        note = notes.setdefault(id_, Labelled(id=id_, text=texts[id_], development=row["development"]))
        note.values[row["variable"]] = row["value"]
        if row["start"] is not None:
            note.evidence.setdefault(row["variable"], []).append((row["start"], row["end"]))
    return list(notes.values())


def synthetic_notes() -> Iterator[Labelled]:
    for file in sorted((HERE / "synthetic").glob("*.txt")):
        operation = diagnosis = ""
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if line.startswith("["):
                operation, diagnosis = line.strip("[]").split(" | ")
            elif line and not line.startswith("#"):
                value, written = line.split(" | ")
                yield _set_in_note(f"{file.name}:{number}", file.stem, value, written, operation, diagnosis)


def _set_in_note(id_: str, variable: str, value: str, written: str, operation: str, diagnosis: str) -> Labelled:
    slot = (
        "addendum" if written.startswith(("Addendum", "Correction")) else "field" if _FIELD.match(written) else "story"
    )
    slots = {"field": "", "story": "", "addendum": "", slot: written}
    text = _NOTE.format(operation=operation, diagnosis=diagnosis, **slots)
    # A side is stated by the operation's name too.
    span = (0, len(text)) if variable == "laterality" else (text.rindex(written), text.rindex(written) + len(written))
    values = {} if value == "none" else {variable: value}
    return Labelled(id=id_, text=text, values=values, evidence={variable: [span]}, only=(variable, span))
