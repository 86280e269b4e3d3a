"""From a run to a store, and from a store to label files, brat and a model."""

import socket
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.events import load_procedures
from situs.models.events.case_labels import questions_of
from situs.models.labels.records import CaseLabel, EventLabel, FactLabel
from situs.pipelines.cli import main
from situs.pipelines.cli.label import Label
from situs.pipelines.cli.parsing import parse
from situs.pipelines.labelling.project import open_project
from situs.pipelines.synthetic import generate_notes, sample_questions
from situs.review.labelling.session import Session

PROCEDURES = Path(__file__).parents[2] / "examples" / "procedures"
HERNIA = (
    "PROCEDURE: Right inguinal hernia repair.\n\nDESCRIPTION OF PROCEDURE: The patient was brought to the operating "
    "room and anesthetized. The groin was prepped and draped. An incision was made. The sac was ligated."
)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    notes = generate_notes(12).select(["note_id", "text"])
    pq.write_table(pa.concat_tables([notes, pa.table({"note_id": ["h"], "text": [HERNIA]})]), folder / "notes.parquet")
    pq.write_table(sample_questions(), folder / "questions.parquet")
    for job in ("notes", "questions"):
        assert main([job, "--input", f"{folder}/{job}.parquet", "--output", f"{folder}/{job}"]) == 0
    assert main(["analyze", "--run", f"{folder}/notes", "--output", f"{folder}/analysis"]) == 0
    return folder


def project_of(*arguments):
    return open_project(parse(Label, "situs label", [str(argument) for argument in arguments]))


def queue_of(project):
    queue = project.queue(project.procedures[0].name if project.procedures else None)
    while queue.reading:
        time.sleep(0.02)
    assert queue.failure is None
    return queue


def accept(queue, way, count):
    session = Session(queue, "Ann")
    for _ in range(count):
        offer = session.current(way)
        session.answer(offer, [offer.shown(line) for line in offer.lines])


def rows(path, *columns):
    return sorted((tuple(row.values()) for row in pq.read_table(path, columns=list(columns)).to_pylist()), key=repr)


def test_the_analysis_clusters_become_batches_and_the_store_trains_a_model(runs, situs, tmp_path):
    store = tmp_path / "labels"
    queue = queue_of(project_of("--run", runs / "notes", "--analysis", runs / "analysis", "--store", store))
    batch = queue.draw("tab", "Ann", "batch", ())
    sizes = dict(rows(runs / "analysis/clusters", "cluster_id", "size"))
    (found,) = {queue.picker.pool.found[wording].cluster for wording in queue.picker.pool.wordings_at(batch.keys)}
    assert sum(len(line.places) for line in batch.lines) == sizes[found]
    accept(queue, "batch", 2)
    accept(queue, "active", 3)
    labelled = len(queue.synced().pool_labels.at)

    arguments = "train", "events", "--labels", store, "--output", tmp_path / "model", "--overwrite"
    assert f"on {labelled} labels" in situs(*arguments, "--input", runs / "notes.parquet")
    situs("export", "labels", "--store", store, "--output", tmp_path / "files")
    assert "--overwrite" in situs("export", "labels", "--store", store, "--output", tmp_path / "files", code=2)
    assert len(pq.read_table(tmp_path / "files/events.parquet")) == labelled

    texts = pq.read_table(tmp_path / "files/texts.parquet").to_pylist()
    texts[0]["text"] += " Addendum."
    pq.write_table(pa.Table.from_pylist(texts), tmp_path / "changed.parquet")
    assert "1 document whose text has changed. " in situs(*arguments, "--input", tmp_path / "changed.parquet")
    assert "No label" in situs(*arguments, "--input", runs / "questions.parquet", code=2)
    assert "situs train events" in situs(
        "train", "relations", *arguments[2:], "--input", runs / "notes.parquet", code=2
    )

    situs("export", "brat", "--store", store, "--output", tmp_path / "brat")
    situs("import", "brat", "--input", tmp_path / "brat", "--output", tmp_path / "back")
    for name in ("texts", "events", "narratives"):
        assert pq.read_table(tmp_path / f"back/{name}.parquet") == pq.read_table(tmp_path / f"files/{name}.parquet")


