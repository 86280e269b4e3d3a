"""Files as record systems, lakes and spreadsheets really export them."""

import bz2
import datetime
import gzip
import json
import struct
import sys
import textwrap
import uuid
import zlib
from base64 import b85encode

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.transforms.io.inputs import InputOptions, Survey, read_rows, read_texts
from situs.transforms.io.inputs.lines import join_texts

TEXTS = {"1": 'A 5" port, in C:\\temp,\nwas "placed".', "2": "Café skin closed.", "30": "No drain."}
FRAME = pd.DataFrame({"note_id": [1, 2, 30], "text": list(TEXTS.values())})
CSV = FRAME.to_csv(index=False)
NOTE = (
    "PROCEDURE: Laparoscopic appendectomy\nFINDINGS: The appendix was inflamed and the cecum was normal\n"
    "No abscess was seen.\nThe mesoappendix was divided with a stapler, and the appendix was removed in a bag."
)


def rows(path, columns=("id", "text"), pieces=1, **options):
    survey = Survey(InputOptions(path=str(path), **options))
    tables = [table for piece in survey.pieces(pieces) for table in piece.read()]
    assert sum(map(len, tables)) == survey.documents
    return [tuple(row.values()) for table in tables for row in table.select(list(columns)).to_pylist()]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for line in lines:
            sheet.append(line)
    workbook.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.CSV.bz2", bz2.compress(CSV.encode())),
        ("a.jsonl.zst", pa.compress(FRAME.to_json(orient="records", lines=True).encode(), "zstd", asbytes=True)),
        ("a.json", FRAME.to_json(orient="records")),
        ("a.json", FRAME.to_json(orient="records", indent=2)),
        ("a.json", FRAME.to_json()),
        ("a.json", FRAME.to_json(orient="table", index=False, indent=1)),
        ("a.csv", "Operative notes\n\n" + CSV),
        ("a.csv", "Operative notes, March 2021\nExported:,2021-04-01\n# By: the team, again\n,\n" + CSV),
        ("a.csv", "Report,March\n" + CSV),
        ("a.csv", "Text\n\n" + CSV),
        ("a.csv", CSV.replace("text", "text,surgeon_id").rstrip()),
        ("a.csv", "sep=;\n" + FRAME.to_csv(index=False, sep=";")),
        ("a.csv", FRAME[:1].to_csv(index=False) + FRAME[1:].to_csv(index=False)),
        ("a.csv", CSV.replace("text", "text,surgeon_id").replace("closed.", "closed.,S1")),
        (
            "a.csv",
            CSV.replace("\\", "\\\\")
            .replace('"""', '\\""')
            .replace('""p', '\\"p')
            .replace('5""', '5\\"')
            .replace('d""', 'd\\"'),
        ),
        ("a.txt", FRAME.to_csv(index=False, sep="\t", lineterminator="\r\n")),
        ("a.txt", CSV),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_ordinary_files_read_the_same(tmp_path, name, content):
    assert dict(rows(write(tmp_path, {name: content}) / name, pieces=2)) == TEXTS


def test_a_workbook_gives_each_visible_sheet_that_has_the_columns(tmp_path):
    header, day = ["Note ID", "Text", "date"], datetime.date(2021, 3, 31)
    path = write_workbook(
        tmp_path / "a.xlsx",
        about=[["Exported on Monday"]],
        march=[["March"], [], header, [1, TEXTS["1"], day], [], [2, TEXTS["2"]]],
        april=[header, [30, TEXTS["30"]], ["007", "x" * 32_767]],
        hidden=[header, [4, "Draft"]],
    )
    write(tmp_path, {"~$a.xlsx": "lock"})
    *found, cut = rows(tmp_path, ["id", "text", "kept.date", "reason"], keep=("date",))
    assert found == [
        ("1", TEXTS["1"], "2021-03-31", None),
        ("2", TEXTS["2"], None, None),
        ("30", "No drain.", None, None),
    ]
    assert cut[0] == "007" and "Excel's limit" in cut[-1]
    assert [row.id("note_id") for row in read_rows(path, ["note_id"])] == ["1", "2", "30", "007"]


