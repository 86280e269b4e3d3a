"""`situs analyze` on small runs that are written by hand, so that each is as awkward as wanted."""

import json

import pyarrow as pa
import pytest

from situs.transforms.analysis import clusters, notes, shuffles
from situs.transforms.analysis.calendar import Calendar
from situs.transforms.analysis.schemas import NOTE_ANALYSIS, QUESTION_ANALYSIS
from situs.transforms.io.manifest import Manifest
from situs.transforms.io.runs import Run, write_part
from situs.transforms.io.tables import NOTE_TABLES, QUESTION_TABLES

MARKUP = "<script>alert(1)</script>"
HERNIA = 'name = "hernia"\n[[steps]]\nid = "H1"\nname = "place <mesh>"\nimportance = "critical"\n'


def note(id_, surgeon, text="The mesh was placed.", status="documented", instrument="mesh", **facts):
    """Its rows of each table. Its one event is the word "placed"."""
    own = {"note_id": id_, "surgeon_id": surgeon, "sentence_id": f"{id_}:s0", "event_id": f"{id_}:e0", "text": text}
    facts = {"procedure": "hernia", "approach": "open", "has_narrative": True, "words": len(text.split()), **facts}
    rows = {"notes": own | facts, "texts": own, "sentences": own | {"start": 0, "end": len(text)}}
    if facts["procedure"]:
        span = {"start": text.index("placed"), "end": text.index("placed") + 6, "negated": False, "confidence": 0.9}
        rows["events"] = own | span | {"event_type": "ACTION", "steps": ["H1"], "instrument": instrument}
        rows["note_steps"] = own | {"step": "H1", "critical": True, "status": status, "out_of_order": False}
    return rows


def write_run(folder, parts, job="notes", kept=()):
    schemas = dict(NOTE_TABLES if job == "notes" else QUESTION_TABLES)
    schemas[job] = pa.schema([*schemas[job], *kept])
    for number, part in enumerate(parts):
        for table, schema in schemas.items():
            write_part(
                str(folder), table, str(number), pa.Table.from_pylist([d[table] for d in part if table in d], schema)
            )
    rows = {table: sum(table in d for part in parts for d in part) for table in schemas}
    known = {"kept": [name for name, _ in kept], "procedure_files": {"h.toml": HERNIA}}
    Manifest(job=job, rows=rows, parts={str(number): 0 for number in range(len(parts))}, **known).write(str(folder))
    return folder


def tables(folder):
    run = Run.open(folder)
    return {table: sorted(run.read(table).to_pylist(), key=repr) for table in run.manifest.rows}


DOCUMENTS = [
    *(note(f"a{n}", surgeon) for n, surgeon in enumerate(["Dr Ames"] * 5 + ["dr ames", " DR  AMES", "DrAmes"])),
    *(note(f"b{n}{MARKUP}", MARKUP, f"{MARKUP} was placed. " + "Long. " * 50_000, "missing") for n in range(8)),
    *(note(f"c{n}", surgeon, "The mesh was placed flat.") for n, surgeon in enumerate([None, "", " "])),
    note("letter", "Dr Ames", "Dear colleague.", procedure=None, approach=None, has_narrative=False),
]


def test_an_awkward_run(tmp_path, situs, monkeypatch):
    command = ("analyze", "--run", write_run(tmp_path / "run", [DOCUMENTS]), "--output", tmp_path / "one")
    situs(*command)
    found = tables(tmp_path / "one")
    assert {row["surgeon_id"]: row["notes"] for row in found["surgeons"]} == {"Dr Ames": 9, MARKUP: 8, None: 3}
    assert [(row["surgeon_id"], row["name"]) for row in found["flags"]] == [(MARKUP, "place <mesh>")]
    assert [row["size"] for row in sorted(found["clusters"], key=lambda row: row["size"])] == [8, 11]
    page = (tmp_path / "one/report.html").read_text("utf-8")
    assert "<script" not in page and "<mesh>" not in page and "&lt;script&gt;" in page
    assert "No surgeon named" in page and "holds patient text" in page and len(page) < 200_000
    assert "Nothing was done" in situs(*command)

    # Neither the parts, the buckets nor the processes that the rows fall in may matter.
    monkeypatch.setattr(shuffles, "_ROWS_A_BUCKET", 4)
    divided = write_run(tmp_path / "divided", [DOCUMENTS[first::3][::-1] for first in range(3)] + [[]])
    situs("analyze", "--run", divided, "--output", tmp_path / "many", "--workers", 2)
    assert tables(tmp_path / "many") == found
    assert (tmp_path / "many/report.html").read_text("utf-8") == page


