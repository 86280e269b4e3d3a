import json
import shutil
import signal
import subprocess
import sys
from typing import get_args

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from situs.models.events import STARTER
from situs.transforms import load_table
from situs.transforms.io import previous
from situs.transforms.io.completion import Completion
from situs.transforms.io.manifest import Manifest
from situs.transforms.io.runs import Engine, Run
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
        source.parent.mkdir(parents=True, exist_ok=True)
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


EVENTS = ("full", "append", "append", "fails once", "is lost", "trial", "redo", "in place", "prune", "empty")


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from(EVENTS), documents, st.booleans()), min_size=2, max_size=4))
def test_any_series_of_nights_and_mishaps_equals_a_full_run(notes, tmp_path_factory, nights):
    folder = tmp_path_factory.mktemp("nights")
    runs, held = folder / "runs", BASE | dict.fromkeys("hijklmno", (TEXTS[0], "y"))
    chain, appended = [runs / "first"], None
    notes(held, chain[0], "--previous", runs)
    for night, (event, edits, generic) in enumerate(nights):
        # The names run backwards, so that no order but the chain's can help.
        output, options = runs / f"night{9 - night}", ["--procedure", "generic"] * generic
        append = "--previous", runs, "--append", *options
        edits = {} if event == "empty" else edits | {f"new{night}": (TEXTS[1], "x")}
        if event == "fails once":
            notes(edits, output, *append, "--text-column", "body", code=2)
        elif event == "is lost":
            notes({"a": ("", "x")}, runs / "lost", *append, code=1)
            assert "lost failed" in notes(edits, output, *append, code=2)
            shutil.rmtree(runs / "lost")
        elif event == "trial":
            notes({"t": (TEXTS[0], "x")}, runs / "trial")
            assert "do not descend" in notes(edits, output, *append, code=2)
            shutil.rmtree(runs / "trial")
        elif event == "redo" and len(chain) > 1:
            assert "was built on" in notes(appended or {}, chain[-2], *append, "--overwrite", code=2)
        elif event == "prune" and len(chain) > 1:
            shutil.rmtree(chain.pop(-2))
        elif event == "in place":
            output, append = chain.pop(), (*append, "--overwrite")
        held |= edits
        if event == "full":
            held.pop("b", None)
            notes(held, output, "--previous", runs, *options)
        else:
            notes(appended := edits, output, *append)
        chain.append(output)
    notes(held, folder / "full", *options)
    assert_same_rows(chain[-1], folder / "full")


def ids(folder):
    return "".join(sorted(Run.open(folder).read("notes")["note_id"].to_pylist()))


def one(id_, text=TEXTS[0]):
    return {id_: (text, "x")}


@pytest.fixture
def night(notes, tmp_path):
    """Appends to the folder of runs, which is `tmp_path / "runs"`."""

    def run(name, rows, *options, code=0):
        return notes(rows, tmp_path / "runs" / name, "--previous", tmp_path / "runs", "--append", *options, code=code)

    return run


def test_one_folder_can_be_appended_to_every_night(night, tmp_path):
    night("latest", BASE, "--overwrite")
    night("latest", one("z"), "--overwrite")
    night("latest", one("y", ""), "--overwrite", code=1)
    assert ids(tmp_path / "runs/latest") == "abcdefz"
    assert "failed. Unless this is its retry" in night("latest", one("x"), "--overwrite")
    assert "failed" not in night("latest", one("y"), "--overwrite").split("notes: finished")[0]


def test_a_night_redone_does_not_revert_the_next(night, notes, tmp_path):
    runs = tmp_path / "runs"
    for name, rows in (("1", BASE), ("2", one("y")), ("3", one("z"))):
        night(name, rows)
    assert "Nothing was done" in night("2", one("y"))
    assert "3 was built on" in night("2", one("x"), "--overwrite", code=2)
    notes(one("x"), runs / "2", "--previous", runs / "1", "--append", "--overwrite")
    assert "do not descend from one another" in night("4", one("w"), code=2)
    notes(one("z"), runs / "3", "--previous", runs / "2", "--append", "--overwrite")
    night("4", one("w"))
    assert ids(runs / "4") == "abcdefwxz"


