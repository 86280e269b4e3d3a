import csv
import io

import pandas as pd
import pytest

from situs.models.facts.agreement import agreement
from situs.pipelines.cli import main

NOTE = "Procedure: Laparoscopic cholecystectomy\nEBL: {} mL\n\nDescription: The cystic duct was clipped and cut. {}"
STORIES = ["A drain was left.", "A drain was left.", "No drain was left.", "The skin was closed.", "=A drain was left."]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    texts = [NOTE.format(10 * number, f"\n\n{story}") for number, story in enumerate(STORIES, 1)]
    pd.DataFrame({"Case No": [f"{n:03}" for n in range(1, 6)], "text": texts}).to_parquet(folder / "notes.parquet")
    paths = ["--input", str(folder / "notes.parquet"), "--output", str(folder / "run")]
    assert main(["notes", *paths, "--id-column", "Case No"]) == 0
    return folder / "run"


@pytest.fixture
def evaluate(run, situs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def against(sheet, *options, code=0):
        (tmp_path / "sheet.csv").write_text(sheet)
        return situs("evaluate", "facts", "--run", run, "--labels", "sheet.csv", *options, code=code)

    return against


def test_an_abstractors_sheet_is_scored_and_its_disagreements_written(evaluate, tmp_path):
    printed = evaluate(
        "Note ID,Drains,EBL (mL),Approach,Reviewer\n1,Y,10,Lap,Ann\n2,yes,<20 cc,lap,Ann\n3,1,30,L,Ann\n"
        "4,N,45,laparoscopic,Ann\n5,,50.0,Lap,Ann\n6,N,5,Open,Ann\n"
    )
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in printed.splitlines() if line}
    assert rows["drain"].startswith("5 3 67% (21% to 94%) 67% (21% to 94%) 0.17 (")
    assert rows["blood_loss"].startswith("5 5 80%")
    assert rows["approach"].endswith("100% (57% to 100%) -")
    assert "1 more are not in the run" in printed and "left out: reviewer" in printed
    written = list(csv.reader((tmp_path / "disagreements.csv").open(encoding="utf-8-sig")))
    assert [row[:5] for row in written[1:]] == [
        ["003", "drain", "1", "no", "No drain was left."],
        ["005", "drain", "", "yes", "'=A drain was left."],
        ["004", "blood_loss", "45", "40", "EBL: 40 mL"],
    ]


def test_blanks_can_be_skipped_and_an_earlier_file_is_kept(evaluate, tmp_path):
    (tmp_path / "disagreements.csv").write_text("verdicts")
    assert "0 disagreements" in evaluate("id,drain,ebl\n1,Y,\n5,,50\n", "--skip-blanks")
    assert (tmp_path / "disagreements.csv").read_text() == "verdicts"


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        ("note_id,drain\n1,maybe\n", "row 1: drain must be Y or N"),
        ("note_id,drain\n1,Y\n1,N\n", "row 2: row 1 has the same id"),
        ("note_id,colour\n1,red\n", "No filled column"),
        ("note_id,drain\n77,Y\n", "None of the labels' ids"),
    ],
)
def test_a_wrong_sheet_is_refused(sheet, problem, evaluate):
    assert problem in evaluate(sheet, code=2)


def test_perfect_agreement_on_few_cases_is_still_uncertain():
    kappa = agreement(["yes", None] * 5, ["yes", None] * 5).kappa
    assert (kappa.value, round(kappa.low, 2), round(kappa.high, 2)) == (1, 0.44, 1)


def test_check_marks_a_note_and_lists_its_facts_and_gaps(situs, monkeypatch):
    text = NOTE.format(20, "The critical view could not be obtained. \x1b[2J Drains: ***")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    printed = " ".join(situs("check").split())
    assert "[divide cystic duct]" in printed and "\x1b" not in printed
    assert 'blood_loss 20 mL "EBL: 20 mL"' in printed
    gaps = printed.partition("Gaps")[2]
    assert "Not done: identify duct and artery" in gaps and "Missing: divide cystic artery" in gaps
    assert "Unfilled: *** in 1 place" in gaps and "drape" not in gaps


def test_check_and_the_sheets_list_the_critical_steps_that_are_unclear(situs, monkeypatch, tmp_path):
    monkeypatch.setattr("situs.models.events.checklist._CLEAR", 2)
    (tmp_path / "note.txt").write_text(NOTE.format(20, ""))
    assert "Unclear: divide cystic duct" in situs("check", tmp_path / "note.txt")
    situs("notes", "--input", tmp_path / "note.txt", "--output", tmp_path / "run")
    situs("export", "facts", "--run", tmp_path / "run", "--output", tmp_path / "sheets")
    [row] = csv.DictReader(io.StringIO((tmp_path / "sheets/all_notes.csv").read_text("utf-8-sig")))
    assert "divide cystic duct" in row["critical_steps_unclear"]


def test_check_says_why_a_note_has_no_operation(situs, tmp_path):
    (tmp_path / "note.txt").write_text("Procedure: Appendectomy, cancelled.")
    assert "cancelled or still to come" in situs("check", tmp_path / "note.txt")
    assert "holds no note" in situs("check", tmp_path / "other.txt", code=2)


def test_a_case_is_a_row_of_the_sheets_which_can_be_compared_again(run, situs, evaluate, tmp_path):
    situs("export", "facts", "--run", run, "--output", tmp_path / "sheets")
    assert {file.name for file in (tmp_path / "sheets").glob("*.csv")} == {"all_notes.csv", "cholecystectomy.csv"}
    sheet = (tmp_path / "sheets/cholecystectomy.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [(row["note_id"], row["drain"], row["blood_loss"]) for row in rows[2:4]] == [
        ("003", "no", "30"),
        ("004", "", "40"),
    ]
    assert rows[4]["drain_evidence"] == "'=A drain was left." and rows[0]["critical_view"] == ""
    assert "divide cystic artery" in rows[0]["critical_steps_missing"]
    assert "\n0 disagreements" in evaluate(sheet)


def test_a_sheet_may_have_the_inputs_id_column_and_headings_that_ask(evaluate):
    printed = evaluate("Case No,Drain placed?,CVS documented (Y/N),Bile spillage,Drain type\n1,Y,N,N,\n3,N,N,N,\n")
    assert [line.split()[:3] for line in printed.splitlines()[3:6]] == [
        ["drain", "2", "1"],
        ["critical_view", "2", "0"],
        ["spillage", "2", "0"],
    ]
    assert "left out: drain_type" in evaluate("id,Drain,Drain type\n1,Y,Blake\n")