@pytest.mark.parametrize(
    "text",
    [
        "Name\tJo Roe\nThe appendix was removed.",
        "Text, call or write to me",
        "Patient\tMRN\nJo Roe\t123\nPROCEDURE: Appendectomy",
        "Procedure:\tAppendectomy\nEBL:\t5",
    ],
)
def test_a_text_with_tabs_or_commas_is_still_one_document(tmp_path, text):
    assert rows(write(tmp_path, {"n1.txt": text})) == [("n1", text)]


@pytest.mark.parametrize("empty", [pd.DataFrame(), pd.DataFrame({"note_id": [], "text": []}), FRAME[:0]])
@pytest.mark.parametrize("kind", ["parquet", "csv", "json"])
def test_an_empty_frame_is_a_shard_or_a_night_with_no_rows(tmp_path, empty, kind):
    options = {"json": {"orient": "records"}}.get(kind, {})
    getattr(empty, f"to_{kind}")(tmp_path / f"0.{kind}", **options)
    assert Survey(InputOptions(path=str(tmp_path)), may_be_empty=True).documents == 0
    getattr(FRAME, f"to_{kind}")(tmp_path / f"1.{kind}", **options)
    assert dict(rows(tmp_path)) == TEXTS


def test_an_empty_folder_may_be_a_night_and_a_missing_one_may_not(tmp_path):
    assert Survey(InputOptions(path=str(tmp_path)), may_be_empty=True).pieces() == []
    with pytest.raises(SitusError, match="does not exist"):
        Survey(InputOptions(path=str(tmp_path / "typo")), may_be_empty=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "id,text,icd9\n7.0,x,540.0\n"), ("a.json", '{"id": 7.0, "text": "x", "icd9": 540.0}')],
)
def test_a_kept_code_stays_as_it_is_written(tmp_path, name, content):
    assert rows(write(tmp_path, {name: content}), ["id", "kept.icd9"], keep=("icd9",)) == [("7", "540.0")]


def test_one_surgeon_stays_one_however_the_name_is_stored(tmp_path):
    write(tmp_path, {"a.csv": "id,surgeon,text\n1,Sé,x\n2, Se\u0301 ,y\n"})
    assert rows(tmp_path, ["surgeon_id"]) == [("Sé",)] * 2


def test_a_leftover_lock_hides_only_what_situs_wrote(tmp_path):
    write(tmp_path, {"a/.situs.lock": "", "a/1.txt": "one", "a/notes/situs-0.parquet": "PAR1", "b/2.txt": "two"})
    assert rows(tmp_path) == [("a/1", "one"), ("b/2", "two")]


def test_files_that_are_passed_over_are_counted(tmp_path):
    write(tmp_path, {"n1.txt": "one", "_n4.txt": "four", "._n1.txt": "fork", "_SUCCESS": "", ".DS_Store": "x"})
    assert Survey(InputOptions(path=str(tmp_path))).skipped == [f"{tmp_path}/_n4.txt"]


