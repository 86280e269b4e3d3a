"""The shipped models stay near the figures of docs/accuracy.md on its test splits.

It needs the folder of corpora, labels and their scorer: DATA, or else `shared` beside the checkout. The floors are a
few points under the figures, to catch a broken model and not to be tuned against.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

DATA = Path(os.environ.get("DATA") or Path(__file__).parents[2] / "shared")

pytestmark = pytest.mark.skipif(not (DATA / "score.py").exists(), reason="The corpora and labels do not ship")


@pytest.fixture
def scores(situs, tmp_path):
    """Run a job on the documents that a label file has, and score the run."""

    def run_and_score(job, task, label_file):
        labels, id_column = DATA / "labels" / label_file, f"{job[:-1]}_id"
        corpus = pd.read_parquet(DATA / "corpora" / f"{job}.parquet", columns=[id_column, "text"])
        corpus[corpus[id_column].isin(pd.read_parquet(labels)[id_column])].to_parquet(tmp_path / "input.parquet")
        situs(job, "--input", tmp_path / "input.parquet", "--output", tmp_path / "run")
        return json.loads(subprocess.check_output([sys.executable, DATA / "score.py", task, tmp_path / "run", labels]))

    return run_and_score


def test_operations_and_facts(scores):
    found = scores("notes", "facts", "facts.parquet")
    assert found["procedure_accuracy"] >= 92
    assert found["approach_accuracy"] >= 92
    assert found["all"]["f1"] >= 90


def test_steps(scores):
    assert scores("notes", "steps", "sentence_steps.parquet")["all"]["f1"] >= 81


def test_complaints(scores):
    found = scores("questions", "complaints", "complaints.parquet")
    assert found["any"]["f1"] >= 88
    assert found["current"]["f1"] >= 80
