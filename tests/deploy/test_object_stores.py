"""Every path on s3:// (SeaweedFS) and on gs:// (fake-gcs-server, an emulator)."""

import json

import pyarrow.parquet as pq
import pytest

from situs.models import events, spatial
from situs.models.concepts.vocabulary import DEFAULT_FOLDER

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module", params=["s3", "gs"])
def store(request):
    return request.getfixturevalue(request.param)


def test_questions_on_top_of_an_earlier_night(bench, store, tmp_path):
    everything = bench.documents("questions")
    table = pq.read_table(everything)
    pq.write_table(table.slice(0, len(table) - 5), tmp_path / "first.parquet")
    first, second = store.put(tmp_path / "first.parquet", "in/first.parquet"), store.put(everything, "all/q.parquet")
    given = ("--models", store.put(spatial.STARTER, "models"), "--vocabulary", store.put(DEFAULT_FOLDER, "vocabulary"))
    given += ("--previous", store.url("runs"))

    bench.situs("questions", "--input", first, "--output", store.url("runs/1"), *given)
    again = ("questions", "--input", second.replace("q.parquet", "*.parquet"), "--output", store.url("runs/2"), *given)
    bench.situs(*again, "--workers", 2)
    assert "Nothing was done" in bench.situs(*again)

    bench.situs("questions", "--input", everything, "--output", tmp_path / "local")
    run = store.get("runs/2", tmp_path / "remote")
    bench.assert_same_rows(run, tmp_path / "local")
    assert json.loads((run / "manifest.json").read_text())["documents"]["processed"] == 5


def test_notes_then_analyze_and_export(bench, store, tmp_path):
    table = pq.read_table(bench.documents("notes")).slice(0, 30)
    (tmp_path / "in").mkdir()
    table.to_pandas().assign(note_id=range(30)).to_csv(tmp_path / "in/notes.csv", index=False)
    (tmp_path / "CONCEPT.csv").write_text(
        "concept_id\tvocabulary_id\tconcept_code\tstandard_concept\n424242\tSNOMED\t80146002\tS\n"
    )
    run, models = store.url("a run [1]"), store.put(events.STARTER, "event-models")
    given = ("--input", store.put(tmp_path / "in", "notes"), "--output", run, "--models", models)

    bench.situs("notes", *given, "--workers", 2)
    bench.situs("notes", *given, "--overwrite")
    bench.situs("analyze", "--run", run, "--output", store.url("analysis"))
    concept = store.put(tmp_path / "CONCEPT.csv", "CONCEPT.csv")
    bench.situs("export", "omop", "--run", run, "--output", store.url("omop"), "--concept", concept)

    assert len(pq.read_table(store.get("a run [1]", tmp_path / "run") / "notes")) == 30
    assert (store.get("analysis", tmp_path / "analysis") / "manifest.json").exists()
    assert ",424242,424242," in (store.get("omop", tmp_path / "omop") / "NOTE_NLP.csv").read_text()


def test_a_missing_bucket_is_one_line(bench, store):
    missing = store.url("x").replace("/situs/", "/missing/")
    printed = bench.situs("questions", "--input", missing, "--output", store.url("nothing"), status=2)
    assert printed.startswith("error: ") and printed.count("\n") == 1


def test_a_missing_part_is_one_line(bench, store, tmp_path):
    manifest = {"format_version": 1, "job": "questions", "rows": {"questions": 1}, "parts": {"lost": 1}}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    printed = bench.situs("export", "omop", "--run", store.put(tmp_path, "holed"), "--output", tmp_path / "o", status=2)
    assert printed.endswith("is missing or damaged. Restore it, or delete that result and make it again.\n")
    assert printed.count("\n") == 1