def test_labelled_facts_are_evaluated_from_the_store_and_come_out_after_training(runs, situs, tmp_path):
    store, notes = tmp_path / "labels.db", runs / "notes.parquet"
    session = Session(
        project_of("--run", runs / "notes", "--store", store).queue("inguinal_hernia", of_cases=True), "A"
    )
    offer = session.open_at("h", 0, "LABELLER")
    values = offer.lines[0].reading.values | {"procedure": "generic", "laterality": "left", "blood_loss": "12.5"}
    asked = questions_of(load_procedures(), "generic")
    session.answer(offer, [CaseLabel(tuple(FactLabel(name, values[name]) for name in asked))])

    def disagreements(run):
        situs("evaluate", "facts", "--run", run, "--labels", store, "--output", tmp_path / "d.csv", "--overwrite")
        return sorted(line.split(",")[1] for line in (tmp_path / "d.csv").read_text().splitlines()[1:])

    assert disagreements(runs / "notes") == ["blood_loss", "laterality", "procedure"]
    situs("export", "labels", "--store", store, "--output", tmp_path / "files")
    printed = situs("train", "events", "--input", notes, "--labels", tmp_path / "files", "--output", tmp_path / "model")
    assert f"Of {len(asked)} labelled facts, the model still gets none wrong" in printed
    situs("notes", "--input", notes, "--models", tmp_path / "model", "--output", tmp_path / "again")
    assert disagreements(tmp_path / "again") == []


def test_train_lists_the_labels_that_still_come_out_wrong(situs, tmp_path):
    pq.write_table(pa.table({"note_id": ["a", "b"], "text": [HERNIA] * 2}), tmp_path / "texts.parquet")
    word = {"start": HERNIA.index("ligated"), "end": len(HERNIA) - 1, "steps": []}
    labels = [word | {"note_id": "a", "event_type": "REPORT"}, word | {"note_id": "b", "event_type": "OBSERVATION"}]
    pq.write_table(pa.Table.from_pylist(labels), tmp_path / "events.parquet")
    arguments = "--input", tmp_path / "texts.parquet", "--labels", tmp_path, "--output", tmp_path / "model"
    printed = situs("train", "events", *arguments, "--mistakes", tmp_path / "wrong.csv")
    assert "Of 2 labelled words, the model still gets 1 wrong" in printed
    assert (tmp_path / "wrong.csv").read_text().endswith("ligated,REPORT,OBSERVATION\n")


def test_a_store_of_questions_trains_a_model(runs, situs, tmp_path):
    accept(queue_of(project_of("--run", runs / "questions", "--store", tmp_path / "store")), "active", 4)
    arguments = "--input", runs / "questions.parquet", "--labels", tmp_path / "store", "--output", tmp_path / "model"
    assert "on 4 sentences" in situs("train", "relations", *arguments)


def test_a_procedure_newer_than_the_run_can_be_labelled_and_trained(runs, situs, tmp_path):
    project = project_of("--run", runs / "notes", "--store", tmp_path / "store", "--procedures", PROCEDURES)
    assert [each.name for each in project.procedures] == ["inguinal_hernia", "appendectomy"]
    session = Session(queue_of(project), "Ann")
    start = HERNIA.index("ligated")
    session.mark(session.current("active"), (start, start + 7), EventLabel("ACTION", ("HER09",)))
    arguments = "--input", runs / "notes.parquet", "--labels", tmp_path / "store", "--output", tmp_path / "model"
    assert "--procedures" in situs("train", "events", *arguments, code=2)
    situs("train", "events", *arguments, "--procedures", PROCEDURES)
    assert (tmp_path / "model/events.json").exists()