def test_failed_nights_hold_up_the_later_ones_until_they_are_run_in_order(night, tmp_path):
    night("1", BASE)
    night("2", one("x"), "--models", "nowhere", code=2)
    assert "2 failed or is still running" in night("3", one("y"), code=2)
    night("2", one("x"))
    assert "3 failed or is still running" in night("4", one("z"), code=2)
    night("3", one("y"))
    night("4", one("z"))
    assert ids(tmp_path / "runs/4") == "abcdefxyz"


def test_a_second_append_at_once_is_refused(night, tmp_path, monkeypatch):
    night("1", BASE)

    def with_another_job_meanwhile(self, receipt):
        monkeypatch.undo()
        assert "still running" in night("3", one("y"), code=2)
        self.finish(receipt)

    monkeypatch.setattr(Completion, "finish", with_another_job_meanwhile)
    night("2", one("x"))
    night("3", one("y"))
    assert ids(tmp_path / "runs/3") == "abcdefxy"


def test_a_full_night_makes_good_a_trial_and_a_failure(night, notes, tmp_path):
    runs = tmp_path / "runs"
    night("1", BASE)
    night("2", one("x", " "), code=1)
    notes(one("t"), runs / "trial")
    assert "add --append" in notes(one("t"), runs / "3", "--previous", runs, code=2)
    notes(BASE | one("x"), runs / "3", "--previous", runs)
    night("4", one("y"))
    assert ids(runs / "4") == "abcdefxy"


