import json
import shutil

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from situs.models.events import STARTER
from situs.transforms import load_table
from situs.transforms.io.runs import Run
from situs.transforms.io.tables import NOTE_TABLES

TEXTS = [
    "PROCEDURE: Appendectomy.\n\nDETAILS: The abdomen was prepped. The appendix was divided. The skin was closed.",
    "PROCEDURE IN DETAIL: He was taken to the operating room. The abdomen was prepped. The hernia was repaired.",
    "Seen in clinic for a cough.",
    "",
]
documents = st.dictionaries(
    st.sampled_from("abcdefg"), st.tuples(st.sampled_from(TEXTS), st.sampled_from("xy")), max_size=3
)
BASE = {id_: (TEXTS[i % 3], "x") for i, id_ in enumerate("abcdef")}


@pytest.fixture
def notes(situs):
    def run(rows, output, *options, code=0):
        source = output.with_suffix(".parquet")
        source.parent.mkdir(exist_ok=True)
        table = [(id_, text, ward) for id_, (text, ward) in rows.items()]
        pd.DataFrame(table, columns=["id", "text", "ward"], dtype="string").to_parquet(source)
        return situs("notes", "--input", source, "--output", output, "--keep", "ward", *options, code=code)

    return run


def assert_same_rows(first, second):
    for table in NOTE_TABLES.keys() - {"rejects"}:
        frames = (
            load_table(run, table).sort_values("note_id", kind="stable", ignore_index=True) for run in (first, second)
        )
        pd.testing.assert_frame_equal(*frames, atol=1e-3)


@settings(max_examples=8)
@given(
    st.lists(st.tuples(documents, st.sets(st.sampled_from("ab")), st.booleans(), st.booleans()), min_size=1, max_size=3)
)
def test_any_series_of_nights_equals_a_full_run(notes, tmp_path_factory, nights):
    folder, held = tmp_path_factory.mktemp("nights"), dict(BASE, h=(TEXTS[0], "x"), i=(TEXTS[1], "y"))
    notes(held, folder / "runs" / "first", "--previous", folder / "runs")
    for night, (edits, deletions, append, generic) in enumerate(nights):
        held = {id_: row for id_, row in (held | edits).items() if append or id_ not in deletions}
        options = ["--procedure", "generic"] * generic
        latest = folder / "runs" / f"night{night}"
        notes(edits if append else held, latest, "--previous", folder / "runs", *options, *["--append"] * append)
    notes(held, folder / "full", *options)
    assert_same_rows(latest, folder / "full")


def test_only_what_changed_is_processed(notes, tmp_path):
    notes(BASE, tmp_path / "old")
    edited = {**BASE, "a": (TEXTS[1], "x"), "z": (TEXTS[0], "x")}
    del edited["b"]
    printed = notes(edited, tmp_path / "new", "--previous", tmp_path / "old")
    assert "1 added, 1 changed, 1 removed, 4 unchanged" in printed
    assert Run.open(tmp_path / "new").manifest.documents == {"read": 6, "processed": 2, "reused": 4, "rejected": 0}


def test_a_new_classifier_reuses_the_stored_parses(notes, tmp_path):
    notes(BASE, tmp_path / "old")
    card = shutil.copytree(STARTER, tmp_path / "models") / "events.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"comment": "retrained"}))
    printed = notes({}, tmp_path / "new", "--previous", tmp_path / "old", "--append", "--models", card.parent)
    assert "for a change of events" in printed
    assert Run.open(tmp_path / "new").manifest.sentences.keys() == {"stored"}
    assert_same_rows(tmp_path / "old", tmp_path / "new")


def test_the_summary_says_how_labels_shifted(notes, tmp_path):
    notes(BASE, tmp_path / "old")
    assert "APP04 -> GEN04 2" in notes(BASE, tmp_path / "new", "--previous", tmp_path / "old", "--procedure", "generic")


def test_appended_columns_take_the_earlier_type(situs, tmp_path):
    for night, beds in enumerate(([7, 8], [9, None])):
        source = tmp_path / f"{night}.parquet"
        pd.DataFrame({"id": [f"{night}a", f"{night}b"], "text": TEXTS[2], "bed": beds}).to_parquet(source)
        runs = "--output", tmp_path / "runs" / str(night), "--previous", tmp_path / "runs"
        situs("notes", "--input", source, *runs, "--append", "--keep", "bed")
    assert Run.open(tmp_path / "runs" / "1").read("notes")["bed"].to_pylist() == [9, None, 7, 8]


def test_what_would_lose_documents_is_refused(notes, tmp_path):
    notes(BASE, tmp_path / "old")
    few, new = {"z": (TEXTS[0], "x")}, tmp_path / "new"
    assert "add --append" in notes(few, new, "--previous", tmp_path / "old", code=2)
    assert "Check the path" in notes(few, new, "--previous", tmp_path / "mistyped", "--append", code=2)
    assert "same --keep" in notes(few, new, "--previous", tmp_path / "old", "--append", "--keep", "ID", code=2)
    assert "never changed" in notes(BASE, tmp_path / "old", "--previous", tmp_path / "old", "--overwrite", code=2)
    (tmp_path / "old" / "manifest.json").unlink()
    assert "not a finished run" in notes(BASE, new, "--previous", tmp_path / "old", code=2)