@pytest.mark.parametrize(
    ("job", "tables"),
    [
        ("notes", {"events": ["note_id", "start", "end", "text", "event_type", "steps", "negated"]}),
        (
            "questions",
            {
                "mentions": ["mention_id", "start", "end", "kind", "negated", "hypothetical", "experiencer"],
                "relations": ["trajector_id", "landmark_id", "indicator", "indicator_start"],
            },
        ),
    ],
)
def test_a_run_goes_to_brat_and_comes_back_as_labels(runs, situs, tmp_path, job, tables):
    situs("export", "brat", "--run", runs / job, "--output", tmp_path / "brat")
    assert "not empty" in situs("export", "brat", "--run", runs / job, "--output", tmp_path / "brat", code=2)
    situs("import", "brat", "--input", tmp_path / "brat", "--output", tmp_path / "labels")
    for table, columns in tables.items():
        assert rows(tmp_path / f"labels/{table}.parquet", *columns) == rows(runs / job / table, *columns) != []


def test_a_further_operation_goes_to_brat_in_the_steps_of_the_main_one(situs, tmp_path):
    """Training refuses a note whose labels have the steps of two procedures."""
    names = ["Laparoscopic cholecystectomy", "Pancreatectomy"]
    texts = [
        f"PROCEDURES: 1. {name}. 2. Appendectomy.\n\nDESCRIPTION OF PROCEDURE: The abdomen was prepped and draped. "
        "An incision was made. The base of the appendix was stapled. The skin was closed."
        for name in names
    ]
    pq.write_table(pa.table({"note_id": names, "text": texts}), tmp_path / "notes.parquet")
    situs("notes", "--input", tmp_path / "notes.parquet", "--output", tmp_path / "run")
    situs("export", "brat", "--run", tmp_path / "run", "--output", tmp_path / "brat")
    situs("import", "brat", "--input", tmp_path / "brat", "--output", tmp_path / "labels")

    def stapled(path):
        return [row[2:] for row in rows(path, "note_id", "text", "event_type", "steps") if row[1] == "stapled"]

    assert stapled(tmp_path / "run/events") == [("ACTION", ["APP12"])] * 2
    assert stapled(tmp_path / "labels/events.parquet") == [("P_ACTION", []), ("ACTION", ["GEN07"])]


def test_mistakes_get_one_line(runs, situs, tmp_path):
    store = "--store", tmp_path / "store"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in situs(
            "label", "--run", runs / "notes", *store, "--port", taken.getsockname()[1], code=2
        )
    mismatched = "--run", runs / "questions", "--analysis", runs / "analysis", "--port", 0
    assert "analysis of another run" in situs("label", *mismatched, *store, code=2)
    assert "does not exist" in situs("export", "labels", *store, "--output", tmp_path, code=2)
    assert "needs .ann files" in situs("import", "brat", "--input", tmp_path, "--output", tmp_path, code=2)
    project_of("--run", runs / "notes", *store)
    assert "no labels yet" in situs("export", "labels", *store, "--output", tmp_path, code=2)


def test_a_runs_relative_vocabulary_is_found_from_another_folder(runs, situs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text("id,term\nX:1,pain\n")
    situs("vocab", "build", "--terms", "terms.csv", "--output", "words")
    situs("questions", "--input", runs / "questions.parquet", "--output", "run", "--vocabulary", "words")
    monkeypatch.chdir(runs)
    assert project_of("--run", tmp_path / "run", "--store", tmp_path / "labels.db").normalizer.vocabulary.size == 1

    values = tmp_path / "words/values.npy"
    values.write_bytes(values.read_bytes()[:-4] + b"\xff" * 4)
    assert "is damaged" in situs("label", "--run", tmp_path / "run", "--store", tmp_path / "labels.db", code=2)
