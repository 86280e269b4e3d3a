import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.pipelines.cli import main
from situs.transforms.io.runs import Run


def situs(*arguments):
    return main([str(argument) for argument in arguments])


def write(path, **columns):
    pq.write_table(pa.table(columns), path)
    return path


def normalize(folder, texts, *options):
    table = write(folder / "terms.parquet", id=list(range(len(texts))), text=texts)
    assert situs("normalize", "--input", table, "--output", folder / "run", *options) == 0
    return Run.open(folder / "run")


def test_normalize_codes_rows_and_accounts_for_the_rest(tmp_path):
    run = normalize(tmp_path, ["Pain in my left leg", "rash on my elbow", "", "pain " * 200], "--max-rejects", 1)
    coded, composed = run.read("concepts").to_pylist()
    assert (coded["id"], coded["concept_id"], coded["region"]) == ("0", "ICD10CM:M79.605", "lower limb")
    assert composed["concept_id"] is None and "|elbow|" in composed["expression"]
    assert run.read("rejects")["id"].to_pylist() == ["2", "3"]
    assert run.manifest.documents == {"read": 4, "processed": 2, "reused": 0, "rejected": 2}


def test_normalize_takes_a_method(tmp_path):
    run = normalize(tmp_path, ["knee pain", "sore knees"], "--method", "exact")
    assert run.read("concepts")["concept_id"].to_pylist() == ["HP:0030839", None]


def test_a_built_vocabulary_holds_just_its_sources(tmp_path):
    (tmp_path / "own.tsv").write_text("id\tterm\nMY:1\tknee pain\n")
    assert situs("vocab", "build", "--terms", tmp_path / "own.tsv", "--output", tmp_path / "v") == 0
    run = normalize(tmp_path, ["my knees hurt", "headache"], "--vocabulary", tmp_path / "v")
    assert run.read("concepts")["concept_id"].to_pylist() == ["MY:1", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no source"),
        (["--obo", "absent.obo"], "cannot read absent.obo"),
        (["--obo", "x", "--umls-sources", "MSH"], "--umls"),
    ],
)
def test_vocab_build_refuses_in_one_line(tmp_path, capsys, options, message):
    assert situs("vocab", "build", *options, "--output", tmp_path / "v") == 2
    assert message in capsys.readouterr().err and not (tmp_path / "v").exists()


def test_evaluate_scores_each_method(tmp_path, capsys):
    labels = write(
        tmp_path / "labels.parquet",
        text=["knee pain", "sore knees", "rash on my elbow", "headache"],
        concept_ids=[["HP:0030839"], ["HP:0030839"], [], []],
        kind=["phrase", "phrase", "phrase", "term"],
        fold=[0, 0, 0, 1],
    )
    cuis = write(tmp_path / "cuis.parquet", text=["sore knee", "zzz", "other"], cui=["C0231749", "C0018681", "C9"])
    (tmp_path / "slips.tsv").write_text("misspelling\tcorrection\nstomack\tstomach\nthere\ttheir\n")
    command = ["evaluate", "concepts", "--labels", labels, "--method", "default", "exact", "--folds", 0]
    assert situs(*command, "--cuis", cuis, "--misspellings", tmp_path / "slips.tsv", "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert report["methods"]["default"]["all"]["f1"] == 100
    assert report["methods"]["exact"]["phrase"] == pytest.approx(
        {"accuracy": 200 / 3, "precision": 100, "recall": 50, "f1": 200 / 3}
    )
    assert (report["cuis"]["items"], report["cuis"]["accuracy"], report["misspellings"]["corrected"]) == (2, 50, 50)
    assert situs(*command) == 0 and "exact          66.7  100.0   50.0   66.7" in capsys.readouterr().out
    assert situs("evaluate", "concepts", "--labels", cuis) == 2 and "concept_ids" in capsys.readouterr().err
