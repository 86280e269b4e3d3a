"""`situs train relations` and `situs evaluate relations`."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec.structs import astuple

from situs.models import spatial
from situs.models.labels.markup import read_marked_questions
from situs.models.spatial import SpatialExtractor
from situs.pipelines.cli import main
from situs.transforms import load_table

SYNTHETIC = Path(__file__).parents[2] / "recipes/relations" / "synthetic"


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """The options that name some questions and their label files, which have no flags, predicates or folds."""
    folder = tmp_path_factory.mktemp("labelled")
    tables = {"questions": [], "sentences": [], "mentions": [], "relations": []}
    for example in read_marked_questions(SYNTHETIC / "forum.txt")[:70]:
        row, nouns = {"question_id": example.id}, [m.kind != "predicate" for m in example.mentions]
        tables["questions"].append(row | {"text": example.document.text})
        tables["sentences"].append(row | {"start": 0, "end": len(example.document.text)})
        for number, (start, end, kind, *_) in enumerate(map(astuple, example.mentions)):
            tables["mentions"] += [row | {"mention_id": number, "start": start, "end": end, "kind": kind}] * nouns[
                number
            ]
        for trajector, landmark, indicator, _ in map(astuple, example.relations):
            span = dict(zip(("indicator_start", "indicator_end"), indicator or (None, None)))
            tables["relations"] += [row | {"trajector_id": trajector, "landmark_id": landmark} | span] * nouns[
                trajector
            ]
    for name, rows in tables.items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{name}.parquet")
    return ["relations", "--input", str(folder / "questions.parquet"), "--labels", str(folder)]


def card(folder):
    return json.loads((folder / "relations.json").read_text())


def test_training_builds_on_the_starter_and_never_overwrites_unasked(labelled, tmp_path, capsys):
    command = ["train", *labelled, "--output", str(tmp_path)]
    assert main(command) == 0
    assert card(tmp_path)["trained_on"][0]["sentences"] == 70
    assert card(tmp_path)["built_on"]["trained_on"] == card(spatial.STARTER)["trained_on"]
    assert [phrase.text for phrase in SpatialExtractor(tmp_path)("my leg hurts").phrases] == ["leg hurts"]
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err


def test_training_from_scratch_says_what_the_labels_cannot_teach(labelled, tmp_path, capsys):
    assert main(["train", *labelled, "--from-scratch", "--output", str(tmp_path)]) == 0
    assert "mark nothing as a predicate, denied" in capsys.readouterr().out
    assert card(tmp_path)["built_on"] is None
    mentions = SpatialExtractor(tmp_path)("no pain in my hip, but my leg hurts").mentions
    assert [(mention.text, mention.negated) for mention in mentions] == [
        ("pain", True),
        ("hip", False),
        ("leg", False),
    ]


def test_the_baseline_is_selectable_and_cannot_be_built_on(labelled, tmp_path, capsys):
    extra = ["--extra", str(SYNTHETIC / "reports.txt")]
    assert main(["train", *labelled, *extra, "--features", "paper", "--output", str(tmp_path)]) == 0
    assert (card(tmp_path)["features"], len(card(tmp_path)["trained_on"])) == ("paper", 2)
    assert main(["train", *labelled, "--models", str(tmp_path), "--output", str(tmp_path / "next")]) == 2
    assert "--from-scratch" in capsys.readouterr().err


def test_evaluation_prints_table_3_and_the_raw_text_figures(labelled, capsys):
    assert main(["evaluate", *labelled]) == 0
    tables = {table.splitlines()[0]: table.splitlines()[2:] for table in capsys.readouterr().out.split("\n\n")}
    names = [row[:18].strip() for row in tables["The paper's method, mentions given (its Table 3)"]]
    assert names == ["indicator", "+ NoArgFilter", "trajector", "+ AddCoords", "landmark", "+ AddCoords"]
    scores = {row[:18].strip(): float(row.split()[-2]) for row in tables["Situs, raw text"]}
    assert 50 < scores["triple"] < 100
    assert "predicate" not in scores


def test_evaluation_of_a_model_as_it_is_and_built_on(labelled, capsys):
    assert main(["evaluate", *labelled, "--models", "starter"]) == 0
    printed = capsys.readouterr().out
    assert "starter, as it is, raw text" in printed
    assert "Built on starter, cross-validated, raw text" in printed


def test_who_wrote_the_text_decides_whose_a_complaint_is_and_is_never_reused(situs, tmp_path):
    (tmp_path / "triage.csv").write_text("question_id,text\na,She has a cough.\n")
    given = ("questions", "--input", tmp_path / "triage.csv", "--output")
    situs(*given, tmp_path / "first")
    situs(*given, tmp_path / "second", "--written-by", "clinician", "--previous", tmp_path / "first")
    statuses = [load_table(tmp_path / run, "phrases").status.tolist() for run in ("first", "second")]
    assert statuses == [["other"], ["current"]]
