"""A run of an earlier release lacks today's newest tables and columns."""

import dataclasses

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from situs.pipelines.synthetic import generate_notes
from situs.transforms import jobs, load_table
from situs.transforms.io.manifest import Manifest
from situs.transforms.io.runs import Run


@pytest.fixture
def older(situs, tmp_path):
    """It has no `findings`, no `events.instrument` and no `notes.approach`."""
    pq.write_table(generate_notes(4), tmp_path / "in.parquet")
    folder = tmp_path / "older"
    situs("notes", "--input", tmp_path / "in.parquet", "--output", folder, "--keep", "date")
    for table, column in (("events", "instrument"), ("notes", "approach")):
        for file in (folder / table).iterdir():
            pq.write_table(pq.read_table(file).drop_columns(column), file)
    for file in (folder / "findings").iterdir():
        file.unlink()
    manifest = Manifest.read(str(folder))
    del manifest.rows["findings"]
    manifest.replace(files={}, models=manifest.models | {"code": "older"}).write(str(folder))
    return folder


def test_every_command_opens_it(older, situs, tmp_path):
    for engine in ("pyarrow", "fastparquet"):
        assert load_table(older, "events", engine=engine)["instrument"].isna().all()
        assert list(load_table(older, "findings", engine=engine)) == jobs.NOTES.tables["findings"].names
    assert Run.open(older).read("notes").column_names == [*jobs.NOTES.tables["notes"].names, "date"]
    situs("analyze", "--run", older, "--output", tmp_path / "analysis")
    situs("export", "fhir", "--run", older, "--output", tmp_path / "fhir", "--patient-column", "date")
    situs("export", "brat", "--run", older, "--output", tmp_path / "brat")

    pq.write_table(generate_notes(4)[:1], tmp_path / "in.parquet")
    appending = "--previous", older, "--append", "--keep", "date"
    situs("notes", "--input", tmp_path / "in.parquet", "--output", tmp_path / "new", *appending)
    assert load_table(tmp_path / "new", "notes")["approach"].notna().sum() == 4


def test_a_job_can_fill_a_newer_column(older, monkeypatch):
    backfill = {("events", "instrument"): lambda rows, _: pc.utf8_upper(rows["text"])}
    monkeypatch.setitem(jobs.EXTRACTIONS, "notes", dataclasses.replace(jobs.NOTES, backfill=backfill))
    run = Run.open(older)
    assert run.read("events", ["instrument"]) == pa.table({"instrument": pc.utf8_upper(run.read("events")["text"])})
