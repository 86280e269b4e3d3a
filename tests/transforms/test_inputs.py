import csv
import datetime
import gzip
import json

import duckdb
import fastparquet
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.transforms.io.inputs import InputOptions, Survey, delimited, read_rows, read_texts
from situs.transforms.io.inputs.repeats import DIFFERENT_TEXTS

TEXTS = {"1": 'The "port"; was placed,\nthen closed.', "2": "Café\r\nskin closed.", "30": "No drain."}
TABLE = pa.table({"note_id": list(TEXTS), "text": list(TEXTS.values())})


def rows(path, columns=("id", "text"), pieces=1, **options):
    tables = [
        table for piece in Survey(InputOptions(path=str(path), **options)).pieces(pieces) for table in piece.read()
    ]
    return [tuple(row.values()) for table in tables for row in table.select(list(columns)).to_pylist()]


def write_csv(path, lines, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(lines)
    return path


@pytest.mark.parametrize(
    "write",
    [
        *(
            lambda path, codec=codec: pq.write_table(TABLE, path, compression=codec, row_group_size=2)
            for codec in ("none", "gzip", "zstd", "brotli", "lz4")
        ),
        *(
            lambda path, kind=kind: pq.write_table(TABLE.set_column(1, "text", TABLE["text"].cast(kind)), path)
            for kind in (pa.large_string(), pa.binary(), pa.string_view(), pa.dictionary(pa.int32(), pa.string()))
        ),
        *(
            lambda path, kind=kind: pq.write_table(TABLE.set_column(0, "note_id", TABLE["note_id"].cast(kind)), path)
            for kind in (pa.int32(), pa.float64(), pa.decimal128(18, 0))
        ),
        lambda path: pq.write_table(TABLE.rename_columns([" Note_ID ", "NOTE_TEXT"]), path),
        lambda path: fastparquet.write(str(path), TABLE.to_pandas().astype(object)),
        lambda path: duckdb.from_arrow(TABLE).write_parquet(str(path)),
    ],
)
def test_parquet_from_any_writer_reads_the_same(tmp_path, write):
    write(tmp_path / "notes [1].parquet")
    assert dict(rows(tmp_path / "notes [1].parquet")) == TEXTS


def test_a_spark_folder_gives_its_partition_columns(tmp_path):
    table = TABLE.append_column("surgeon_id", pa.array(["a/b", None, "007"]))
    pq.write_to_dataset(table, tmp_path, partition_cols=["surgeon_id"])
    for name in ("_SUCCESS", ".part-0.parquet.crc", "empty.parquet"):
        (tmp_path / name).write_bytes(b"crc" * name.endswith("crc"))
    pq.write_table(TABLE[:0], tmp_path / "no-rows.parquet")
    assert dict(rows(tmp_path, ["id", "surgeon_id"])) == {"1": "a/b", "2": None, "30": "007"}
    assert len(rows(tmp_path / "*" / "*.parquet")) == 3


@pytest.mark.parametrize(
    ("name", "written", "options"),
    [
        ("a.csv", {}, {}),
        ("a.CSV", {"delimiter": ";", "encoding": "utf-8-sig"}, {}),
        ("a.tsv", {"delimiter": "\t", "encoding": "utf-16"}, {"encoding": "utf-16"}),
        ("a.csv", {"encoding": "cp1252", "quoting": csv.QUOTE_ALL}, {"encoding": "cp1252"}),
    ],
)
def test_spreadsheets_read_the_same(tmp_path, name, written, options):
    lines = [[], ["Note ID", "Text", ""], *([*row, ""] for row in TEXTS.items()), ["", "", ""], [], ["007", "x", ""]]
    assert dict(rows(write_csv(tmp_path / name, lines, **written), **options)) == TEXTS | {"007": "x"}


def test_a_csv_from_a_frame_with_nulls_has_whole_ids(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["id", "Surgeon", "text"], ["7.0", "12.0", "1.0"], ["7.10", "NULL", "x"]])
    assert rows(path, ["id", "surgeon_id", "text"]) == [("7", "12", "1.0"), ("7.10", None, "x")]


