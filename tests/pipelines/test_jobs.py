import datetime
import json

import duckdb
import fastparquet
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.spatial import SpatialExtractor
from situs.transforms import load_table
from situs.transforms.io.runs import Run
from situs.transforms.io.tables import NOTE_TABLES, QUESTION_TABLES

NOTE = (
    "😀 PROCEDURE: Laparoscopic appendectomy.\r\n\r\nDESCRIPTION OF PROCEDURE: The patient was taken to the operating "
    "room. The abdomen was prepped and draped. The appendix was perforated. The mesoappendix and appendix were "
    "stapled. No drain was placed. The skin was closed with Monocryl."
)
QUESTION = "Cafe\u0301 &amp; 😀: I have knee pain, and a rash on the back of my left hand."


@pytest.fixture
def source(tmp_path):
    def write(texts, ids=None, **columns):
        table = pa.table({"id": ids or range(len(texts)), "text": pa.array(texts, pa.string()), **columns})
        pq.write_table(table, tmp_path / "in.parquet")
        return "--input", tmp_path / "in.parquet", "--output", tmp_path / "out"

    return write


@pytest.mark.parametrize(("job", "schemas"), [("notes", NOTE_TABLES), ("questions", QUESTION_TABLES)])
@pytest.mark.parametrize("texts", [[NOTE, QUESTION, None], ["Hello."], []])
def test_every_table_reads_the_same_in_each_engine(situs, source, tmp_path, job, schemas, texts):
    days = pa.array([datetime.date(2026, 1, 2), None, None][: len(texts)], pa.date32())
    situs(job, *source(texts, day=days), "--keep", "day")
    for name, schema in schemas.items():
        table = pq.read_table(tmp_path / "out" / name)
        assert table.select(schema.names).schema == schema
        assert duckdb.read_parquet(f"{tmp_path}/out/{name}/*.parquet").to_arrow_table().to_pylist() == table.to_pylist()
        frames = [load_table(tmp_path / "out", name, engine=engine) for engine in ("pyarrow", "fastparquet")]
        pd.testing.assert_frame_equal(*frames)
        assert len(frames[0]) == len(table) == Run.open(tmp_path / "out").manifest.rows[name]


def test_a_record_systems_export_reads_as_the_plain_note(situs, source, tmp_path):
    denial = NOTE.replace("The appendix was perforated.", "The appendix wasn't perforated\nNo abscess was seen.")
    rtf = r"{\rtf1\ansi " + denial.replace("\n", "\\par ").replace("'", "\\'92") + "}"
    texts = [denial, rtf, denial.replace("\n", "\\n"), denial, "Draft."]
    arguments = source(texts, [0, 1, 2, 3, 3], procedure=[None, "N/A", "44970", None, None], version=[1, 1, 1, 2, 1])
    assert "1 older version" in situs("notes", *arguments)
    run = Run.open(tmp_path / "out")
    assert run.read("notes")["procedure"].to_pylist() == ["appendectomy"] * 4
    findings = [(row["finding"], row["negated"]) for row in run.read("findings").to_pylist()]
    assert findings == [("perforated", True), ("abscess", True)] * 4


def test_a_value_that_names_no_operation_leaves_the_option_in_force(situs, source, tmp_path):
    situs("notes", *source([NOTE] * 2, procedure=["Unknown", "Hernia repair"]), "--procedure", "cholecystectomy")
    assert Run.open(tmp_path / "out").read("notes")["procedure"].to_pylist() == ["cholecystectomy", "generic"]


def test_a_skipped_file_is_counted_and_not_named(situs, tmp_path):
    for name in ("n1.txt", "_n4.txt"):
        (tmp_path / name).write_text(NOTE)
    printed = situs("notes", "--input", tmp_path, "--output", tmp_path / "out")
    assert "1 of the files" in printed and "_n4" not in printed
    assert "Nothing was done" in situs("notes", "--input", tmp_path, "--output", tmp_path / "out")


def test_notes_become_linked_rows_with_true_offsets(situs, source, tmp_path):
    printed = situs("notes", *source([NOTE, "Seen in clinic for a cough."], surgeon_id=["s1", None]))
    run = Run.open(tmp_path / "out")
    assert "2 read, 2 processed, 0 rejected" in printed
    assert [(n["surgeon_id"], n["procedure"]) for n in run.read("notes").to_pylist()] == [
        ("s1", "appendectomy"),
        (None, None),
    ]
    events = {event["event_id"]: event for event in run.read("events").to_pylist()}
    sentences = {sentence["sentence_id"]: sentence for sentence in run.read("sentences").to_pylist()}
    for event in events.values():
        assert NOTE[event["start"] : event["end"]] == event["text"]
        assert sentences[event["sentence_id"]]["start"] <= event["start"] < sentences[event["sentence_id"]]["end"]
    steps = {step["step"]: step for step in run.read("note_steps").to_pylist()}
    assert events[steps["APP04"]["event_id"]]["text"] == "prepped"
    assert {step["event_id"] for step in steps.values() if step["status"] == "missing"} == {None}
    direct = fastparquet.ParquetFile(str(tmp_path / "out" / "events")).to_pandas()
    assert direct.steps.tolist() == [event["steps"] for event in events.values()]


