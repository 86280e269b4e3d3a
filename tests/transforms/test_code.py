"""Fingerprints watch what runs, and nothing else."""

import shutil

import pytest

from situs.transforms import code
from situs.transforms.jobs import EXTRACTIONS

KINDS = {"parsing": code.parsing_code, "rows": code.row_code, "reading": code.reading_code}
KINDS |= {"analysis": code.analysis_code, "export": code.export_code}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("package")
    for name in ("models", "transforms", "pipelines", "review"):
        ignored = shutil.ignore_patterns("__pycache__", "*.np[yz]", *code.OWN_FINGERPRINT)
        shutil.copytree(code.ROOT / name, root / name, ignore=ignored)
    return root


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        ("models/events/README.md", ""),
        ("models/events/README.txt", ""),
        ("models/events/extractor.py.orig", ""),
        ("pipelines/cli/commands.py", ""),
        ("models/text/parsing/cues.toml", "parsing rows analysis export"),
        ("models/events/procedures/generic.toml", "rows analysis export"),
        ("transforms/io/inputs/survey.py", "reading analysis export"),
        ("transforms/exports/omop.py", "export"),
        ("review/pages/templates/notes.html", "analysis"),
    ],
)
def test_an_edit_redoes_what_it_decides(path, changed, copy, monkeypatch):
    monkeypatch.setattr(code, "ROOT", copy)
    monkeypatch.setattr(code, "_fingerprint", code._fingerprint.__wrapped__)
    before = {kind: function() for kind, function in KINDS.items()}
    with (copy / path).open("a") as file:
        file.write("# edited\n")
    assert [kind for kind, function in KINDS.items() if function() != before[kind]] == changed.split()


def test_no_file_of_the_models_goes_unwatched():
    paths = {path.relative_to(code.ROOT) for path in (code.ROOT / "models").rglob("[!.]*") if path.is_file()}
    unwatched = paths - set(code.running_files("models"))
    assert {path.suffix for path in unwatched if code.OWN_FINGERPRINT.isdisjoint(path.parts)} <= {".pyc", ".md"}


def test_weights_that_belong_to_no_model_are_watched():
    watched = {path.as_posix() for path in code.running_files("models")}
    assert {"models/facts/weights/facts.json", "models/concepts/meaning/weights/ranker.json"} <= watched


@pytest.mark.parametrize("job", EXTRACTIONS.values(), ids=EXTRACTIONS)
def test_what_a_job_declares_exists(job):
    assert all([job.analysis(), job.report(), job.omop_terms(), job.fhir_resources()])
