import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.labels.note_files import note_tables
from situs.models.labels.question_files import question_tables
from situs.models.labels.records import (
    EventLabel,
    LabelledNote,
    LabelledQuestion,
    MentionLabel,
    RelationLabel,
)
from situs.review.brat import read_folder, write_folder
from situs.review.brat.standoff import Standoff

INJURY = "An injury to the back of my head and neck."
SPANS = (
    "T1\tDISORDER 3 9\tinjury\nT2\tSPATIAL_INDICATOR 10 12\tto\nT3\tANATOMY 17 21\tback\n"
    "T4\tSPATIAL_INDICATOR 22 24\tof\nT5\tANATOMY 28 32\thead\nT6\tANATOMY 37 41\tneck\n"
)
AS_EVENTS = (
    "E1\tSPATIAL_INDICATOR:T2 Trajector:T1 Landmark:T3\n"
    "E2\tSPATIAL_INDICATOR:T4 Trajector:T3 Landmark:T5 Landmark2:T6\n"
)
AS_ARROWS = (
    "R1\tTrajector Arg1:T2 Arg2:T1\t\nR2\tLandmark Arg1:T2 Arg2:T3\t\nR3\tTrajector Arg1:T4 Arg2:T3\n"
    "R4\tLandmark Arg1:T4 Arg2:T5\nR5\tLandmark Arg1:T4 Arg2:T6\n#1\tAnnotatorNotes T1\tunsure\n"
)

texts = st.text("ab é😀\r\n\t\u2028\ufeff", min_size=12, max_size=40)
ids = st.text("aA/.\\: é", min_size=1, max_size=4)
events = st.builds(EventLabel, st.just("OBSERVATION"), negated=st.booleans()) | st.builds(
    EventLabel,
    st.just("ACTION"),
    st.lists(st.sampled_from(["A1", "step 2", "é.3"]), min_size=1, unique=True).map(tuple),
)
spans = st.integers(0, 3).map(lambda place: (3 * place, 3 * place + 3))


def read(text, annotations):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "q.txt").write_bytes(text.encode())
        Path(folder, "q.ann").write_bytes(annotations.encode())
        return read_folder(Path(folder))


def round_trip(job, documents):
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder), job, documents, ())
        return {document.id: document for document in read_folder(Path(folder)).documents}


def solid(text, span):
    """A span as labels have them, which neither starts nor ends with a space."""
    return not text[span[0]].isspace() and not text[span[1] - 1].isspace()


@given(st.lists(ids, min_size=1, max_size=3, unique=True), texts, st.dictionaries(spans, events), st.booleans())
def test_notes_come_back_as_they_went(names, text, labels, complete):
    found = [(*span, label) for span, label in sorted(labels.items()) if solid(text, span)]
    notes = [
        LabelledNote(id=name, text=text, words=found, procedure="own", narrative=(0, 12), complete=complete)
        for name in names
    ]
    assert round_trip("notes", notes) == {note.id: note for note in notes}


@given(texts, st.sets(spans), st.data())
def test_questions_come_back_as_they_went(text, places, data):
    places = sorted(span for span in places if solid(text, span))
    kinds, concepts = (
        st.sampled_from(["disorder", "anatomy", "predicate"]),
        [(None, None), ("HP:1", "A name"), ("4 2%", "B"), ("Situs:1", "C")],
    )
    flags = st.tuples(st.booleans(), st.booleans(), st.sampled_from(["self", "other"]))
    mentions = tuple(
        MentionLabel(
            *span,
            data.draw(kinds),
            *data.draw(flags),
            *data.draw(st.sampled_from(concepts)),
            past=data.draw(st.booleans()),
        )
        for span in places
    )
    pairs = [(one, other) for one in range(len(places)) for other in range(len(places)) if one != other]
    links = st.tuples(st.sampled_from([None, *places]), st.sampled_from(["at", "radiates_to", "denied"]))
    relations = {RelationLabel(*pair, *data.draw(links)) for pair in pairs[::2]}
    question = LabelledQuestion(
        id="q", text=text, regions=[(0, len(text))], mentions=mentions, relations=tuple(relations)
    )
    back = round_trip("questions", [question])["q"]
    assert (back.text, back.regions, back.mentions) == (text, question.regions, mentions)
    assert set(back.relations) == relations