def test_a_large_cohort_and_a_large_block_are_divided(tmp_path, situs, monkeypatch):
    monkeypatch.setattr(notes, "SHARD_NOTES", 40)
    monkeypatch.setattr(clusters, "LARGEST_BLOCK", 10)
    documents = [
        note(f"n{n}", "a", f"It was placed by {'x' * (n % 50 + 1)}.", instrument="glue" if n % 100 == 0 else "mesh")
        for n in range(300)
    ]
    situs(
        "analyze", "--run", write_run(tmp_path / "run", [documents[:99], documents[99:]]), "--output", tmp_path / "out"
    )
    found = tables(tmp_path / "out")
    assert (
        len(found["note_scores"]) == len(found["cluster_members"]) == sum(c["size"] for c in found["clusters"]) == 300
    )
    assert {row["note_id"] for row in found["note_scores"] if row["unusualness"]} == {"n0", "n100", "n200"}
    alike = {row["similar_note_id"] for row in found["similar_notes"] if row["note_id"] == "n0" and row["rank"] < 3}
    assert alike == {"n100", "n200"}


@pytest.mark.parametrize(("job", "schemas"), [("notes", NOTE_ANALYSIS), ("questions", QUESTION_ANALYSIS)])
def test_an_empty_run_gives_empty_tables_and_a_report(tmp_path, situs, job, schemas):
    situs("analyze", "--run", write_run(tmp_path / "run", [[]], job), "--output", tmp_path / "out")
    analysis = Run.open(tmp_path / "out")
    assert {table: analysis.read(table) for table in schemas} == {t: s.empty_table() for t, s in schemas.items()}
    assert f"0 {job}" in (tmp_path / "out/report.html").read_text("utf-8")


def test_mistakes_are_refused(tmp_path, situs):
    run, output = write_run(tmp_path / "run", [DOCUMENTS[:1]]), tmp_path / "out"
    assert "not a finished run" in situs("analyze", "--run", tmp_path, "--output", output, code=2)
    assert "does not exist" in situs("analyze", "--run", tmp_path / "typo", "--output", output, code=2)
    assert "never changed" in situs("analyze", "--run", run, "--output", run, "--overwrite", code=2)
    assert "--keep day" in situs("analyze", "--run", run, "--output", output, "--date-column=day", code=2)
    assert json.loads((run / "manifest.json").read_text())["job"] == "notes"
    (tmp_path / "report.html").write_text("mine")
    assert "not written by Situs" in situs("analyze", "--run", run, "--output", tmp_path, code=2)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_damaged_run_leaves_no_manifest(tmp_path, situs):
    run = write_run(tmp_path / "run", [DOCUMENTS[:1]])
    (run / "events/situs-0.parquet").write_text("half")
    assert "missing or damaged" in situs("analyze", "--run", run, "--output", tmp_path / "out", code=1)
    assert not (tmp_path / "out/manifest.json").exists()


@pytest.mark.parametrize(
    ("kept", "column"),
    [
        ({"mrn": "1", "DOB": "1980-01-01", "SURGERY_DATE": None}, "SURGERY_DATE"),
        ({"last_updated": "2024-01-01", "admit_date": "2021-03-30", "surgery_date": "3/31/2021"}, "surgery_date"),
        ({"procedure_updated_date": "2024-01-01", "operative_time": "45", "date": "31-MAR-21"}, "date"),
        ({"last_updated": "2024-01-01"}, "last_updated"),
    ],
)
def test_notes_are_dated_by_their_operation(tmp_path, kept, column):
    run = write_run(tmp_path, [[note("a", "S", **kept)]], kept=[(name, pa.string()) for name in kept])
    assert Calendar.of(Run.open(run), None, "year").column == column


def test_the_day_and_month_are_decided_over_the_whole_run(tmp_path, situs):
    def analyze(days, *options, code=0):
        parts = [[note(day, "S", day=day)] for day in days]
        run = write_run(tmp_path / str(len(days)), parts, kept=[("day", pa.string())])
        arguments = ("--run", run, "--output", run.with_suffix(".out"), "--date-column=day", *options)
        return situs("analyze", *arguments, code=code)

    assert "--date-format %d/%m/%Y" in analyze(["01/04/2021"], code=2)
    analyze(["01/04/2021"], "--date-format=%m/%d/%Y")
    analyze(["01/04/2021", "13/12/2021"])
    periods = [
        set(Run.open(tmp_path / name).read("surgeon_trends")["period"].to_pylist()) for name in ("1.out", "2.out")
    ]
    assert periods == [{"2021-Q1"}, {"2021-Q2", "2021-Q4"}]
    assert "holds no dates" in analyze(["Monday", "Tuesday", "Friday"], code=2)
