import pytest

from situs.models.labels.note_files import note_tables
from situs.review.labelling.case_task import CaseTask
from situs.review.labelling.stored_labels import StoredLabels


@pytest.fixture
def page(open_queue, page_of, event_extractor):
    return page_of(open_queue(task=CaseTask(event_extractor, "appendectomy")))


def with_fact(label, variable, value, evidence=None):
    facts = [fact for fact in label["facts"] if fact["variable"] != variable]
    return label | {"facts": [*facts, {"variable": variable, "value": value, "evidence": evidence}]}


def test_a_notes_facts_are_shown_with_their_evidence_and_stored_beside_its_words(page, queue, page_of, notes):
    view = page("open", mode="facts", document="n1")
    facts = {fact["variable"]: fact for fact in view["label"]["facts"]}
    assert (facts["procedure"]["value"], facts["drain"]["value"], facts["implant"]["value"]) == (
        "appendectomy",
        "no",
        None,
    )
    assert notes[1].text[slice(*facts["drain"]["evidence"])] == "No drain was placed."
    page.answer(view, with_fact(view["label"], "blood_loss", "12.5", [0, 9]))
    words = page_of(queue)
    words.answer(words("open", document="n1", offset=0), {"type": "event", "event_type": "REPORT"})

    tables = note_tables(StoredLabels.of(queue.store).documents)
    row = {"note_id": "n1", "variable": "blood_loss", "value": "12.5", "start": 0, "end": 9}
    assert (tables["cases"].to_pylist()[-1], len(tables["events"])) == (row, 1)
    assert page("figures", mode="facts")["modes"]["marked"]["labels"] == 1
    assert page("undo", mode="facts")["offer"] == view["offer"]
    (note,) = StoredLabels.of(queue.store).documents
    assert (note.case, len(note.words)) == (None, 1)


@pytest.mark.parametrize(
    "fact",
    [("drain", "12"), ("blood_loss", "-1"), ("colour", "red"), ("procedure", "other"), ("drain", "yes", [0, 9999])],
)
def test_a_value_that_does_not_fit_is_refused(page, fact):
    view = page("next", mode="facts")
    page.answer(view, with_fact(view["label"], *fact), status=400)
