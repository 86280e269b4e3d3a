import pytest

from situs.models.labels.question_files import question_tables
from situs.review.labelling.pool import Source
from situs.review.labelling.stored_labels import StoredLabels

TEXTS = ["Hi 😀. I have pain in my left knee.", "I have pain in my left knee.", "My son has a zorp on his elbow."]


@pytest.fixture
def queue(open_queue, question_task):
    return open_queue([Source(f"q{number}", text) for number, text in enumerate(TEXTS)], question_task)


def sentence_with(page, word):
    view = page("next")
    while word not in [each["text"] for each in view["sentences"][view["sentence"]]]:
        view = page.skip(view)
    return view


def exported(queue, table, *columns):
    rows = question_tables(StoredLabels.of(queue.store).documents)[table].to_pylist()
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_batch_gives_each_copy_of_a_sentence_its_mentions_at_its_own_offsets(queue, page_of):
    page = page_of(queue)
    view = page("next", mode="batch")
    assert (view["members"][0]["count"], view["label"]) == (2, None)
    page.answer(view)
    assert exported(queue, "mentions", "question_id", "start", "text") == [
        ("q0", 13, "pain"),
        ("q0", 24, "left knee"),
        ("q1", 7, "pain"),
        ("q1", 18, "left knee"),
    ]
    assert exported(queue, "relations", "trajector_id", "indicator", "landmark_id") == [
        ("q0:m0", "in", "q0:m1"),
        ("q1:m0", "in", "q1:m1"),
    ]


def test_a_line_of_a_batch_is_corrected_once_for_all_its_copies(open_queue, question_task, page_of):
    queue = open_queue([Source(f"q{number}", TEXTS[1]) for number in range(3)], question_task)
    page = page_of(queue)
    view = page("next", mode="batch")
    label = {"type": "sentence", "mentions": view["members"][0]["label"]["mentions"][:1], "relations": []}
    assert page("answer-line", mode="batch", offer=view["offer"], line=0, label=label)["kind"] == "empty"
    assert exported(queue, "mentions", "text") == [("pain",)] * 3


def test_mentions_relations_and_concepts_are_corrected_and_learned_from(queue, page_of):
    page = page_of(queue)
    view = sentence_with(page, "zorp")
    rash = page("concepts", text="rash")[0]
    mentions = [
        {"start": 13, "end": 17, "kind": "disorder", "experiencer": "other", "concept_id": rash["id"]},
        {"start": 25, "end": 30, "kind": "anatomy"},
        {"start": 3, "end": 6, "kind": "disorder", "coded": False},
    ]
    relations = [{"trajector": 0, "landmark": 1, "indicator": [18, 20]}]
    page.answer(view, {"type": "sentence", "mentions": mentions, "relations": relations})
    assert exported(queue, "concepts", "text", "concept_ids") == [("zorp", [rash["id"]]), ("elbow", [])]
    assert exported(queue, "sentences", "question_id", "start", "end") == [("q2", 0, 31)]
    queue.work()
    (item,) = queue.picker.predictions.trained_on
    elbow = queue.picker.predictions.suggest(queue.picker.pool.wording[item]).mentions[-1]
    assert view["label"]["mentions"][-1]["concept_id"] is not None
    assert (elbow.start, elbow.concept_id) == (25, None)


@pytest.mark.parametrize(
    "label",
    [
        {"mentions": [{"start": 0, "end": 99, "kind": "disorder"}]},
        {"mentions": [{"start": 0, "end": 2, "kind": "drug"}]},
        {"mentions": [{"start": 0, "end": 2, "kind": "anatomy"}], "relations": [{"trajector": 0, "landmark": 1}]},
        {
            "mentions": [{"start": 0, "end": 1, "kind": "anatomy"}, {"start": 1, "end": 2, "kind": "anatomy"}],
            "relations": [{"trajector": 0, "landmark": 1}, {"trajector": 1, "landmark": 0}],
        },
    ],
)
def test_a_label_that_does_not_fit_its_sentence_is_refused(queue, page_of, label):
    page = page_of(queue)
    page.answer(page("next"), {"type": "sentence", **label}, status=400)
    assert not StoredLabels.of(queue.store).documents
