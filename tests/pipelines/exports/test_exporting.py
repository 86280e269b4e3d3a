import shutil


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".situs.lock" and file.is_file()}


def test_a_retry_is_a_success_and_another_export_needs_overwrite(notes, questions, export, tmp_path):
    export("fhir", notes)
    before, other = contents(tmp_path / "out"), questions({1: "[pain]"}, patient_id=[1])
    assert "Nothing was done" in export("fhir", notes)
    assert "--overwrite" in export("fhir", other, status=2)
    assert contents(tmp_path / "out") == before
    export("fhir", other, "--overwrite")
    assert set(contents(tmp_path / "out")) == {"Condition.ndjson", "left_out.csv", "manifest.json"}


def test_the_users_own_files_are_safe(notes, export, tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("Procedure.ndjson", "Condition.ndjson"):
        (tmp_path / "out" / name).write_text("mine")
    assert "Procedure.ndjson exists" in export("fhir", notes, status=2)
    assert set(contents(tmp_path / "out").values()) == {b"mine"}
    export("fhir", notes, "--overwrite")
    assert contents(tmp_path / "out")["Condition.ndjson"] == b"mine"


def test_a_run_is_never_replaced_by_an_export(notes, export, tmp_path):
    shutil.copytree(notes, tmp_path / "out")
    assert "result of `situs notes`" in export("omop", notes, "--overwrite", status=2)
    assert "also read" in export("omop", tmp_path / "out", "--overwrite", status=2)
    assert contents(tmp_path / "out") == contents(notes)


def test_a_failure_midway_leaves_the_folder_as_it_was(questions, export, tmp_path):
    run = questions({1: "[pain]", 2: "[fever]"}, patient_id=[1, 2], day=["2024-01-01", "last spring"])
    assert "spring" not in export("fhir", run, "--date-column", "day", status=2)
    assert not (tmp_path / "out").exists()
    export("fhir", run)
    before = contents(tmp_path / "out")
    export("fhir", run, "--date-column", "day", "--overwrite", status=2)
    assert contents(tmp_path / "out") == before