def test_questions_become_linked_rows_with_true_offsets(situs, source, tmp_path):
    situs("questions", *source([QUESTION, "Tengo dolor en la rodilla desde ayer."]))
    run = Run.open(tmp_path / "out")
    spans = {m["mention_id"]: QUESTION[m["start"] : m["end"]] for m in run.read("mentions").to_pylist()}
    found = {
        (spans[r["trajector_id"]], r["indicator"], spans[r["landmark_id"]]) for r in run.read("relations").to_pylist()
    }
    assert found == {("pain", None, "knee"), ("rash", "on", "back"), ("back", "of", "left hand")}
    tree = json.loads(run.read("phrases")["tree"][-1].as_py())
    assert tree["sites"][0]["sites"][0]["laterality"] == "left"
    assert run.read("questions")["english"].to_pylist() == [True, False]


def test_a_procedure_column_wins_over_the_flag(situs, source, tmp_path):
    situs("notes", *source([NOTE, NOTE], procedure=["Cholecystectomy", None]), "--procedure", "generic")
    assert Run.open(tmp_path / "out").read("notes")["procedure"].to_pylist() == ["cholecystectomy", "generic"]


def test_given_mentions_replace_the_recognizer(situs, source, tmp_path):
    (tmp_path / "spans.csv").write_text("question_id,start,end,kind\n0,0,4,disorder\n0,11,15,anatomy\n2,0,99,anatomy\n")
    arguments = source(["zorp in my blap", "pain in my knee", "short"])
    situs("questions", *arguments, "--mentions", tmp_path / "spans.csv", "--max-rejects", "0.5")
    run = Run.open(tmp_path / "out")
    assert run.read("mentions")["text"].to_pylist() == ["zorp", "blap"]
    assert run.read("rejects")["question_id"].to_pylist() == ["2"]


def test_each_bad_row_is_rejected_alone(situs, source, tmp_path, monkeypatch):
    select = SpatialExtractor.select

    def failing(self, documents):
        if any("poison" in document.text for document in documents):
            raise ValueError("poison")
        return select(self, documents)

    monkeypatch.setattr(SpatialExtractor, "select", failing)
    texts = [QUESTION, None, " \n", "a" * 1_000_001, "poison", QUESTION, QUESTION, QUESTION]
    arguments = source(texts, ["a", "b", "c", "d", "e", "a", None, "f"])
    assert "4 of 6 non-empty rows were rejected" in situs("questions", *arguments, code=1)
    assert not (tmp_path / "out" / "manifest.json").exists()

    assert "poison" not in situs("questions", *arguments, "--max-rejects", "1")
    run = Run.open(tmp_path / "out")
    assert run.manifest.documents == {"read": 8, "processed": 2, "reused": 0, "rejected": 6}
    assert {reject["row"]: reject["reason"] for reject in run.read("rejects").to_pylist()} == {
        1: "empty text",
        2: "empty text",
        3: "text longer than 1,000,000 characters",
        4: "internal error (ValueError)",
        5: "duplicate id",
        6: "no id",
    }
    assert set(run.read("mentions")["question_id"].to_pylist()) == {"a", "f"}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--input", "nowhere.parquet"], "does not exist"),
        (["--text-column", "body"], 'no column "body"'),
        (["--models", "."], "holds no events model"),
        (["--parser", "nowhere"], "--parser"),
        (["--procedure", "apendectomy"], "Choose from auto, appendectomy"),
        (["--overwrit"], "did you mean --overwrite?"),
        (["--runner=FlinkRuner"], "--runner must be"),
        (["--direct_running_mode=multi_processing"], "Use --workers"),
        (["--workers", "0"], "1 or more"),
        (["--append"], "--previous"),
        (["--keep", "procedure"], "--keep procedure"),
    ],
)
def test_a_usage_error_is_one_line_before_any_work(situs, source, tmp_path, extra, message):
    [line] = situs("notes", *source([NOTE], procedure=["generic"]), *extra, code=2).splitlines()
    assert message in line
    assert not list(tmp_path.glob("out/*/*"))


def test_a_finished_run_is_kept_and_others_files_are_never_deleted(situs, source, tmp_path):
    arguments, manifest = source([QUESTION]), tmp_path / "out" / "manifest.json"
    situs("questions", *arguments, "--runner=DirectRunner")
    first = manifest.read_text()
    assert "Nothing was done" in situs("questions", *arguments)
    assert "--overwrite" in situs("questions", *source([QUESTION, QUESTION]), code=2)
    assert manifest.read_text() == first

    (tmp_path / "out" / "mine.txt").write_text("mine")
    situs("notes", *arguments, "--overwrite")
    assert (tmp_path / "out" / "mine.txt").exists()
    assert not list(tmp_path.glob("out/mentions/*"))

    (tmp_path / "out" / "events" / "part-0.parquet").write_text("mine")
    assert "not written by Situs" in situs("notes", *arguments, "--overwrite", code=2)
    manifest.write_text('{"mine": true}')
    assert "not written by Situs" in situs("notes", *arguments, "--overwrite", code=2)


def test_several_processes_give_the_same_rows(situs, source, tmp_path):
    arguments = source([NOTE.replace("Monocryl", f"{n}-0 Vicryl")[: 200 + 10 * n] for n in range(12)])
    situs("notes", *arguments)
    situs("notes", *arguments, "--output", tmp_path / "two", "--workers", "2")
    one, two = Run.open(tmp_path / "out"), Run.open(tmp_path / "two")
    assert len(two.parts()) == 2
    for table in NOTE_TABLES:
        pd.testing.assert_frame_equal(one.read(table).to_pandas(), two.read(table).to_pandas(), atol=1e-3)
