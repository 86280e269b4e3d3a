"""The demo's results, against what was planted and against queries that share no code with the analysis."""

import re
from pathlib import Path

import pytest

from situs.pipelines.synthetic import SURGEONS
from situs.review.pages import notes_report, questions_report
from situs.transforms.analysis.schemas import COMPLAINT_COUNTS, NOTE_ANALYSIS, QUESTION_ANALYSIS

from .selections import Oracle, connect, linked


def querying(*folders):
    database = connect(*folders)
    return lambda query: sorted(database.sql(query).fetchall(), key=repr)


@pytest.fixture(scope="module")
def sql(demo):
    return querying(demo / "notes", demo / "analysis")


@pytest.fixture(scope="module")
def questions_sql(demo):
    return querying(demo / "questions", demo / "questions-analysis")


def test_a_second_demo_also_ends_with_the_explorer_and_the_report(demo, situs):
    *_, explore, _, _, report = situs("demo", "--output", demo).splitlines()
    assert explore == f"situs explore --run {demo}/notes --analysis {demo}/analysis"
    assert report == str(demo / "analysis/report.html")


NOTE_QUERIES = {
    "select surgeon_id, notes, events, words from surgeons": """
        select surgeon_id, count(*), sum((select count(*) from events e where e.note_id = n.note_id)), sum(words)
        from notes n group by all""",
    "select procedure, approach, surgeons, notes from operations": """
        select procedure, approach, count(distinct surgeon_id), count(*) from notes group by all""",
    "select surgeon_id, procedure, approach, event_type, events from surgeon_events": """
        select surgeon_id, procedure, approach, event_type, count(*)
        from events join notes using (note_id) group by all""",
    "select surgeon_id, procedure, approach, step, events from surgeon_steps where events > 0": """
        select surgeon_id, procedure, approach, step, count(*)
        from (select note_id, unnest(steps) step from events) join notes using (note_id) group by all""",
    "select surgeon_id, procedure, approach, step, documented, missing, out_of_order from surgeon_steps": """
        select surgeon_id, procedure, approach, step, count_if(status = 'documented'),
        count_if(status = 'missing'), count_if(out_of_order)
        from note_steps join notes using (note_id, procedure) group by all""",
    "select surgeon_id, procedure, approach, step, period, notes, missing from surgeon_trends": """
        select surgeon_id, procedure, approach, step, year(date) || '-Q' || quarter(date), count(*),
        count_if(status = 'missing') from note_steps join notes using (note_id, procedure) group by all""",
    "select surgeon_id, procedure, approach, finding, notes from surgeon_findings where notes > 0": """
        select surgeon_id, procedure, approach, finding, count(distinct note_id)
        from findings join notes using (note_id) where not negated group by all""",
    "select surgeon_id, procedure, approach, step, instrument, notes from surgeon_techniques": """
        select surgeon_id, procedure, approach, step, instrument, count(distinct note_id)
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
    "select surgeon_id, approach, variable, notes from surgeon_facts where notes and value = 'yes'": """
        select surgeon_id, approach, variable, count(*) from facts join notes using (note_id)
        where value = 'yes' group by surgeon_id, procedure, approach, variable""",
    "select note_id from note_scores": "select note_id from notes",
}


@pytest.mark.parametrize("ours", NOTE_QUERIES)
def test_counts_equal_an_independent_query(sql, ours):
    assert sql(ours) == sql(NOTE_QUERIES[ours]) != []


def test_likeness_is_the_mean_cosine_of_all_pairs(sql):
    ((within, between),) = sql("""
        with told as (
            select note_id, surgeon_id, list(distinct text) said from sentences join notes using (note_id)
            where procedure = 'appendectomy' and approach = 'laparoscopic'
            and sentence_id in (select sentence_id from events) group by all
        ), pairs as (
            select b.surgeon_id = a.surgeon_id same,
            len(list_intersect(a.said, b.said)) / sqrt(len(a.said) * len(b.said)) c
            from told a, told b where a.surgeon_id = 'surgeon08' and a.note_id != b.note_id
        ) select avg(c) filter (same), avg(c) filter (not same) from pairs""")
    assert sql("""
        select likeness_within, likeness_between from surgeon_operations
        where surgeon_id = 'surgeon08' and procedure = 'appendectomy'
        and approach = 'laparoscopic'""") == [pytest.approx((within, between), abs=1e-6)]


def test_the_flags_are_what_was_planted(sql):
    surgeons = [surgeon for surgeon in SURGEONS if surgeon.notes > 2]
    planted = {(surgeon.id, step, "missing") for surgeon in surgeons for step in surgeon.omits}
    planted |= {(surgeon.id, step, "out_of_order") for surgeon in surgeons for step in surgeon.tells_late}
    planted |= {
        ("surgeon03", "critical_view", "fact"),
        ("surgeon10", "drain", "fact"),
        ("surgeon05", "CHO14", "missing"),
    }
    planted |= {("surgeon05", "CHO14", "recent_change"), ("surgeon11", "CHO12", "recent_change")}
    slight = {("surgeon12", "APP05", "recent_change"), ("surgeon05", "CHO14", "missing")}
    assert set(sql("select surgeon_id, coalesce(step, variable), problem from flags")) | slight == planted | slight


def test_the_outcome_goes_with_its_cause_and_not_with_what_is_only_confounded(sql):
    associated = sql("select procedure, variable from outcomes where associated")
    assert associated == [("appendectomy", "perforation"), ("cholecystectomy", "spillage")]
    assert sql("""select crude_low > 2 * crude_others, difference_low < 0 and 0 < difference_high from outcomes
        where procedure = 'cholecystectomy' and variable = 'drain'""") == [(True, True)]


def test_the_distinctive_techniques_are_what_was_planted(sql):
    planted = {(s.id, step, used) for s in SURGEONS for step, used in s.technique.items() if used != "stapler"}
    found = sql("select surgeon_id, step, instrument from surgeon_techniques where distinctive and step like 'APP%'")
    assert set(found) == planted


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
        named = named.replace("*measure*", "measure step variable value name")
        named = named.replace("*counts*", " ".join(name for name in COMPLAINT_COUNTS if f"`{name}`" in page))
        named = re.sub(r"(\w+)_\*", r"\1_rate \1_low \1_high \1_others", named)
        assert set(schema.names) <= set(re.findall(r"\w+", named)), table


def test_every_figure_of_the_questions_report_equals_an_independent_query(demo):
    folders = demo / "questions", demo / "questions-analysis"
    mistakes, checked = Oracle(*folders).mistakes(questions_report(linked(*folders)))
    assert not mistakes and checked > 100


def test_every_figure_of_the_notes_report_equals_an_independent_query(demo):
    folders = demo / "notes", demo / "analysis"
    mistakes, checked = Oracle(*folders).mistakes(notes_report(linked(*folders)))
    assert not mistakes and checked > 3000
