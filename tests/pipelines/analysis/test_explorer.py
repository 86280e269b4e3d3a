"""`situs explore` on the demo, against DuckDB."""

import csv
import html
import io
import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.errors import SitusError
from situs.pipelines.cli import main
from situs.pipelines.cli.explore import Explore
from situs.pipelines.explore import open_pages
from situs.pipelines.synthetic import generate_notes
from situs.review.access import Access
from situs.review.explorer.addresses import read_selection
from situs.review.explorer.note_index import NoteIndex
from situs.review.explorer.question_index import QuestionIndex
from situs.review.explorer.request import _parts_of_names
from situs.review.pages.selection import Selection
from situs.review.server import create_app
from situs.transforms.io.runs import Run

from .selections import Figures, Oracle, connect, is_shown_as

MARKUP = "<img src=x onerror=alert(1)>"


class Site:
    def __init__(self, run, analysis, scratch, store=None):
        options = Explore(run=str(run), analysis=analysis and str(analysis), store=store)
        self.client = create_app(Access(token="secret"), open_pages(options, "secret", lambda: scratch)).test_client()

    def get(self, address, code=200, **query):
        address = f"{address}?{urlencode({'token': 'secret', **query})}" if "token=" not in address else address
        response = self.client.get("/" + address.replace("&amp;", "&"), follow_redirects=True)
        assert response.status_code == code, response.text[-600:]
        return response

    def total(self, address, **query):
        return int(re.search(r'id="total">([\d,]+)', self.get(address, **query).text)[1].replace(",", ""))

    def rows(self, job, **query):
        return list(csv.DictReader(io.StringIO(self.get(f"{job}.csv", **query).data.decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def notes(demo):
    return Site(demo / "notes", demo / "analysis", None)


@pytest.fixture(scope="module")
def questions(demo):
    return Site(demo / "questions", demo / "questions-analysis", None)


@pytest.fixture(scope="module")
def database(demo):
    return connect(demo / "notes", demo / "analysis")


def column(database, query, *values):
    return [row[0] for row in database.execute(query, values).fetchall()]


def fields_of(address):
    return read_selection(urlsplit(address).query).fields()


def counts_on(page, unit="documents"):
    return sorted((text, address) for text, own, address in Figures(page).figures if own == unit)


def test_every_count_of_notes_opens_that_many(notes, demo):
    operation = {"procedure": "cholecystectomy", "operation": "cholecystectomy", "approach": "laparoscopic"}
    pages = [notes.get(""), notes.get("surgeon", surgeon="surgeon04"), notes.get("operation", **operation)]
    counts = sorted({count for page in (*pages, notes.get("operations")) for count in counts_on(page.text)})
    index = NoteIndex(Run.open(demo / "notes"), Run.open(demo / "analysis"))
    found = (index.find(read_selection(urlsplit(address).query)).wanted.sum() for _, address in counts)
    assert len(counts) > 1000
    assert [count for count, total in zip(counts, found) if not is_shown_as(total, count[0], "documents")] == []
    for text, address in counts[::300]:
        assert is_shown_as(notes.total(address), text, "documents")


@pytest.mark.parametrize("page", ["surgeons", "operations"])
def test_the_directories_equal_an_independent_query(page, notes, demo):
    oracle = Oracle(demo / "notes", demo / "analysis")
    figures = [each for each in Figures(notes.get(page).text).figures if each[1] != "name"]
    assert len(figures) > 10
    assert all(is_shown_as(oracle.value(unit, fields_of(address)), text, unit) for text, unit, address in figures)


EVENT = "note_id in (select note_id from events where not negated and {})"
STEP = "note_id in (select note_id from note_steps where {})"
FACT = "note_id in (select note_id from facts where {})"
TEXT = "note_id in (select note_id from texts where regexp_matches(text, '{}', 'i'))"
CHOLECYSTECTOMY = "note_id in (select note_id from note_procedures where procedure = 'cholecystectomy')"


@pytest.mark.parametrize(
    ("asked", "condition"),
    [
        (
            "cholecystectomies where the cystic duct was clipped",
            CHOLECYSTECTOMY
            + " and "
            + EVENT.format("(anatomy = 'cystic duct' or 'CHO12' in steps) and instrument = 'clip'"),
        ),
        (
            "lap appendectomies by surgeon04 with the mesoappendix left out",
            "surgeon_id = 'surgeon04' and approach = 'laparoscopic' and "
            + STEP.format("step = 'APP11' and status = 'missing'"),
        ),
        (
            "cholecystectomy without a critical view",
            CHOLECYSTECTOMY + " and not " + FACT.format("variable = 'critical_view' and value = 'yes'"),
        ),
        ("blood loss over 20 ml", FACT.format("variable = 'blood_loss' and number > 20")),
        (
            "appendectomies where the appendix was stapled",
            EVENT.format("(anatomy = 'appendix' or 'APP12' in steps) and instrument = 'stapler'")
            + " and procedure = 'appendectomy'",
        ),
        ("perforated", "note_id in (select note_id from findings where finding = 'perforated' and not negated)"),
        ('"recovery room" -vicryl', TEXT.format(r"\brecovery\W+room\b") + " and not " + TEXT.format(r"\bvicryl\b")),
        ("irrigat* in {year}", TEXT.format(r"\birrigat") + " and year(date) = {year}"),
    ],
)
def test_a_search_in_plain_words_finds_what_a_query_does(asked, condition, notes, database):
    (year,) = column(database, "select min(year(date)) + 1 from notes")
    expected = column(database, f"select note_id from notes where {condition.format(year=year)}")
    listing = notes.get("ask", **{"for": asked.format(year=year)})
    assert expected and notes.total(listing.request.full_path[1:]) == len(expected)
    assert sorted(row["note_id"] for row in notes.rows("notes", **listing.request.args)) == sorted(expected)


@pytest.mark.parametrize(
    ("asked", "read"),
    [
        ("the cystic duct was stapled", {"structure": "cystic duct", "instrument": "stapler"}),
        ("appendectomy, mesoappendix was not divided", {"step": "APP11", "status": "not_done"}),
        ("cholangiogram not done in cholecystectomies", {"step": "CHO11", "status": "not_done"}),
        ("not prepped, after 2021-12", {"kind": "prep", "status": "not_done", "since": "2022-01"}),
        ("notes with no drain", {"variable": "drain", "value": "not yes"}),
        ("converted to open", {"variable": "converted", "value": "yes"}),
        ("the appendix, without a stapler", {"words": "appendix -stapler"}),
    ],
)
def test_plain_words_are_read_as_conditions(asked, read, notes):
    fields = fields_of(notes.client.get("/ask", query_string={"token": "secret", "for": asked}).location)
    assert {name: fields[name] for name in fields.keys() - {"procedure", "operation", "further"}} == read


def test_a_download_has_each_notes_facts(notes, database):
    rows = notes.rows("notes", procedure="cholecystectomy")
    expected = column(database, "select note_id from facts where variable = 'critical_view' and value = 'yes'")
    assert expected and {row["note_id"] for row in rows if row["critical_view"] == "yes"} == set(expected)


def test_a_word_of_a_surgeons_name_stands_for_it_unless_another_has_it():
    surgeons = [(name, Selection(surgeon=name)) for name in ("Chen, W", "Dr Ann Lee", "Dr Bo Lee")]
    found = {word: each.surgeon for word, each in _parts_of_names(surgeons)}
    assert found == {"chen": "Chen, W", "ann": "Dr Ann Lee", "bo": "Dr Bo Lee"}


def test_the_form_keeps_a_search_as_it_is(notes):
    """Even the conditions that it has no menu for."""
    search = {"procedure": "appendectomy", "operation": "appendectomy", "further": "true", "other_than": "surgeon01"}
    search |= {"step": "APP11", "status": "expected", "variable": "blood_loss", "value": ">12.5", "words": "the"}
    page = notes.get("notes", **search).text
    chosen = re.findall(r'name="with" value="([^"]*)"', page) + re.findall(r'value="([^"]*)" selected', page)
    sent = [("token", "secret"), ("words", "the"), *(("with", html.unescape(each)) for each in chosen)]
    assert dict(notes.get(f"search?{urlencode(sent)}").request.args) == search | {"token": "secret"}


def test_a_list_is_newest_first_and_its_pages_hold_each_note_once(notes, database):
    query = "select note_id from notes where surgeon_id = 'surgeon04' and procedure = 'cholecystectomy'"
    expected = column(database, f"{query} order by date desc, note_id")
    search = {"surgeon": "surgeon04", "procedure": "cholecystectomy"}
    pages = (notes.get("notes", **search, page=number + 1).text for number in range(-(-len(expected) // 25)))
    assert [id_ for page in pages for id_ in re.findall(r'class="id"[^>]*>([^<]*)', page)] == expected


def test_a_note_opens_whole_with_its_evidence_and_its_nearest_notes(notes, database):
    listing = notes.get("notes", step="APP11", status="documented").text
    page = notes.get(re.search(r'class="id" href="([^"]*)', listing)[1])
    id_, shown = page.request.args["id"], re.search(r'(?s)<p class="text">(.*?)</p>', page.text)[1]
    (text,) = column(database, "select text from texts where note_id = ?", id_)
    assert html.unescape(re.sub(r"<sup>.*?</sup>|<.*?>", "", shown)) == text
    (start,) = column(
        database,
        "select start from note_steps s join events using (event_id) where s.note_id = ? and step = 'APP11'",
        id_,
    )
    assert f'<u class="found"><a id="at-{start}"' in shown and f'href="#at-{start}"' in page.text
    nearest = re.findall(r">(synthetic-\d+)</a>", page.text.partition('class="nearest"')[2])
    assert nearest == column(database, "select similar_note_id from similar_notes where note_id = ? order by rank", id_)
    both = notes.get(re.search(r'href="([^"]*)">side by side', page.text)[1]).text
    assert both.count('<p class="text">') == 2 and nearest[0] in both


def test_a_pasted_note_has_the_gaps_that_situs_check_prints(notes, situs, tmp_path):
    text = "PROCEDURE: Laparoscopic appendectomy.\n\nDESCRIPTION: The abdomen was prepped. The appendix was stapled."
    (tmp_path / "note.txt").write_text(f"{text} {MARKUP}")
    printed = situs("check", tmp_path / "note.txt").partition("\nGaps\n")[2]
    page = notes.client.post("/check?token=secret", data={"text": f"{text} {MARKUP}".replace("\n", "\r\n")}).text
    gaps = [f"{kind} {what}" for kind, what in re.findall(r"<li><b>(.*?)</b> (.*?)</li>", page)]
    assert gaps and gaps == [line.strip() for line in printed.splitlines()]
    assert MARKUP not in page
    assert notes.client.post("/check?token=secret", data={"text": "x" * 50_001}).status_code == 400


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("notes", {"since": "last year"}),
        ("notes", {"colour": "red"}),
        ("notes", {"part": "knee"}),
        ("notes", {"narrated": "perhaps"}),
        ("notes", {"outcome": "age"}),
        ("notes.csv", {"words": "?"}),
        ("ask", {"for": "drain or stapler"}),
        ("ask", {"for": "appendectomy over 20"}),
        ("document", {"id": MARKUP}),
        ("surgeon", {"surgeon": "nobody"}),
        ("operation", {}),
    ],
)
def test_what_cannot_be_shown_is_explained(path, query, notes):
    assert re.search(r'role="alert">\w', notes.get(path, 400, **query).text)


def test_every_page_is_under_the_guards(notes, questions):
    for client in (notes.client, questions.client):
        paths = [rule.rule for rule in client.application.url_map.iter_rules() if "<" not in rule.rule]
        for path in paths:
            assert client.get(path).status_code == 403
            assert client.get(f"{path}?token=secret", headers={"Host": "elsewhere.example"}).status_code == 403
    policy = notes.get("").headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'" in policy and "form-action 'self'" in policy
    assert "form-action 'none'" in notes.get("label/").headers["Content-Security-Policy"]


def test_an_earlier_link_is_opened_with_the_new_token(notes):
    opened = notes.get("ask", **{"for": "http://127.0.0.1:8642/notes?token=old&surgeon=surgeon04&page=2"})
    assert dict(opened.request.args) == {"token": "secret", "surgeon": "surgeon04"}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """With no analysis, and no date."""
    folder = tmp_path_factory.mktemp("hostile")
    rows = [
        {"note_id": f"=1+{n}&{MARKUP}", "surgeon_id": f"@{MARKUP}", "text": f"{MARKUP} {text}", "ward": "-2+3", "x": -2}
        for n, text in enumerate(generate_notes(6)["text"].to_pylist())
    ]
    pq.write_table(pa.Table.from_pylist(rows), folder / "notes.parquet")
    assert (
        main(["notes", "--input", f"{folder}/notes.parquet", "--output", f"{folder}/run", "--keep", "ward", "x"]) == 0
    )
    return Site(folder / "run", None, str(folder / "analysis"), folder / "labels.db")


def test_text_stays_text_on_each_page_and_in_the_download(hostile):
    listing = hostile.get("notes", words="onerror", finding=MARKUP).text + hostile.get("notes", words="onerror").text
    note = hostile.get(re.search(r'class="id" href="([^"]*)', listing)[1]).text
    pages = [listing, note, hostile.get("surgeons").text, hostile.get("surgeon", surgeon=f"@{MARKUP}").text]
    assert all("<img" not in page and "&lt;img" in page for page in pages)
    row = hostile.rows("notes")[0]
    assert [row[name] for name in ("note_id", "surgeon_id", "ward", "x")] == [
        f"'=1+0&{MARKUP}", f"'@{MARKUP}", "'-2+3", "-2"
    ]  # fmt: skip


def test_a_wrong_reading_leads_to_its_word_in_the_labelling_page(hostile):
    page = hostile.get("document", id=f"=1+2&{MARKUP}").text
    start, address = re.search(r'id="at-(\d+)" href="([^"]*)', page).groups()
    path, _, place = html.unescape(address).partition("#")
    assert dict(parse_qsl(place)) == {"document": f"=1+2&{MARKUP}", "offset": start}
    assert "<script" in hostile.get(path).text
    assert json.loads(hostile.get("label/api/project").text)["job"] == "notes"


def test_the_report_does_not_wait_for_the_index_and_a_list_says_why_that_failed(demo, monkeypatch):
    def damaged(*_):
        raise SitusError("A part is damaged.")

    monkeypatch.setattr(QuestionIndex, "_read_complaints", damaged)
    site = Site(demo / "questions", demo / "questions-analysis", None)
    assert Figures(site.get("").text).figures
    assert "A part is damaged." in site.get("questions", code=400).text
    monkeypatch.undo()
    assert site.total("questions") == Run.open(demo / "questions").manifest.rows["questions"]


def test_a_run_with_no_operation_opens(situs, tmp_path):
    pq.write_table(pa.table({"note_id": ["a"], "text": ["The chest x-ray is normal."]}), tmp_path / "notes.parquet")
    situs("notes", "--input", tmp_path / "notes.parquet", "--output", tmp_path / "run")
    site = Site(tmp_path / "run", None, str(tmp_path / "analysis"))
    assert (site.total("notes", words="x-ray"), site.total("notes", kind="prep")) == (1, 0)
    assert "Not an operation" in site.get("document", id="a").text


def test_an_outcome_opens_only_the_notes_that_its_rate_is_of(situs, tmp_path):
    """An operation with no name is in no rate."""
    course = "DESCRIPTION OF PROCEDURE: The patient was prepped and draped. An incision was made. The skin was closed."
    texts = [f"PROCEDURE: Appendectomy.\n{course}", course, f"PROCEDURE: Appendectomy.\n{course} She woke."]
    pq.write_table(pa.table({"note_id": list("abc"), "text": texts, "ssi": [0, 1, None]}), tmp_path / "notes.parquet")
    situs("notes", "--input", tmp_path / "notes.parquet", "--output", tmp_path / "run", "--keep", "ssi")
    situs("analyze", "--run", tmp_path / "run", "--output", tmp_path / "analysis", "--outcome", "ssi")
    site = Site(tmp_path / "run", tmp_path / "analysis", None)
    assert [row["note_id"] for row in site.rows("notes", outcome="ssi")] == ["a"]


def test_the_body_map_equals_an_independent_query(questions, demo):
    database, checked = connect(demo / "questions"), 0
    query = """select count(distinct {}) from sites s join body_parts on part = coalesce(body_part, s.region)
        join phrases p using (phrase_id) join mentions m on m.mention_id = p.mention_id
        where role = 'at' and $part in ('*', whole) and m.status = $status
        and $concept in ('all', coalesce(p.concept_id, p.broader_id, m.concept_id, m.broader_id, ''))"""
    for part in ("*", "head", "lower limb", "leg"):
        page = questions.get("body", part=part).text
        for unit, counted in (("complaints", "phrase_id"), ("documents", "s.question_id")):
            for text, address in counts_on(page, unit):
                (expected,) = database.execute(
                    query.format(counted), {"concept": "all"} | fields_of(address)
                ).fetchone()
                assert is_shown_as(expected, text, unit), address
                assert unit == "complaints" or questions.total(address) == expected
                checked += 1
    assert checked > 60


def test_a_count_of_complaints_opens_that_many(questions):
    counts = counts_on(questions.get("").text, "complaints")
    assert len(counts) > 100
    for text, address in counts[::8]:
        assert f"with {text.split()[0]} such complaint" in questions.get(address).text


def test_a_complaint_in_a_part_is_found_however_it_is_coded(questions, demo):
    query = """select distinct s.question_id from sites s join body_parts on part = body_part
        join phrases p using (phrase_id) join mentions m on m.mention_id = p.mention_id
        where role = 'at' and whole = 'leg' and lower(m.concept_name) = 'pain'"""
    listing = questions.get("ask", **{"for": "leg pain"})
    found = {row["question_id"] for row in questions.rows("questions", **listing.request.args)}
    assert found and found == set(column(connect(demo / "questions"), query))
    assert 'class="found"' in questions.get(re.search(r'class="id" href="([^"]*)', listing.text)[1]).text
