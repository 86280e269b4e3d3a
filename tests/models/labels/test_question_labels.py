import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.labels.markup import read_marked_notes, unmark_note, unmark_question
from situs.models.labels.question_files import question_tables, read_questions
from situs.models.labels.records import Marks, MentionLabel, RelationLabel
from situs.models.learning.scores import Tally
from situs.models.spatial.noise import careless
from situs.models.spatial.scoring import compare, items

TEXT = "Hello. No pain in my knee."
TABLES = {
    "sentences": {"start": [7], "end": [26]},
    "mentions": {"mention_id": ["p", "k"], "start": [10, 21], "end": [14, 25], "kind": ["disorder", "anatomy"]},
    "relations": {"trajector_id": ["p"], "landmark_id": ["k"], "indicator_start": [15], "indicator_end": [17]},
}


def read(folder, path=".", **changes):
    for name, columns in TABLES.items():
        columns = {column: values for column, values in (columns | changes.get(name, {})).items() if values}
        ids = {"question_id": [7] * len(next(iter(columns.values())))}
        pq.write_table(pa.table(ids | columns), folder / f"{name}.parquet")
    return read_questions(folder / path, lambda ids: {"7": TEXT})


@pytest.mark.parametrize("path", [".", "relations.parquet"])
def test_label_files_are_read_and_what_they_lack_stays_unknown(tmp_path, path):
    (example,) = read(tmp_path, path, mentions={"negated": [True, False]})
    assert example.mentions[0] == MentionLabel(10, 14, "disorder", negated=True, hypothetical=None, experiencer=None)
    assert example.relations == [RelationLabel(0, 1, (15, 17))]
    assert (example.regions, example.marks, example.fold) == ([(7, 26)], Marks.SITES | Marks.KINDS, None)


def test_a_compound_may_have_nan_for_its_indicator(tmp_path):
    (example,) = read(tmp_path, relations={"indicator_start": [float("nan")], "indicator_end": [float("nan")]})
    assert example.relations == [RelationLabel(0, 1, None)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"path": "nowhere"}, "does not exist"),
        ({"mentions": {"kind": None}}, 'no column "kind"'),
        ({"mentions": {"kind": ["drug", "anatomy"]}}, "unknown kind"),
        ({"mentions": {"laterality": [None, "up"]}}, "unknown laterality"),
        ({"mentions": {"end": [14, 99]}}, "does not fit its text"),
        ({"mentions": {"start": ["10", "21"]}}, "whole number"),
        ({"mentions": {"text": ["pain", "hip"]}}, "does not fit its text"),
        ({"relations": {"landmark_id": ["x"]}}, "names a mention"),
        ({"sentences": {"question_id": [8]}}, "none of the texts"),
    ],
)
def test_bad_labels_get_one_clear_line(tmp_path, changes, message):
    with pytest.raises(SitusError, match=message):
        read(tmp_path, **changes)


def test_markup():
    example = unmark_question("No {pain!} <in> the [back] <of 2:3,4> my [head] or [neck], but her [knee] *hurts^:5*.")
    assert example.document.text == "No pain in the back of my head or neck, but her knee hurts."
    assert example.mentions[0] == MentionLabel(3, 7, "disorder", negated=True, past=False)
    assert example.mentions[5] == MentionLabel(53, 58, "predicate", experiencer="other", past=False)
    assert example.relations == [
        RelationLabel(*each) for each in [(0, 1, (8, 10)), (1, 2, (20, 22)), (1, 3, (20, 22)), (5, 4, None)]
    ]


def test_a_marked_note_has_its_words_types_and_steps():
    note = unmark_note("No drain was [placed P_ACTION negated]. Both were [stapled APP11+APP12].")
    assert [(note.text[start:end], label.name, label.negated) for start, end, label in note.words] == [
        ("placed", "P_ACTION", True),
        ("stapled", "APP11+APP12", False),
    ]


def test_a_wrong_mark_is_refused_with_its_place(tmp_path):
    (tmp_path / "notes.txt").write_text("# A comment\nIt was [cut APP06].\n\nIt was [cut ACTION].\n")
    with pytest.raises(SitusError, match=r"paragraph 2 of notes\.txt is wrong: an ACTION has one or more"):
        read_marked_notes(tmp_path)


@given(st.lists(st.sampled_from([*"{}[]<>*!?^:, 012aİ", "{a}", "[b]", "<in>", "<of 1:2>"])).map("".join))
def test_any_markup_gives_labels_that_fit_or_a_clear_error(line):
    try:
        example = unmark_question(line)
    except SitusError:
        return
    assert all(0 <= mention.start < mention.end <= len(example.document.text) for mention in example.mentions)
    assert all(example.mentions[relation.landmark].kind == "anatomy" for relation in example.relations)
    assert len(careless(example).document.text) == len(example.document.text)


def test_scoring_allows_for_boundaries_and_counts_each_role_once():
    wanted = unmark_question("sharp {pain} <in 1:2,3> my [left arm] and [leg]")
    found = unmark_question("{sharp pain} <in> my left [arm] and [leg]")
    tally = Tally()
    compare(tally, wanted, items(wanted, found.mentions, found.relations))
    assert tally.score("trajector") == tally.score("indicator") == tally.score("disorder") == (1, 1, 1)
    assert tally.score("triple") == tally.score("landmark") == (1, 1, 2)
    score = tally.score("triple")
    assert (score.precision, score.recall, score.f1) == pytest.approx((100, 50, 66.667), abs=0.001)


@pytest.mark.parametrize("status", ["current", "past", "denied", "hypothetical", "other"])
def test_a_status_is_kept_in_markup_and_in_files(status, tmp_path):
    mark = {"current": "", "past": "~", "denied": "!", "hypothetical": "?", "other": "^"}[status]
    question = unmark_question(f"a {{rash{mark}}} <on> the [arm]", "q")
    for name, table in question_tables([question]).items():
        pq.write_table(table, tmp_path / f"{name}.parquet")
    (read,) = read_questions(tmp_path, lambda _: {"q": question.text})
    assert [mention.status for mention in read.mentions] == [status, None]
    assert read.marks == Marks.EVERYTHING


def test_one_file_may_label_complaints_alone(tmp_path):
    file, texts = tmp_path / "complaints.parquet", {"a": "I feel dizzy", "b": "Thank you"}
    rows = {"question_id": ["a", "b"], "start": [7, None], "end": [12, None], "status": ["past", None]}
    pq.write_table(pa.table(rows), file)
    dizzy, thanks = read_questions(file, lambda _: texts)
    assert [(mention.span, mention.status) for mention in dizzy.mentions] == [((7, 12), "past")]
    assert (thanks.mentions, thanks.regions, thanks.marks) == ([], [(0, 9)], Marks.ALL_PREDICATES)
    pq.write_table(pa.table(rows | {"status": ["gone", None]}), file)
    with pytest.raises(SitusError, match="row 1: the label has an unknown status"):
        read_questions(file, lambda _: texts)
