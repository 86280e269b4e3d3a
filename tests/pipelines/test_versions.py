"""A night that appends never brings back an older version of a document."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.transforms.io.inputs.versions import SCHEMA, Versions
from situs.transforms.io.manifest import Manifest
from situs.transforms.io.runs import Run


def superseded(*nights):
    """For each night of (id, version) rows and a column's name, which rows an earlier night has overtaken."""
    latest, found = SCHEMA.empty_table(), []
    for rows, column in nights:
        keys = pa.Table.from_pylist([{"id": id_, "version": version} for id_, version in rows], SCHEMA)
        versions = Versions.of(keys, column, latest)
        latest = versions.latest
        found.append(versions.is_superseded.tolist())
    return found


@given(st.lists(st.lists(st.tuples(st.sampled_from("abc"), st.integers(8, 11)), max_size=4), max_size=4))
def test_a_document_is_superseded_when_an_earlier_night_sent_a_later_version(nights):
    def highest(id_, nights):
        return max((version for rows in nights for other, version in rows if other == id_), default=0)

    expected = [[highest(id_, [rows]) < highest(id_, nights[:i]) for id_, _ in rows] for i, rows in enumerate(nights)]
    assert superseded(*(([(id_, str(version)) for id_, version in rows], "version") for rows in nights)) == expected


@pytest.mark.parametrize(
    ("first", "second", "column", "is_superseded"),
    [
        ("2021-03-04 10:00", "2021-03-04 09:00", "Updated At", True),
        ("2021-03-04 10:00+02:00", "2021-03-04 09:00+00:00", "updated_at", False),
        ("01/04/2021", "02/03/2021", "updated_at", True),
        ("02/03/2021", "01/04/2021", "updated_at", False),
        ("2021-03-04", "2021-03-04", "updated_at", False),
        ("2021-03-04", None, "updated_at", False),
        (None, "2021-03-04", "updated_at", False),
        ("2021-03-04", "final", "updated_at", False),
        ("2021-03-04", "2020-01-01", "signed_at", False),
    ],
)
def test_dates_are_compared_as_in_one_input(first, second, column, is_superseded):
    day_first = ("other", "31/01/2021")
    found = superseded(([("a", first), day_first], "updated_at"), ([("a", second)], column))
    assert found[1] == [is_superseded]


def test_a_night_without_versions_forgets_none():
    nights = ([("a", "3")], "version"), ([("a", None)], None), ([("a", None)], "version"), ([("a", "1")], "other")
    assert superseded(*nights, ([("a", "2"), (None, "1")], "version"))[-1] == [True, False]


@pytest.fixture
def night(situs, tmp_path):
    """Appends a CSV file to one run. Gives the run's texts, and its rejects."""
    folder = tmp_path / "runs/latest"

    def run(*lines, options=()):
        (tmp_path / "in.csv").write_text("\n".join(lines) + "\n")
        appending = "--output", folder, "--previous", folder.parent, "--append", "--overwrite"
        situs("notes", "--input", tmp_path / "in.csv", *appending, *options)
        columns = {"texts": ["note_id", "text"], "rejects": ["note_id", "reason"]}
        return [sorted(zip(*Run.open(folder).read(*each).to_pydict().values())) for each in columns.items()]

    return run


def test_older_versions_are_rejected_even_after_a_deletion_or_an_unchanged_text(night):
    header = "id,version,text"
    night(header, "a,2,new", "b,1,same", "c,1,first", "d,1,first")
    night(header, "b,3,same", "c,2,second", "c,3,", "d,2,second")
    texts, rejects = night(header, "a,1,", "b,2,between", "c,2,second", "d,1,first")
    assert texts == [("a", "new"), ("b", "same"), ("d", "second")]
    assert rejects == [(id_, "older version") for id_ in "abcd"]


def test_an_older_note_that_is_cut_into_rows_is_one_reject(night):
    header = "note_id,line,contact_date_real,note_text"
    night(header, "a,1,60001,Seen.", "a,2,60003,Addendum.", "b,1,60001,Seen.")
    texts, rejects = night(header, "a,1,60001,Seen.", "a,2,60002,Draft.", "b,1,60001,Seen.", "b,2,60002,Well.")
    assert [text.split() for _, text in texts] == [["Seen.", "Addendum."], ["Seen.", "Well."]]
    assert rejects == [("a", "older version")]


@pytest.mark.parametrize(("options", "text"), [((), "old"), (("--keep", "version"), "new")])
def test_a_run_of_an_earlier_release_has_the_versions_that_it_kept(night, tmp_path, options, text):
    night("id,version,text", "a,2,new", options=options)
    manifest = Manifest.read(folder := str(tmp_path / "runs/latest"))
    del manifest.rows["latest_versions"]
    manifest.replace(files={}).write(folder)
    assert night("id,version,text", "a,1,old", options=options)[0] == [("a", text)]