def test_many_text_files_are_a_few_tables_and_each_keeps_its_origin(tmp_path):
    write(tmp_path, {f"surgeon=s{i % 2}/{i}.txt": f"note {i}" for i in range(1200)})
    found = rows(tmp_path, ["text", "surgeon_id", "source"], pieces=5)
    assert set(found) == {(f"note {i}", f"s{i % 2}", f"{tmp_path}/surgeon=s{i % 2}/{i}.txt") for i in range(1200)}
    assert len(Survey(InputOptions(path=str(tmp_path))).sources) == 4


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_file_is_described_by_its_content(tmp_path, name):
    def described(content):
        return Survey(InputOptions(path=str(write(tmp_path, {name: content})))).describe()

    assert described("id,text\n1,a" if "csv" in name else "a") != described("id,text\n1,b" if "csv" in name else "b")
    assert described("text\nb") == described("text\nb")


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\b PLAN:}\par I don\'92t hurt.}", "PLAN:\nI don’t hurt."),
        (r"Header {\rtf1 One}{\rtf1 Two \u-10179?\u-8704?} Addendum", "Header \nOne\nTwo 😀\n Addendum"),
        (r"{\rtf1 EBL:\cell 5\row {\strike No }abscess, \strike no \strike0 pus}", "EBL:\t5\nabscess, pus"),
        (r"Braces {and} a \par are no RTF", r"Braces {and} a \par are no RTF"),
    ],
)
def test_rtf_is_converted(tmp_path, stored, text):
    pq.write_table(pa.table({"id": [1], "text": [stored]}), tmp_path / "a.parquet")
    cut = [(1, at // 9 + 1, stored[at : at + 9]) for at in range(0, len(stored), 9)]
    pd.DataFrame(cut, columns=["NOTE_ID", "LINE", "NOTE_TEXT"]).to_parquet(tmp_path / "b.parquet")
    write(tmp_path, {"1.rtf": stored})
    assert rows(tmp_path / "a.parquet") == rows(tmp_path / "b.parquet") == rows(tmp_path / "1.rtf") == [("1", text)]


@pytest.mark.parametrize("pieces", [1, 3])
def test_epic_gives_the_latest_version_and_rejects_a_note_with_lines_missing(tmp_path, pieces):
    lines = ["1,100,1,New text.", "1,99,1,Old", "1,99,2,text.", "1,100,2,More.", "2,5,1,One.", "2,5,3,Three."]
    lines += ["3,6,4,Addendum.", "4,7,1,Twice.", "4,7,1,Twice.", "5,9,1,This.", "5,9,1,That."]
    lines += ["6,10,1,Signed.", "6,11,2,Added."]
    write(tmp_path, {"a.csv": "\n".join(["NOTE_ID,NOTE_CSN_ID,LINE,NOTE_TEXT", *lines])})
    found = rows(tmp_path, ["id", "reason", "text"], pieces)
    assert [(id_, reason or text) for id_, reason, text in found] == [
        ("1", "New text.\nMore."),
        ("1", "older version"),
        ("2", "line numbers have a gap"),
        ("3", "line numbers have a gap"),
        ("4", "Twice."),
        ("5", "line numbers blank or repeated"),
        ("6", "Signed.\nAdded."),
    ]


def test_rows_that_are_lines_stay_lines():
    assert join_texts(NOTE.split("\n")) == NOTE
    assert join_texts(["FINDINGS: The appendix was inflamed", "No abscess."]).endswith("inflamed\nNo abscess.")


@given(st.integers(20, 120), st.sampled_from(["cut", "trimmed", "lines cut", "wrapped"]))
def test_joining_keeps_the_words_however_a_note_was_cut(width, way):
    def cut(text):
        return [text[at : at + width] for at in range(0, len(text), width)]

    texts = {
        "cut": cut(NOTE),
        "trimmed": [row.rstrip(" ") for row in cut(NOTE)],
        "lines cut": [row for line in NOTE.split("\n") for row in cut(line)],
        "wrapped": textwrap.wrap(NOTE, width),
    }[way]
    assert join_texts(texts).split() == NOTE.split()


@pytest.mark.parametrize(
    ("column", "older", "later"),
    [
        ("version", "9", "10"),
        ("last_updated", "2021-03-31T09:00:00+02:00", "2021-03-31T08:00:00Z"),
        ("last_updated", "12/31/2020 11:00 AM", "12/31/2020 1:00 PM"),
        ("last_updated", "12/31/2020", "1/2/2021"),
    ],
)
def test_of_two_texts_the_later_version_is_taken(tmp_path, column, older, later):
    write(tmp_path, {"a.csv": f"id,text,{column}\n1,old,{older}\n2,new,{later}\n"})
    write(tmp_path, {"b.csv": f"id,text,{column}\n1,new,{later}\n2,old,{older}\n"})
    assert sorted(rows(tmp_path, ["text", "reason"])) == [("new", None)] * 2 + [("old", "older version")] * 2
    assert read_texts(InputOptions(path=str(tmp_path))) == {"1": "new", "2": "new"}


def test_without_a_later_version_neither_text_is_taken(tmp_path):
    write(tmp_path, {"a.csv": "id,text,rev\n1,a,1\n1,b,\n2,a,1\n2,b,1\n3,a,1\n3,a,1\n4,,1\n4,a,1\n"})
    reasons = [reason for [reason] in rows(tmp_path, ["reason"], version_column="rev")]
    assert reasons == [*["different texts under one id"] * 4, None, "duplicate id", None, None]


@pytest.mark.parametrize("configuration", [{}, {"delta.columnMapping.mode": "name"}])
def test_a_delta_table_gives_its_current_rows(tmp_path, configuration):
    table = pa.table({"id": [1, 2, 3], "text": ["one", "two", "three"], "surgeon_id": ["a b/c", "a b/c", None]})
    write_deltalake(tmp_path, table, partition_by=["surgeon_id"], configuration=configuration)
    DeltaTable(tmp_path).delete("id = 1")
    DeltaTable(tmp_path).update(new_values={"text": "changed"}, predicate="id = 3")
    expected = {("2", "two", "a b/c"), ("3", "changed", None)}
    for path in [tmp_path] if configuration else [tmp_path, tmp_path / "*/*.parquet"]:
        assert sorted(rows(path, ["id", "text", "surgeon_id"])) == sorted(expected)


def test_a_delta_table_may_gain_columns_and_must_have_its_files(tmp_path, monkeypatch):
    write_deltalake(tmp_path, pa.table({"id": [1], "text": ["one"], "day": ["d1"]}), partition_by=["day"])
    later = pa.table({"id": [2], "text": ["two"], "day": ["d2"], "age": [40]})
    write_deltalake(tmp_path, later, mode="append", schema_mode="merge")
    assert rows(tmp_path, ["id", "kept.age"], keep=("age",)) == [("1", None), ("2", 40)]
    DeltaTable(tmp_path).update(new_values={"text": "changed"}, predicate="id = 2")
    assert rows(tmp_path / "day=d2") == [("2", "changed")]
    next(tmp_path.glob("day=d1/*")).unlink()
    with pytest.raises(SitusError, match="is missing"):
        rows(tmp_path)
    monkeypatch.setitem(sys.modules, "deltalake", None)
    with pytest.raises(SitusError, match=r"situs\[delta\]"):
        rows(tmp_path)


@pytest.mark.parametrize("pieces", [1, 4])
def test_rows_in_a_deletion_vector_are_gone(tmp_path, pieces):
    """Databricks deletes a row by listing it in a bitmap, which deltalake reads and does not write."""
    table, deleted = pa.table({"id": range(10), "text": list("abcdefghij")}), [0, 3, 4, 7]
    write_deltalake(tmp_path, table, configuration={"delta.enableDeletionVectors": "true"})
    bitmap = struct.pack("<IQI IIHHI 4H", 1681511377, 1, 0, 12346, 1, 0, len(deleted) - 1, 16, *deleted)
    name = uuid.UUID(int=7)
    stored = b"\1" + struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    write(tmp_path, {f"deletion_vector_{name}.bin": stored})
    vector = {"storageType": "u", "pathOrInlineDv": b85encode(name.bytes).decode(), "offset": 1}
    vector |= {"sizeInBytes": len(bitmap), "cardinality": len(deleted)}
    log = map(json.loads, (tmp_path / f"_delta_log/{0:020}.json").read_text().splitlines())
    [added] = [action["add"] for action in log if "add" in action]
    actions = [{"remove": {"path": added["path"], "dataChange": True}}, {"add": added | {"deletionVector": vector}}]
    write(tmp_path, {f"_delta_log/{1:020}.json": "\n".join(map(json.dumps, actions))})
    assert "".join(text for _, text in rows(tmp_path, pieces=pieces)) == "bcfgij"


@pytest.mark.parametrize(
    ("marker", "kind"), [("metadata/v1.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")]
)
@pytest.mark.parametrize("path", ["", "t", "t/data", "t/data/day=1/*.parquet"])
def test_other_lake_tables_are_refused_by_name(tmp_path, marker, kind, path):
    write(tmp_path, {f"t/{marker}": "{}", "t/data/day=1/a.parquet": FRAME.to_parquet()})
    with pytest.raises(SitusError, match=f"Apache {kind} table"):
        rows(tmp_path / path)
