import csv

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry, Source
from situs.pipelines.cli import main

# The fields of OMOP CDM 5.4. DuckDB ignores the length of a varchar, hence the checks.
NOTE_NLP = """
CREATE TABLE note_nlp (
    note_nlp_id integer NOT NULL PRIMARY KEY,
    note_id integer NOT NULL,
    section_concept_id integer,
    snippet varchar(250) CHECK (length(snippet) <= 250),
    "offset" varchar(50) CHECK (length("offset") <= 50),
    lexical_variant varchar(250) NOT NULL CHECK (length(lexical_variant) <= 250),
    note_nlp_concept_id integer,
    note_nlp_source_concept_id integer,
    nlp_system varchar(250) CHECK (length(nlp_system) <= 250),
    nlp_date date NOT NULL,
    nlp_datetime timestamp,
    term_exists varchar(1) CHECK (length(term_exists) <= 1),
    term_temporal varchar(50) CHECK (length(term_temporal) <= 50),
    term_modifiers varchar(2000) CHECK (length(term_modifiers) <= 2000)
)"""
CONCEPT = {
    "concept_id": [11, 12, 13, 14, 15, 16, 17],
    "concept_name": ['5" wide', "Fever", "Pain in left leg", "Same code elsewhere", "Appendectomy", "A step", "Pain"],
    "vocabulary_id": ["HPO", "HPO", "ICD10CM", "ICD10", "SNOMED", "Situs", "SNOMED"],
    "concept_code": ["HP_0012531", "0001945", "M79.605", "M79.605", "80146002", "appendectomy/APP12", "22253000"],
    "standard_concept": [None, "S", None, "S", "S", "S", "S"],
}
IDS = "lexical_variant, note_nlp_concept_id, note_nlp_source_concept_id"


@pytest.fixture
def select(tmp_path):
    def load(columns):
        path, database = tmp_path / "out/NOTE_NLP.csv", duckdb.connect()
        database.execute(NOTE_NLP)
        assert path.read_text().split("\n")[0].split(",") == database.table("note_nlp").columns
        database.execute(f"COPY note_nlp FROM '{path}' (FORMAT csv, HEADER)")
        return database.execute(f"SELECT {columns} FROM note_nlp ORDER BY note_nlp_id").fetchall()

    return load


def write_table(path, columns):
    if path.suffix == ".parquet":
        pq.write_table(pa.table(columns), path)
    elif path.stem.isupper():  # as Athena writes it
        path.write_text(
            "".join("\t".join(str(v or "") for v in row) + "\n" for row in [columns, *zip(*columns.values())])
        )
    else:
        pa.table(columns).to_pandas().rename(columns=str.upper).to_csv(path, index=False, encoding="utf-8-sig")
    return path


@pytest.mark.parametrize("flag", ["negated", "hypothetical", "other"])
def test_only_the_writers_own_complaints_exist(flag, questions, export, select):
    export("omop", questions({5: f"A [fever|{flag}], and [pain] in my [left leg|in]."}))
    assert select('note_id, "offset", lexical_variant, term_exists, note_nlp_concept_id') == [
        (5, "2", "fever", "N", 0),
        (5, "13", "pain", "Y", 0),
        (5, "24", "left leg", "Y", 0),
    ]
    assert {"cui=C0030193", "laterality=left", "site=left leg"} < set(select("term_modifiers")[1][0].split("; "))


def test_a_broader_concept_says_so(questions, export, select):
    export("omop", questions({1: "[cyst], [pain] in my [ear|in], [fever]"}))
    broader = [
        dict(pair.split("=") for pair in row.split("; ")).get("broader_id") for (row,) in select("term_modifiers")
    ]
    assert broader == ["SITUS:cyst", "HP:0012531", None, None]


def test_a_past_complaint_exists_and_is_marked(questions, export, select):
    export("omop", questions({5: "A [fever|past], no [cough|negated], now [pain] in my [ear|in]."}))
    assert select("term_exists, term_temporal") == [("Y", "past"), ("N", None), ("Y", "present"), ("Y", None)]


def test_notes(notes, export, select, tmp_path):
    export("omop", notes, "--concept", write_table(tmp_path / "CONCEPT.csv", CONCEPT))
    assert select('"offset", lexical_variant, term_exists, note_nlp_concept_id') == [
        ("0", "Laparoscopic\nappendectomy", "Y", 15),
        ("77", "stapled", "Y", 16),
        ("97", "used", "N", 0),
        ("44", "inflamed", "Y", 0),
        ("58", "perforated", "N", 0),
    ]


@pytest.mark.parametrize("name", ["CONCEPT.csv", "concept.csv", "concept.parquet"])
def test_concept_ids_come_from_the_users_table(name, questions, export, select, tmp_path):
    run = questions({1: "[fever], [pain] in my [left leg|in]"})
    export("omop", run, "--concept", write_table(tmp_path / name, CONCEPT))
    assert select(IDS) == [("fever", 12, 12), ("pain", 0, 13), ("left leg", 0, 0)]


