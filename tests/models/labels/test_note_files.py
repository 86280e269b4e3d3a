from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from situs.models.labels.markup import unmark_note
from situs.models.labels.note_files import note_tables, read_notes
from situs.models.labels.records import EventLabel

PIECES = ["It was ", "😀 ", "\n", "[cut APP06] ", "[tied APP11+APP12 negated] ", "[seen OBSERVATION]", "[a NOT_EVENT]"]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), st.booleans())
def test_a_note_comes_back_from_its_files_as_it_went(tmp_path, marked, complete):
    note = replace(unmark_note(marked, "n"), procedure="appendectomy", complete=complete)
    for name, table in note_tables([note]).items():
        pq.write_table(table, tmp_path / f"{name}.parquet")
    assert read_notes(tmp_path, lambda _: {"n": note.text}) == [note]


def test_what_a_type_cannot_have_is_passed_over(tmp_path):
    rows = {"note_id": [1, 1], "start": [3, 0], "end": [6, 2], "event_type": ["ACTION", "NOT_EVENT"]}
    rows |= {"steps": [["APP06", "APP06"], ["APP06"]], "negated": [None, True]}
    pq.write_table(pa.table(rows), tmp_path / "events.parquet")
    (note,) = read_notes(tmp_path, lambda _: {"1": "We cut."})
    assert note.words == [(0, 2, EventLabel("NOT_EVENT")), (3, 6, EventLabel("ACTION", ("APP06",)))]
    assert not note.complete