def test_results_inside_the_input_are_not_read(tmp_path):
    for name in ("a.parquet", "out/notes/situs-0.parquet", "out/.situs.lock"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(TABLE, tmp_path / name)
    assert len(rows(tmp_path)) == len(rows(tmp_path / "out" / "notes")) == 3


def test_json_lines_and_text_files_read_the_same(tmp_path):
    (tmp_path / "a.jsonl").write_text("\n\n".join(json.dumps({"id": int(i), "text": t}) for i, t in TEXTS.items()))
    (tmp_path / "texts").mkdir()
    for id_, text in TEXTS.items():
        (tmp_path / "texts" / f"{id_}.txt").write_bytes(text.encode("utf-8-sig"))
    assert dict(rows(tmp_path / "a.jsonl")) == dict(rows(tmp_path / "texts")) == TEXTS


def test_ids_made_from_the_text_survive_reordering(tmp_path):
    first = rows(write_csv(tmp_path / "a.csv", [["text"], ["one"], ["two"], ["one"]]))
    second = rows(write_csv(tmp_path / "b.csv", [["text"], ["new"], ["two"], ["one"], ["one"]]), pieces=3)
    assert len(dict(first)) == 3
    assert set(first) < set(second)


def test_kept_columns_keep_their_type(tmp_path):
    day = datetime.date(2026, 1, 2)
    pq.write_table(TABLE.append_column("Source", pa.array([day] * 3)), tmp_path / "a.parquet")
    assert rows(tmp_path / "a.parquet", ["kept.source"], keep=("source",)) == [(day,)] * 3


def test_a_row_in_another_encoding_is_rejected_alone(tmp_path):
    pq.write_table(pa.table({"id": [1, 2], "text": [b"caf\xe9", b"ok"]}), tmp_path / "a.parquet")
    assert [bool(reason) for [reason] in rows(tmp_path / "a.parquet", ["reason"])] == [True, False]


@given(st.lists(st.sampled_from([*"abcdefgh", None]), max_size=30), st.integers(1, 9), st.integers(1, 9))
def test_pieces_hold_every_row_once_and_mark_repeats(tmp_path_factory, ids, group, pieces):
    folder = tmp_path_factory.mktemp("pieces")
    table = pa.table({"id": pa.array(ids, pa.string()), "text": pa.array(map(str, range(len(ids))), pa.string())})
    pq.write_table(table[:7], folder / "a.parquet", row_group_size=group)
    pq.write_table(table[7:], folder / "b.parquet")
    expected = [(id_, str(i), DIFFERENT_TEXTS if id_ and ids.count(id_) > 1 else None) for i, id_ in enumerate(ids)]
    assert rows(folder, ["id", "text", "reason"], pieces) == expected


def test_a_side_table_is_read_whole_as_text(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["ID", "Blood Loss", "codes"], ["7.0", " 5e+01 ", "A:1; B:2"], ["8", "", ""]])
    first, second = read_rows(path, ["note_id"], aliases={"note_id": ["id"]})
    assert (first.id("note_id"), first.whole_number("blood_loss"), first.codes("codes")) == ("7", 50, ["A:1", "B:2"])
    with pytest.raises(SitusError, match=r"a\.csv, row 2: blood_loss is empty"):
        second.text("blood_loss")


def test_quotation_marks_in_a_database_export_are_text(tmp_path):
    (tmp_path / "a.csv").write_text('id\ttext\n1\t"Bathing" trunk\n2\t"open\n3\t5" long\n')
    assert rows(tmp_path / "a.csv") == [("1", '"Bathing" trunk'), ("2", '"open'), ("3", '5" long')]


@given(
    st.lists(st.sampled_from(["7,a b", "8,NULL", "9", ",c", "", " , ", "id,text", "10,d,"]), max_size=12),
    st.integers(1, 4),
)
def test_rows_are_the_same_with_quoting_and_without(tmp_path, monkeypatch, lines, pieces):
    """A file with no quotation mark is read by Arrow, a block at a time, until a row is irregular."""
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 8)
    for name, first in {"plain.csv": "1,x", "quoted.csv": '1,"x"'}.items():
        (tmp_path / name).write_text("\n".join(["id,text", first, *lines, ""]))
    plain, quoted = (rows(tmp_path / name, ["id", "text", "row"], pieces) for name in ("plain.csv", "quoted.csv"))
    assert plain == quoted


def test_one_row_group_is_spread(tmp_path):
    pq.write_table(pa.table({"id": range(100), "text": ["x"] * 100}), tmp_path / "a.parquet")
    pieces = Survey(InputOptions(path=str(tmp_path))).pieces(4)
    assert [len(piece.positions) for piece in pieces] == [25] * 4


