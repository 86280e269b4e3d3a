"""What commit 849c7d7 wrote still opens. Never make version-1.zip again with later code.

It holds synthetic notes and questions, and from them: a run and an analysis of each, a label store of each, a
vocabulary, a procedure file, and both kinds of model, trained from scratch and then built on. `expected/` has the rows
that those models gave then.
"""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from situs.models import Normalizer, SpatialExtractor, Vocabulary
from situs.pipelines.cli.explore import Explore
from situs.pipelines.explore import open_pages
from situs.review.access import Access
from situs.review.server import create_app
from situs.transforms import load_table

JOBS = ("notes", "questions")


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    zipfile.ZipFile(Path(__file__).with_name("version-1.zip")).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def rows(frame, columns):
    return {repr(row) for row in frame[columns].astype(object).fillna("").map(str).to_numpy().tolist()}


def share_kept(before, after):
    return len(before & after) / len(before)


@pytest.mark.parametrize("folder", [*JOBS, "notes-analysis", "questions-analysis"])
def test_every_table_reads_whole(folder):
    tables = [path for path in Path(folder).iterdir() if path.is_dir()]
    assert tables
    for table in tables:
        written, read = pd.read_parquet(table), load_table(folder, table.name)
        assert len(read) == len(written)
        assert set(written.columns) <= set(read.columns)


@pytest.mark.parametrize("job", JOBS)
def test_a_run_is_analyzed_and_exported(job, situs):
    situs("analyze", "--run", job, "--output", "analysis")
    assert len(load_table("analysis", "clusters")) == len(load_table(f"{job}-analysis", "clusters"))
    situs("export", "fhir", "--run", job, "--output", "fhir")
    assert any(file.stat().st_size for file in Path("fhir").glob("*.ndjson"))
    situs("export", "brat", "--run", job, "--output", "brat")
    assert len(list(Path("brat").glob("*.ann"))) == len(load_table(job, job))


@pytest.mark.parametrize("job", JOBS)
def test_a_run_is_appended_to(job, situs):
    id_column = f"{job[:-1]}_id"
    night = pd.read_parquet(f"{job}.parquet").head(1).assign(**{id_column: "new"})
    night.to_parquet("night.parquet")
    kept = [column for column in ("patient_id", "date") if column in night]
    situs(job, "--input", "night.parquet", "--keep", *kept, "--previous", job, "--append", "--output", "next")
    assert set(load_table("next", job)[id_column]) == {"new", *load_table(job, job)[id_column]}


@pytest.mark.parametrize(("job", "table", "count"), [("notes", "events", 278), ("questions", "relations", 37)])
def test_a_store_gives_its_labels_and_trains(job, table, count, situs):
    situs("export", "labels", "--store", f"{job}.db", "--output", "labels")
    assert len(pd.read_parquet(f"labels/{table}.parquet")) == count
    situs("train", table, "--input", f"{job}.parquet", "--labels", f"{job}.db", "--models", "models", "--output", "new")
    assert Path(f"new/{table}.json").exists()


def test_a_vocabulary_codes_its_terms():
    normalizer = Normalizer(Vocabulary.open("vocabulary"))
    terms = {"rash": 1, "skin eruptions": 1, "stuck knee": 2, "legs": 3, "headache": 5, "abscesses": 6}
    found = [coding.concept.id for coding in normalizer.normalize(list(terms))]
    assert found == [f"LOCAL:{number}" for number in terms.values()]


def test_a_procedure_file_gives_its_steps(situs):
    text = "PROCEDURE: Inguinal hernia repair.\n\nDESCRIPTION: The skin was incised. Mesh was sewn to the ligament."
    pd.DataFrame({"text": [text]}).to_parquet("hernia.parquet")
    situs("notes", "--input", "hernia.parquet", "--procedures", "procedures", "--output", "hernia")
    steps, file = load_table("hernia", "note_steps").step, Path("procedures/inguinal_hernia.toml").read_text()
    assert len(steps) == file.count("[[steps]]")
    assert all(f'id = "{step}"' in file for step in steps)


def test_an_events_model_reads_as_it_did(situs):
    situs("notes", "--input", "notes.parquet", "--models", "models", "--output", "run")
    columns = ["note_id", "start", "event_type", "steps", "negated"]
    before, after = (rows(pd.read_parquet(path), columns) for path in ("expected/events.parquet", "run/events"))
    assert min(share_kept(before, after), share_kept(after, before)) > 0.99


@pytest.mark.parametrize(
    ("table", "columns"),
    [("mentions", ["start", "end", "kind", "negated"]), ("relations", ["indicator_start", "indicator_end"])],
)
def test_a_relations_model_finds_what_it_did(table, columns, situs):
    situs("questions", "--input", "questions.parquet", "--models", "models", "--output", "run")
    paths = f"expected/{table}.parquet", f"run/{table}"
    assert share_kept(*(rows(pd.read_parquet(path), ["question_id", *columns]) for path in paths)) > 0.98


def test_a_relations_model_gives_a_status():
    question = SpatialExtractor("models")("I have no fever. I had a rash as a child. I have pain in my knee.")
    assert [phrase.status for phrase in question.phrases] == ["denied", "past", "current"]


def test_a_run_reads_with_a_status_from_its_flags():
    mentions = load_table("questions", "mentions")
    complaints = mentions[mentions.kind != "anatomy"]
    assert mentions.status.notna().sum() == len(complaints)
    assert (complaints.status == "denied").tolist() == complaints.negated.tolist()
    phrases = load_table("questions", "phrases")
    assert phrases.status.tolist() == mentions.set_index("mention_id").status[phrases.mention_id].tolist()


@pytest.mark.parametrize(("job", "own_page"), [("notes", "surgeons"), ("questions", "body")])
def test_a_run_is_explored_with_its_analysis_and_store(job, own_page):
    options = Explore(run=job, analysis=f"{job}-analysis", store=Path(f"{job}.db"))
    client = create_app(Access(token="t"), open_pages(options, "t", lambda: "scratch")).test_client()
    ids = load_table(job, job)[f"{job[:-1]}_id"]
    assert f"{len(ids)} {job}" in client.get(f"/{job}?token=t").text
    assert "<mark" in client.get("/document", query_string={"token": "t", "id": ids[0]}).text
    assert 'class="figure"' in client.get(f"/{own_page}?token=t").text
