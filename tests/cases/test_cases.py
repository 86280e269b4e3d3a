r"""Small texts and what the jobs' tables must say of them. The `.txt` files here hold the cases.

A line is `TEXT  =>  CHECK; CHECK`, with \n for a line break. A line `[questions]` starts cases for that job, and
`[notes]` whole notes. Under `[notes: NAME]` each text is set inside a short note on that operation.

A check is `KIND KEY OP VALUE`. OP is = or !=, or ~ or !~ for a regular expression in any case.
  notes:      note COLUMN, step ID, fact VARIABLE, finding NAME (yes, no), instrument NAME (yes), also PROCEDURE (yes)
  questions:  status WORD, concept WORD, broader WORD, side WORD, site WORD (its role), region WORD
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.pipelines.cli import main

NOTE = (
    "PROCEDURE: {}.\n\nDESCRIPTION OF PROCEDURE: The patient was anesthetized, prepped and draped. "
    "An incision was made. {} The skin was closed."
)


class Case(NamedTuple):
    id: str
    job: str
    text: str
    checks: list[str]


def read_cases(path):
    job = operation = None
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if section := re.fullmatch(r"\[(notes|questions)(?:: (.+))?\]", line):
            job, operation = section.groups()
        elif line and not line.startswith("#"):
            text, checks = line.replace("\\n", "\n").split("  =>  ")
            text = NOTE.format(operation, text) if operation else text
            yield Case(id=f"{path.name}:{number}", job=job, text=text, checks=checks.split("; "))


CASES = [case for path in sorted(Path(__file__).parent.glob("*.txt")) for case in read_cases(path)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A job's rows, by case and table. Each job runs once, on all its cases."""

    @cache
    def rows_of(job):
        folder, id_column = tmp_path_factory.mktemp(job), f"{job[:-1]}_id"
        documents = [{id_column: case.id, "text": case.text} for case in CASES if case.job == job]
        pq.write_table(pa.Table.from_pylist(documents), folder / "cases.parquet")
        assert main([job, "--input", str(folder / "cases.parquet"), "--output", str(folder / "run")]) == 0
        rows = defaultdict(lambda: defaultdict(list))
        for file in (folder / "run").glob("[a-z]*/*.parquet"):
            for row in pq.read_table(file).to_pylist():
                rows[row.get(id_column)][file.parent.name].append(row)
        return rows

    return rows_of


def where(rows, **equal):
    return [row for row in rows if all(row[column] == value for column, value in equal.items())]


def note_values(tables, text, kind, key):
    match kind:
        case "note":
            return [row[key] for row in tables["notes"]]
        case "step":
            return [row["status"] for row in where(tables["note_steps"], step=key)]
        case "fact":
            return [row["value"] for row in where(tables["facts"], variable=key)]
        case "finding":
            return ["no" if row["negated"] else "yes" for row in where(tables["findings"], finding=key)]
        case "instrument":
            return ["yes" for _ in where(tables["events"], instrument=key, negated=False)]
        case "also":
            return ["yes" for _ in where(tables["note_procedures"], procedure=key)]
    raise ValueError(f"No check is of the kind {kind}")


def question_values(tables, text, kind, key):
    start = text.index(key)
    mentions = [row for row in tables["mentions"] if row["start"] < start + len(key) and start < row["end"]]
    complaints = [row for row in mentions if row["kind"] != "anatomy"]
    if kind == "status":
        return [row["status"] for row in complaints]
    if kind == "site":
        return [site["role"] for row in mentions for site in where(tables["sites"], mention_id=row["mention_id"])]
    phrases = [phrase for row in complaints for phrase in where(tables["phrases"], mention_id=row["mention_id"])]
    column = {"concept": "concept_name", "broader": "broader_name", "side": "laterality", "region": "region"}[kind]
    return [row[column] for row in mentions + phrases if row.get(column) is not None]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_the_case_holds(case, run):
    tables, values = run(case.job)[case.id], {"notes": note_values, "questions": question_values}[case.job]
    assert tables[case.job], "The text was rejected"
    for check in case.checks:
        kind, key, negative, operator, wanted = re.fullmatch(r"(\w+) (.+?) (!?)([=~]) (.+)", check).groups()
        found = [str(value) for value in values(tables, case.text, kind, key)]
        holds = any(re.search(wanted, value, re.I) if operator == "~" else value == wanted for value in found)
        assert holds != bool(negative), f"{case.text}\nwanted {check}, and got {found}"