def test_a_retry_may_have_another_name(situs, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("id,text\na,Seen in clinic.\n")
    night = "notes", "--input", tmp_path / "in.csv", "--previous", tmp_path / "runs", "--append", "--output"
    with monkeypatch.context() as patch:
        patch.setattr(Completion, "finish", lambda *_: signal.raise_signal(signal.SIGTERM))
        situs(*night, tmp_path / "runs/01h00", code=143)
    situs(*night, tmp_path / "runs/01h10")
    (tmp_path / "in.csv").write_text("id,text\nb,Seen in clinic.\n")
    situs(*night, tmp_path / "runs/next")
    assert ids(tmp_path / "runs/next") == "ab"


def test_the_first_releases_runs_form_a_chain(night, tmp_path):
    for name, rows in (("c", BASE), ("b", one("y")), ("a", one("z"))):
        night(name, rows)
    for folder in map(str, (tmp_path / "runs").glob("?")):
        Manifest.read(folder).replace(lineage=[], files={}).write(folder)
    night("d", one("x"))
    assert ids(tmp_path / "runs/d") == "abcdefxyz"


def test_a_rejected_row_leaves_the_earlier_note_and_an_empty_one_deletes_it(night, tmp_path):
    night("1", BASE)
    printed = night("2", one("a", "x" * 1_000_001) | one("b", "") | one("z"), "--max-rejects", "0.5")
    assert "1 added, 0 changed, 1 removed, 5 unchanged" in printed
    assert ids(tmp_path / "runs/2") == "acdefz"


@pytest.mark.parametrize("file", ["header.csv", "empty.jsonl", None])
def test_an_empty_night_copies_the_parts_as_they_are(file, night, situs, tmp_path):
    night("1", BASE)
    (tmp_path / "in").mkdir()
    if file:
        (tmp_path / "in" / file).write_text("id,text,ward\n" * file.endswith("csv"))
    runs = tmp_path / "runs"
    situs("notes", "--input", tmp_path / "in", "--output", runs / "2", "--previous", runs, "--append", "--keep", "ward")
    before, after = (Run.open(runs / name).manifest for name in "12")
    assert list(after.files.values()) == list(before.files.values())
    assert (after.rows, list(after.parts.values())) == (before.rows, list(before.parts.values()))


def test_without_ids_a_templated_note_does_not_replace_anothers(situs, tmp_path):
    def night(name, text, code=0):
        (tmp_path / "in.csv").write_text(f"patient,text\n{name},{text}\n")
        runs = "--output", tmp_path / "runs" / name, "--previous", tmp_path / "runs", "--append"
        return situs("notes", "--input", tmp_path / "in.csv", *runs, "--keep", "patient", code=code)

    night("1", "Seen in clinic.")
    assert "1 added, 0 changed, 0 removed, 1 unchanged" in night("2", "Seen at home.")
    assert "--id-column" in night("3", "Seen in clinic.", code=2)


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
    for night, beds in enumerate(([], [7, 8], [9, None])):
        source = tmp_path / f"{night}.parquet"
        pd.DataFrame({"id": [f"{night}a", f"{night}b"][: len(beds)], "text": TEXTS[2], "bed": beds}).to_parquet(source)
        runs = "--output", tmp_path / "runs" / str(night), "--previous", tmp_path / "runs"
        situs("notes", "--input", source, *runs, "--append", "--keep", "bed")
    assert Run.open(tmp_path / "runs" / "2").read("notes")["bed"].to_pylist() == [9, None, 7, 8]


def test_what_would_lose_documents_is_refused(notes, tmp_path):
    notes(BASE, tmp_path / "old")
    few, new = {"z": (TEXTS[0], "x")}, tmp_path / "new"
    assert "add --append" in notes(few, new, "--previous", tmp_path / "old", code=2)
    blank = {id_: (text * (id_ == "a"), ward) for id_, (text, ward) in BASE.items()}
    assert "lacks 5 of the 6" in notes(blank, new, "--previous", tmp_path / "old", code=2)
    assert "Check the path" in notes(few, tmp_path / "runs/2027/1", "--previous", tmp_path / "runs", "--append", code=2)
    assert "Check the path" in notes(few, new, "--previous", tmp_path / "mistyped", "--append", code=2)
    assert "same --keep" in notes(few, new, "--previous", tmp_path / "old", "--append", "--keep", "ID", code=2)
    assert "never changed" in notes(BASE, tmp_path / "old", "--previous", tmp_path / "old", "--overwrite", code=2)
    (tmp_path / "old" / "manifest.json").unlink()
    assert "not a finished run" in notes(BASE, new, "--previous", tmp_path / "old", code=2)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_night_leaves_no_trace_of_a_removed_note(notes, tmp_path, monkeypatch, workers):
    """Its words must not stay behind in a Parquet dictionary. Nothing is held, so the workers read for themselves."""
    monkeypatch.setattr(previous, "_MOST_BYTES_HELD", 0)
    long = dict.fromkeys("abc", (TEXTS[0] + " The wound was irrigated." * 6, "x"))
    notes(long | one("s", TEXTS[0] + " The zygoma was irrigated."), tmp_path / "old")
    notes(long | one("z"), tmp_path / "new", "--previous", tmp_path / "old", "--workers", workers)
    notes(long | one("z"), tmp_path / "full")
    assert_same_rows(tmp_path / "new", tmp_path / "full")

    def stored_values(run):
        for table, schema in NOTE_TABLES.items():
            strings = [field.name for field in schema if field.type == "string"]
            for file in (tmp_path / run / table).iterdir():
                assert pq.read_schema(file).types[: len(schema)] == schema.types
                for column in pq.ParquetFile(file, read_dictionary=strings).read(strings).columns:
                    yield from (value for chunk in column.chunks for value in chunk.dictionary.to_pylist())

    assert [any("zygoma" in value for value in stored_values(run)) for run in ("old", "new")] == [True, False]
    for table in NOTE_TABLES:
        pd.testing.assert_frame_equal(*(load_table(tmp_path / "new", table, engine=each) for each in get_args(Engine)))


def test_a_launcher_reuses_a_run_without_beam_or_pandas(situs, tmp_path):
    """Without pandas, Python has no type for a time in nanoseconds."""
    signed = pa.array([1_700_000_000_000_000_001] * 3, pa.timestamp("ns", "UTC"))
    table = pa.table({"id": ["a", "b", "c"], "line": [1] * 3, "note_text": TEXTS[:3], "signed": signed})
    night = "notes", "--input", tmp_path / "in.parquet", "--keep", "signed", "--previous", tmp_path / "runs", "--output"
    pq.write_table(table[:2], tmp_path / "in.parquet")
    situs(*night, tmp_path / "runs/1")

    pq.write_table(table, tmp_path / "in.parquet")
    program = (
        "import sys; from situs.pipelines.cli import main; assert main() == 0; "
        "assert not {'pandas', 'apache_beam'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program, *night, tmp_path / "runs/2", "--workers", "2"], check=True)
    run = Run.open(tmp_path / "runs/2")
    assert run.manifest.documents == {"read": 3, "processed": 1, "reused": 2, "rejected": 0}
    assert run.read("notes")["signed"].combine_chunks() == signed
