"""The manual's examples run, and its tables of columns are true."""

import re
import shlex
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from situs.pipelines import cli
from situs.pipelines.cli.commands import COMMANDS
from situs.pipelines.cli.parsing import parse
from situs.pipelines.synthetic import generate_notes, sample_questions
from situs.transforms.io.tables import BODY_PARTS, INTERNAL_TABLES, NOTE_TABLES, QUESTION_TABLES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"^ *```{language}\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(code, id=f"{page.stem}-{i}")
        for page in pages
        for i, code in enumerate(pattern.findall(page.read_text()))
    ]


def commands(code):
    lines = code.replace("\\\n", " ").splitlines()
    found = (shlex.split(line, comments=True) for line in lines if re.match(r"\s*(\.venv/bin/)?situs ", line))
    return [words[1:] for words in found]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the README's commands have been run, as they are written there."""
    folder = tmp_path_factory.mktemp("docs")
    pq.write_table(generate_notes(60), folder / "notes.parquet")
    pq.write_table(sample_questions(), folder / "questions.parquet")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for block in blocks("sh", PAGES[:1]):
            for command in commands(*block.values):
                assert cli.main(command) == 0
    return folder


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, folder, monkeypatch):
    monkeypatch.chdir(folder)
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize("query", blocks("sql", [page for page in PAGES if page.stem != "labelling"]))
def test_queries_find_rows(query, folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert duckdb.sql(query).fetchall()


@pytest.mark.parametrize("code", [block for block in blocks("sh") if commands(*block.values)])
def test_commands_have_the_options_shown(code):
    for command in commands(code):
        assert parse(COMMANDS, "situs", command).execute


@pytest.mark.parametrize("schemas", [NOTE_TABLES, QUESTION_TABLES, {"body_parts": BODY_PARTS}])
def test_the_tables_page_lists_each_column(schemas):
    sections = dict(re.findall(r"### (\w+)\n(.*?)(?=\n##)", (ROOT / "docs/tables.md").read_text(), re.DOTALL))
    ids = {"note_id", "question_id"}
    for table in schemas.keys() - INTERNAL_TABLES:
        listed = re.findall(r"\w+", " ".join(re.findall(r"^\| (`.*?) \|", sections[table], re.MULTILINE)))
        assert set(listed) - ids == set(schemas[table].names) - ids, table


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("recipes/*/README.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], anchor