def test_a_source_concept_maps_to_a_standard_one(questions, export, select, tmp_path):
    maps = {"concept_id_1": [13, 13, 13], "concept_id_2": [21, 22, 23]}
    maps |= {"relationship_id": ["Is a", "Maps to", "Maps to"], "invalid_reason": [None, "D", None]}
    tables = ("--concept", write_table(tmp_path / "CONCEPT.csv", CONCEPT))
    tables += ("--concept-relationship", write_table(tmp_path / "CONCEPT_RELATIONSHIP.csv", maps))
    export("omop", questions({1: "[pain] in my [left leg|in]"}), *tables)
    assert select(IDS)[0] == ("pain", 23, 13)


def test_a_vocabulary_adds_snomed_codes(questions, export, select, tmp_path):
    entry = Entry(id="UMLS:C0030193", name="Pain", group="disorder", cui="C0030193", snomed="22253000")
    build_vocabulary([Source((), [entry])], tmp_path / "umls")
    concept = write_table(tmp_path / "CONCEPT.csv", CONCEPT)
    export("omop", questions({1: "[pain]"}), "--concept", concept, "--vocabulary", tmp_path / "umls")
    assert select(IDS) == [("pain", 17, 17)]


def test_any_text_fits_its_columns(questions, export, select):
    awkward = 'a, "b"\r\n\\.\né\0'
    export("omop", questions({1: f"[{awkward}] [{'x' * 300}] [{'y; negated=true' * 200}|in]"}))
    rows = select("lexical_variant, term_modifiers")
    assert [words for words, _ in rows[:2]] == [awkward.replace("\0", " "), "x" * 250]
    assert "negated=true" not in rows[1][1]


def test_row_ids_follow_note_ids_and_not_parts(questions, export, select):
    export("omop", questions({10: "[fever] [pain]", "009": "[pain]", 3: "Nothing."}), "--first-id", 100)
    assert select("note_nlp_id, note_id") == [(100, 9), (101, 10), (102, 10)]


@pytest.mark.parametrize(
    ("ids", "message"),
    [(["a1", "2"], "1 of the 2 values of question_id are not"), (["07", "7"], "same number"), ([2**31], "--bigint")],
)
def test_ids_that_omop_cannot_hold_are_refused(ids, message, questions, export, tmp_path):
    assert message in export("omop", questions(dict.fromkeys(ids, "[pain]")), status=2)
    assert not (tmp_path / "out").exists()


def test_ids_may_come_from_a_kept_column_or_be_big(questions, export, tmp_path):
    export("omop", questions({"a": "[pain]"}, number=[2.0**40]), "--note-id-column", "number", "--bigint")
    assert f"\n1,{2**40}," in (tmp_path / "out/NOTE_NLP.csv").read_text()


def test_a_wrong_concept_file_is_named(questions, export, tmp_path):
    run, path = questions({1: "[pain]"}), tmp_path / "concept.csv"
    assert "is not a file" in export("omop", run, "--concept", path, status=2)
    path.write_text("concept_id,name\n1,a\n")
    assert 'no column "vocabulary_id"' in export("omop", run, "--concept", path, status=2)


def test_a_real_run_loads(export, select, tmp_path):
    text = "I have pain in my left leg."
    pq.write_table(pa.table({"id": [4], "text": [text]}), tmp_path / "in.parquet")
    assert main(["questions", "--input", str(tmp_path / "in.parquet"), "--output", str(tmp_path / "run")]) == 0
    export("omop", tmp_path / "run")
    assert select("snippet, lexical_variant, term_exists")[0] == (text, "pain", "Y")


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_other_ids_are_numbered_with_a_table_that_maps_them_back(questions, export, tmp_path):
    run = questions({"10000032-DS-22": "[fever]", "10000032-DS-21": "[pain]"})
    assert "--first-note-id" in export("omop", run, status=2)
    export("omop", run, "--first-note-id", 500)
    ids = {row["note_id"]: row["note_source_value"] for row in read_csv(tmp_path / "out/NOTE_ID_MAP.csv")}
    assert ids == {"500": "10000032-DS-21", "501": "10000032-DS-22"}
    found = {ids[row["note_id"]]: row["lexical_variant"] for row in read_csv(tmp_path / "out/NOTE_NLP.csv")}
    assert found == {"10000032-DS-21": "pain", "10000032-DS-22": "fever"}
    export("omop", questions({1: "[pain]"}), "--overwrite")
    assert not (tmp_path / "out/NOTE_ID_MAP.csv").exists()


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t=", "\0="])
def test_no_cell_is_a_formula(start, questions, export, tmp_path):
    export("omop", questions({f"{start}id": f"{start}SUM(1) [{start}pain]"}), "--first-note-id", 1)
    [row], [pair] = (read_csv(tmp_path / "out" / name) for name in ("NOTE_NLP.csv", "NOTE_ID_MAP.csv"))
    assert {row["snippet"][0], row["lexical_variant"][0], pair["note_source_value"][0]} == {"'"}


def test_facts_are_terms(facts, export, tmp_path):
    export("omop", facts)
    rows = list(csv.DictReader((tmp_path / "out/NOTE_NLP.csv").open(newline="")))
    assert [(row["note_nlp_id"], row["term_exists"], row["term_modifiers"]) for row in rows[1:3]] == [
        ("2", "N", "kind=fact; variable=drain; value=no"),
        ("3", "Y", "kind=fact; variable=blood_loss; value=50; unit=mL"),
    ]
