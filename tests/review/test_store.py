import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

from situs.models.errors import SitusError
from situs.models.labels.records import EventLabel
from situs.review.labelling.anchor import Anchor
from situs.review.labelling.figures import agreements, kappa, tallies
from situs.review.labelling.store import Entry, Store
from situs.review.labelling.stored_labels import StoredLabels

NOTE = Anchor("n'1", "It was \0 stapled 😀 and removed.", (0, 31))
STAPLED, SEEN = EventLabel("ACTION", ("APP11", "APP12")), EventLabel("OBSERVATION", negated=True)


@pytest.fixture
def store(tmp_path):
    return Store.open(tmp_path / "a b?" / "labels.db", create_for="notes")


def give(store, label, who="Ann", anchor=NOTE, start=9, procedure="appendectomy"):
    store.record(who, "active", procedure, [Entry(anchor, start, start + 7, label, SEEN)], reason="UNIFORM")


def held(store, texts=None):
    return [label for note in StoredLabels.of(store, texts).documents for _, _, label in note.words]


def test_a_label_records_who_when_and_how_with_its_text(store):
    give(store, STAPLED)
    ((who, at, mode, reason),) = store.query("SELECT who, at, mode, reason FROM standing")
    assert (who, mode, reason) == ("Ann", "active", "UNIFORM")
    assert datetime.fromisoformat(at).tzinfo
    assert list(store.anchors()) == [NOTE]
    assert store.path.stat().st_mode & 0o077 == 0


def test_the_last_label_holds_and_undo_brings_back_the_one_before(store):
    give(store, STAPLED)
    give(store, SEEN, "Bo")
    assert held(store) == [SEEN]
    assert store.undo("Bo", "appendectomy").label == SEEN
    assert held(store) == [STAPLED]
    assert store.undo("Bo", "appendectomy") is None
    assert store.query("SELECT who, mode FROM decisions") == [("Ann", "active"), ("Bo", "active"), ("Bo", "undo")]
    assert store.query("SELECT count(*) FROM labels") == [(2,)]


def test_labels_of_a_changed_or_absent_text_are_set_aside_and_reported(store):
    give(store, STAPLED)
    give(store, SEEN, anchor=Anchor("n2", "It was a hernia."))
    stored = StoredLabels.of(store, {NOTE.id: NOTE.text + " Addendum."})
    assert not stored.documents
    assert stored.notices() == [
        "Set aside: 1 label on 1 document whose text has changed. The store keeps them.",
        "Set aside: 1 label on 1 document not among these documents. The store keeps them.",
    ]
    assert held(store, {NOTE.id: NOTE.text}) == [STAPLED]


def test_a_note_takes_the_procedure_that_it_was_last_labelled_as(store):
    give(store, EventLabel("ACTION", ("GEN07",)), procedure="generic")
    give(store, SEEN, start=0, procedure="generic")
    give(store, STAPLED, start=23)
    assert held(store) == [SEEN, STAPLED]
    assert "1 label on 1 document since labelled as another procedure" in StoredLabels.of(store).notices()[0]


def test_a_confirmed_label_survives_a_kill_in_the_middle_of_the_next(store):
    script = (
        "import sys, time\n"
        "from situs.review.labelling.anchor import Anchor\n"
        "from situs.models.labels.records import EventLabel\n"
        "from situs.review.labelling.store import Entry, Store\n"
        "store = Store.open(sys.argv[1])\n"
        "entries = [Entry(Anchor('n', 'x' * 99), at, at + 1, EventLabel('REPORT')) for at in range(99)]\n"
        "while True:\n"
        "    store.record('Ann', 'batch', 'generic', entries, reason='CLUSTER')\n"
        "    print(flush=True)\n"
    )
    with subprocess.Popen([sys.executable, "-c", script, store.path], stdout=subprocess.PIPE) as writer:
        assert all(writer.stdout.readline() for _ in range(5))
        writer.kill()
    sizes = Store.open(store.path).query("SELECT count(*) FROM standing GROUP BY decision")
    assert len(sizes) >= 5
    assert set(sizes) == {(99,)}
    assert store.query("PRAGMA integrity_check") == [("ok",)]


def test_writers_at_the_same_time_lose_nothing(store):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: give(Store.open(store.path), SEEN, f"p{number % 4}", start=number), range(24)))
    assert len(store.standing([NOTE.key])) == 24


def test_accuracy_is_kept_apart_by_mode_and_counts_unticked_members_as_wrong(store):
    give(store, STAPLED)
    give(store, SEEN, start=0)
    entries = [Entry(Anchor(str(number), "stapled"), 0, 7, STAPLED, STAPLED) for number in range(9)]
    store.record("Ann", "batch", "appendectomy", entries, reason="CLUSTER", unticked=1)
    active, batch, _ = tallies(store, "appendectomy").values()
    assert (active.right_types, active.judged, active.right_steps, active.actions) == (1, 2, 0, 1)
    assert (batch.decisions, batch.right, batch.judged, batch.right_steps, batch.actions) == (1, 9, 10, 9, 9)
    assert batch.steps == {"APP11": 9, "APP12": 9}


def test_agreement_is_over_what_both_have_labelled(store):
    for start, anns, bos in [(0, SEEN, SEEN), (9, STAPLED, STAPLED), (23, STAPLED, SEEN)]:
        give(store, anns, start=start)
        give(store, bos, "Bo", start=start)
    give(store, SEEN, start=17)
    (agreement,) = agreements(store, "appendectomy")
    assert (agreement.labellers, agreement.items, agreement.same) == (("Ann", "Bo"), 3, 2)
    assert agreement.kappa == pytest.approx(0.4)
    assert kappa([("a", "a")]) is None


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "format version 3"),
        ("PRAGMA application_id = 0", "something else"),
        ("UPDATE store SET job = 'questions'", "labels of questions"),
    ],
)
def test_another_kind_of_database_is_refused(store, statement, message):
    with closing(sqlite3.connect(store.path, isolation_level=None)) as db:
        db.execute(statement)
    with pytest.raises(SitusError, match=message):
        Store.open(store.path, create_for="notes")


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (file := tmp_path / "notes.csv").write_text("id,text\n" * 100)
    with pytest.raises(SitusError, match="cannot be used as a label store"):
        Store.open(file, create_for="notes")
    assert file.read_text() == "id,text\n" * 100
