"""`situs train events` and `situs evaluate events`."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec.structs import asdict

from situs.models.labels.markup import read_marked_notes
from situs.models.learning.storage import StoredModel

SYNTHETIC = Path(__file__).parents[2] / "recipes/events" / "synthetic"


@pytest.fixture
def folder(tmp_path):
    notes = dict(enumerate(read_marked_notes(SYNTHETIC / "appendectomy.txt")[:8]))
    tables = {
        "notes": [{"note_id": key, "text": note.document.text} for key, note in notes.items()],
        "events": [
            {"note_id": key, "text": note.text[start:end], "start": start, "end": end, **asdict(label)}
            for key, note in notes.items()
            for start, end, label in note.words
        ],
        "narratives": [
            {"note_id": key, "procedure": "appendectomy", "start": 0, "end": len(note.document.text), "fold": key % 2}
            for key, note in notes.items()
        ],
    }
    for name, rows in tables.items():
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / f"{name}.parquet")
    return tmp_path


def command(verb, folder):
    output = ["--output", folder / "model"] if verb == "train" else []
    return verb, "events", "--input", folder / "notes.parquet", "--labels", folder, *output


def test_training_builds_on_the_starter_and_overwrites_nothing(folder, situs):
    situs(*command("train", folder))
    card = StoredModel.read(folder / "model", "events").card
    assert (card.corrections, card.trained_on["notes"]) == (("appendectomy",), {"appendectomy": 8})
    assert "--overwrite" in situs(*command("train", folder), code=2)


def test_labels_without_narratives_are_sparse(folder, situs):
    (folder / "narratives.parquet").unlink()
    pq.write_table(pq.read_table(folder / "events.parquet")[:5], folder / "events.parquet")
    situs(*command("train", folder), "--labels", folder / "events.parquet")
    assert StoredModel.read(folder / "model", "events").card.trained_on["labels"] == 5


def test_evaluation_prints_the_papers_tables(folder, situs):
    printed = situs(*command("evaluate", folder), "--features", "paper")
    rows = {line[:40].strip(): line[40:].split() for line in printed.splitlines()}
    assert {"ACTION", "OBSERVATION", "APP11 divide blood supply", "missing"} <= set(rows)
    assert int(rows["type"][3]) == len(pq.read_table(folder / "events.parquet"))
    assert 40 < float(rows["type"][2]) < 100


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("events", lambda table: table.drop_columns("steps"), 'no column "steps"'),
        ("events", lambda table: table.set_column(4, "event_type", table["text"]), "event_type is one of"),
        ("notes", lambda table: table.set_column(1, "text", table["text"][::-1]), "does not fit its text"),
        ("notes", lambda table: table.set_column(0, "note_id", [list("abcdefgh")]), "has none of the texts"),
    ],
)
def test_labels_that_do_not_fit_give_one_line(name, change, cause, folder, situs):
    pq.write_table(change(pq.read_table(folder / f"{name}.parquet")), folder / f"{name}.parquet")
    assert cause in situs(*command("train", folder), code=2)
    assert not (folder / "model").exists()