@pytest.mark.parametrize("links", [AS_EVENTS, AS_ARROWS, AS_EVENTS.replace("\n", "\r\n")])
def test_the_second_papers_figure_is_read(links):
    (question,) = read(INJURY, SPANS + links).documents
    words = [INJURY[mention.start : mention.end] for mention in question.mentions]
    found = [(words[r.trajector], INJURY[slice(*r.indicator)], words[r.landmark]) for r in question.relations]
    assert found == [("injury", "to", "back"), ("back", "of", "head"), ("back", "of", "neck")]
    assert question.regions == [(0, len(INJURY))]
    assert not len(question_tables([question])["concepts"])


def test_a_concept_id_is_written_as_brat_requires():
    standoff = Standoff(references={"T1": ("22253000", "Pain"), "T2": ("HP:1", "Pain")})
    assert standoff.write("") == "N1\tReference T1 Situs:22253000\tPain\nN2\tReference T2 HP:1\tPain\n"


def test_other_types_are_counted_and_left_out():
    collection = read(INJURY, SPANS + "T9\tDrug 0 2\tAn\n")
    assert (collection.unknown, len(collection.documents[0].mentions)) == ({"Drug": 1}, 4)


def test_a_sentence_that_gains_a_mention_in_brat_counts_as_labelled(tmp_path):
    question = LabelledQuestion(id="q", text="I have a rash. And a cough. Thanks.", regions=[(0, 14)])
    write_folder(tmp_path, "questions", [question], ())
    (tmp_path / "q.ann").write_text("T1\tDisorder 21 26\tcough\n")
    assert read_folder(tmp_path).documents[0].regions == [(0, 14), (15, 27)]
    write_folder(tmp_path, "questions", [replace(question, text="Short.")], ())
    with pytest.raises(SitusError, match="is not the one"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ("T1\tDisorder 3 9\tinjure", "line 1: the .txt file has other words"),
        ("T1\tDisorder 3 99\tinjury", "line 1: its offsets are no span"),
        ("\ninjury", "line 2: this is not brat's"),
        (SPANS + "T1\tAnatomy 3 9\tinjury", "line 7: an earlier line has the same id"),
        (SPANS + "A1\tNegated T9", "line 7: it refers to an id"),
        (SPANS + "R1\tLocated Arg1:T1 Arg2:T1", "R1 must join different"),
        ("T1\tACTION 3 9\tinjury", "an ACTION has one or more"),
        (SPANS + "T9\tREPORT 0 2\tAn", "either event types"),
    ],
)
def test_a_faulty_file_is_explained_without_quoting_it(annotations, message):
    with pytest.raises(SitusError, match=message) as error:
        read(INJURY, annotations)
    assert "injur" not in str(error.value)


PIECES = ["", "\t", " ", "\n", ":", ";", "0", "9" * 30, "٣", "-1", "T1", "T2", "E1", "R1", "A1\t", "N1\t", "Step", "\0"]
NOTE = "T1\tACTION 3 9\tinjury\nA1\tStep T1 APP01\nT2\tREPORT 17 21;28 32\tback head\nE1\tREPORT:T2\nA2\tNegated E1\n"


@pytest.mark.parametrize("sound", [SPANS + AS_EVENTS + "N1\tReference T1 HP:1\tInjury\n", SPANS + AS_ARROWS, NOTE])
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 4), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_file_gives_label_files_or_a_clear_error(sound, edits):
    for place, length, piece in edits:
        place %= len(sound)
        sound = sound[:place] + piece + sound[place + length :]
    with suppress(SitusError):
        collection = read(INJURY, sound)
        tables = note_tables if collection.job == "notes" else question_tables
        assert tables(collection.documents)["texts"]["text"].to_pylist() == [INJURY]