@given(st.integers(1, 20), st.integers(1, 6), st.randoms())
def test_a_note_cut_into_rows_is_joined(tmp_path_factory, width, pieces, random):
    cut = [(int(i), at // width + 1, t[at : at + width]) for i, t in TEXTS.items() for at in range(0, len(t), width)]
    random.shuffle(cut)
    path = tmp_path_factory.mktemp("lines") / "a.parquet"
    pd.DataFrame(cut, columns=["NOTE_ID", "LINE", "NOTE_TEXT"]).to_parquet(path)
    assert sorted(rows(path, pieces=pieces, line_column="LINE")) == sorted(rows(path)) == sorted(TEXTS.items())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            b"NOTE_ID,REPORT_TEXT,PROVIDER\n1,x,y\n",
            "Its columns are NOTE_ID, .* Try --text-column REPORT_TEXT",
        ),
        ("a.csv", b'id,text\n1,"secret', "line 2: .* truncated"),
        ("a.csv", b"id,text\n1,secret, and more\n", "line 2: 3 cells under a header of 2"),
        ("a.csv", b"id,text,surgeon\n1,The secret\nwas kept.,S1\n", "line 3: 2 cells under a header of 3"),
        ("a.csv", b"id,text,surgeon\n1,a,S1\n2,The secret wa", "line 3: .* truncated"),
        ("a.tsv", b'id\ttext\n1\t"The secret wa', "line 2: .* truncated"),
        ("a.csv", b"1,secret\nid,text\n2,b\n", "add a header row"),
        ("a.csv", b"Secret Smith,4471,Appendectomy\nJo Roe,4472,Fine\n", "add a header row"),
        ("a.csv", b"Secret,Jo,Op note,Appendix removed\n", "add a header row"),
        ("a.csv", b"secret_smith;note\n", "add a header row"),
        ("a.txt", b"NOTE_ID\tREPORT_TEXT\n1\tsecret\n", "Try --text-column REPORT_TEXT"),
        ("a.txt", b"1\tThe secret.\n2\tAnother.\n", "add a header row"),
        ("a.csv", b"id,text\na,The secret\nkept\n", "line 3: 1 cells"),
        ("a.json", b'{"Secret": "a", "MRN77": "b"}', "no column"),
        ("a.txt", b"secret caf\xe9", "--encoding cp1252"),
        ("a.json", b'[{"text": "a"},\n{"text": "secret', "line 2: not a JSON object"),
        ("a.json", b'{"id": 1, "text": {"div": "secret"}}', "not text"),
        ("a.csv.gz", gzip.compress(b"id,text\n" + b"1,secret\n" * 99)[:-12], "not a whole gzip file"),
        ("a.zip", b"PK", "Unpack it"),
        ("a.csv", b"1,the secret pain that the patient has\n", "add a header row"),
        ("a.csv", b"id,text\n1,secret caf\xe9\n", "--encoding cp1252"),
        ("a.csv", "id,text\n".encode("utf-16-le"), "--encoding utf-16"),
        ("a.csv", b"id,Text,TEXT\n1,a,b\n", "several columns"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "secret', "line 2: not a JSON object"),
        ("a.parquet", b"PAR1secret", "not a whole Parquet file"),
        ("a.parquet", b"", "is empty"),
        ("a.xlsx", b"PK", "not a workbook"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SitusError, match=message) as caught:
        Survey(InputOptions(path=str(tmp_path / name)))
    assert name in str(caught.value)
    assert "secret" not in str(caught.value).lower()


@given(
    st.sampled_from(["csv", "tsv", "jsonl", "json", "txt", "rtf", "parquet"]),
    st.integers(0, 900),
    st.binary(max_size=3),
    st.booleans(),
)
def test_a_damaged_file_gives_texts_or_a_clear_error(tmp_path, kind, at, junk, truncate):
    path = tmp_path / f"a.{kind}"
    pq.write_table(TABLE, path, compression="none")
    frame = TABLE.to_pandas()
    data = {
        "parquet": path.read_bytes(),
        "jsonl": frame.to_json(orient="records", lines=True).encode(),
        "json": frame.to_json(orient="records", indent=1).encode(),
        "tsv": frame.to_csv(index=False, sep="\t").encode(),
        "rtf": rb"{\rtf1\ansi\uc1{\fonttbl{\f0\fcharset0 Arial;}}\f0 don\'92t \u8217? {\b stop}\par}",
    }.get(kind) or frame.to_csv(index=False).encode()
    at %= len(data)
    path.write_bytes(data[:at] + junk + (b"" if truncate else data[at + len(junk) :]))
    try:
        assert all(isinstance(text, str) for text in read_texts(InputOptions(path=str(path))).values())
    except SitusError as error:
        assert str(path) in str(error)
