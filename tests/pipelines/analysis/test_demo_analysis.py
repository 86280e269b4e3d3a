"""The demo's results, against what was planted and against queries that share no code with the analysis."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest

from situs.pipelines.cli import main
from situs.pipelines.synthetic import SURGEONS
from situs.transforms.analysis.schemas import NOTE_ANALYSIS, QUESTION_ANALYSIS


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert main(["demo", "--output", str(folder)]) == 0
    return folder


def connect(*folders):
    database = duckdb.connect()
    for table in (path for folder in folders for path in folder.iterdir() if path.is_dir()):
        database.read_parquet(f"{table}/*.parquet").create_view(table.name)
    return lambda query: sorted(database.sql(query).fetchall(), key=repr)


@pytest.fixture(scope="module")
def sql(demo):
    return connect(demo / "notes", demo / "analysis")


@pytest.fixture(scope="module")
def questions_sql(demo):
    return connect(demo / "questions", demo / "questions-analysis")


def test_a_second_demo_also_ends_with_the_report(demo, situs):
    assert situs("demo", "--output", demo).splitlines()[-1] == str(demo / "analysis/report.html")


NOTE_QUERIES = {
    "select surgeon_id, notes, events, words from surgeons": """
        select surgeon_id, count(*), sum((select count(*) from events e where e.note_id = n.note_id)), sum(words)
        from notes n group by all""",
    "select approach, surgeons, notes from operations": """
        select approach, count(distinct surgeon_id), count(*) from notes group by all""",
    "select surgeon_id, approach, event_type, events from surgeon_events": """
        select surgeon_id, approach, event_type, count(*) from events join notes using (note_id) group by all""",
    "select surgeon_id, approach, step, events from surgeon_steps where events > 0": """
        select surgeon_id, approach, step, count(*)
        from (select note_id, unnest(steps) step from events) join notes using (note_id) group by all""",
    "select surgeon_id, approach, step, documented, missing, out_of_order from surgeon_steps": """
        select surgeon_id, approach, step, count_if(status = 'documented'), count_if(status = 'missing'),
        count_if(out_of_order) from note_steps join notes using (note_id) group by all""",
    "select surgeon_id, approach, step, period, notes, missing from surgeon_trends": """
        select surgeon_id, approach, step, year(date) || '-Q' || quarter(date), count(*), count_if(status = 'missing')
        from note_steps join notes using (note_id) group by all""",
    "select surgeon_id, approach, finding, notes from surgeon_findings where notes > 0": """
        select surgeon_id, approach, finding, count(distinct note_id) from findings join notes using (note_id)
        where not negated group by all""",
    "select surgeon_id, approach, step, instrument, notes from surgeon_techniques": """
        select surgeon_id, approach, step, instrument, count(distinct note_id)
        from (select *, unnest(steps) step from events) join notes using (note_id)
        where instrument is not null and not negated group by all""",
    "select surgeon_id, sentence, notes, other_notes from stock_sentences": """
        select surgeon_id, text, n, sum(n) over (partition by text) - n from (
            select surgeon_id, text, count(distinct note_id) n from sentences join notes using (note_id)
            where sentence_id in (select sentence_id from events) group by all
        ) s qualify n >= 3 and n * 10 >= (select count(*) from notes where surgeon_id = s.surgeon_id)""",
    "select cluster_id, size, surgeons, round(agreement * size) from clusters": """
        select cluster_id, count(*), count(distinct surgeon_id),
        list_max(map_values(histogram(event_type || steps::text)))::double
        from cluster_members join events using (event_id, note_id, start, "end") join notes using (note_id)
        group by all""",
    'select cluster_id, representative[start + 1 : "end"], 1.0::double from clusters': """
        select c.cluster_id, text, similarity from clusters c join events on event_id = representative_id
        join cluster_members m using (event_id) where m.cluster_id = c.cluster_id""",
    "select note_id from note_scores": "select note_id from notes",
}


@pytest.mark.parametrize("ours", NOTE_QUERIES)
def test_counts_equal_an_independent_query(sql, ours):
    assert sql(ours) == sql(NOTE_QUERIES[ours]) != []


def test_likeness_is_the_mean_cosine_of_all_pairs(sql):
    ((within, between),) = sql("""
        with told as (
            select note_id, surgeon_id, list(distinct text) said from sentences join notes using (note_id)
            where approach = 'laparoscopic' and sentence_id in (select sentence_id from events) group by all
        ), pairs as (
            select b.surgeon_id = a.surgeon_id same,
            len(list_intersect(a.said, b.said)) / sqrt(len(a.said) * len(b.said)) c
            from told a, told b where a.surgeon_id = 'surgeon08' and a.note_id != b.note_id
        ) select avg(c) filter (same), avg(c) filter (not same) from pairs""")
    assert sql("""
        select likeness_within, likeness_between from surgeon_operations
        where surgeon_id = 'surgeon08' and approach = 'laparoscopic'""") == [pytest.approx((within, between), abs=1e-6)]


def test_the_flags_are_what_was_planted(sql):
    surgeons = [surgeon for surgeon in SURGEONS if surgeon.notes > 2]
    planted = {(surgeon.id, step, "missing") for surgeon in surgeons for step in surgeon.omits}
    planted |= {(surgeon.id, step, "out_of_order") for surgeon in surgeons for step in surgeon.tells_late}
    assert set(sql("select surgeon_id, step, problem from flags")) == planted


def test_the_distinctive_techniques_are_what_was_planted(sql):
    planted = {(s.id, step, used) for s in SURGEONS for step, used in s.technique.items() if used != "stapler"}
    assert set(sql("select surgeon_id, step, instrument from surgeon_techniques where distinctive")) == planted


@pytest.mark.parametrize(("table", "key"), [("regions", "region"), ("complaints", "concept_id, region")])
def test_complaints_equal_an_independent_query(questions_sql, table, key):
    counted = questions_sql(f"select {key}, complaints, questions, negated, hypothetical, broader from {table}")
    assert all(any(row[column] for row in counted) for column in (-1, -2, -3, -4))
    assert counted == questions_sql(f"""
        select {key}, count_if(held), count(distinct question_id) filter (held), count_if(negated),
        count_if(hypothetical and not negated), count_if(held and inexact and concept_id is not null) from (
            select coalesce(p.concept_id, p.broader_id, m.concept_id, m.broader_id) concept_id,
            p.concept_id is null inexact, p.region, p.question_id, negated, hypothetical,
            not (negated or hypothetical) held from phrases p join mentions m using (mention_id)
        ) group by all""")


def test_sentences_cluster_unless_their_complaints_differ(questions_sql):
    clusters = [
        set(row[0])
        for row in questions_sql("""
        select list(text) from cluster_members join sentences using (sentence_id) group by cluster_id""")
    ]
    assert {f"I have had a dull pain in my left knee for {weeks} weeks." for weeks in (3, 6)} in clusters
    assert not any("I have a sharp pain in my right knee." in cluster for cluster in clusters)


def test_the_docs_name_every_table_and_column():
    page = (Path(__file__).parents[3] / "docs/analysis.md").read_text("utf-8")
    for table, schema in (*NOTE_ANALYSIS.items(), *QUESTION_ANALYSIS.items()):
        row = next(line for line in page.splitlines() if line.startswith(f"| `{table}` |"))
        named = row.replace("*cohort*", "procedure operation approach")
        named = re.sub(r"(\w+)_\*", r"\1_rate \1_low \1_high \1_others", named)
        assert set(schema.names) <= set(re.findall(r"\w+", named)), table


@pytest.mark.browser
def test_the_report_opens_in_a_browser_and_asks_for_nothing(demo):
    from playwright.sync_api import sync_playwright

    report, requests, messages = (demo / "analysis/report.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(report)
        flag = page.locator("#flags details").first
        flag.locator("summary").click()
        assert "divide blood supply" in flag.locator("li.missing.critical").first.inner_text()
        assert flag.locator(".text mark.action").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert (requests, messages) == ([report], [])
