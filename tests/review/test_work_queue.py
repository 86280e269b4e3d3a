"""Labelling notes, through the calls that the page makes."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.events import EventExtractor, blank_model
from situs.review.labelling.event_task import EventTask
from situs.review.labelling.pool import Source, divide
from situs.review.labelling.stored_labels import StoredLabels
from situs.review.labelling.views import differences


def event(name, negated=False):
    steps = name.split("+") if name.startswith("APP") else []
    return {"type": "event", "event_type": "ACTION" if steps else name, "steps": steps, "negated": negated}


def words_of(view):
    return [word for sentence in view["sentences"] for word in sentence]


def asked(view):
    return next(word["text"] for word in words_of(view) if word["start"] == view["start"])


def shown(member):
    return " ".join(f"*{word['text']}*" if word["differs"] else word["text"] for word in member["words"])


def size(view):
    return sum(member["count"] for member in view["members"])


def stored(queue):
    return [
        (n.text[start:end], label.name) for n in StoredLabels.of(queue.store).documents for start, end, label in n.words
    ]


def batch_of(page, word):
    view = page("next", mode="batch")
    while word not in shown(view["members"][0]):
        view = page.skip(view)
    return view


def test_a_word_is_shown_in_its_whole_note(queue, page_of, notes):
    view = page_of(queue)("next")
    text = next(note.text for note in notes if note.id == view["document"])
    assert "".join(word["gap"] + word["text"] for word in words_of(view)) == text
    assert view["start"] in [word["start"] for word in view["sentences"][view["sentence"]]]


def test_a_label_is_stored_and_undo_asks_again(queue, page_of):
    page = page_of(queue)
    first = page("next")
    second = page.answer(first, event("APP11+APP12", negated=True))
    assert stored(queue) == [(asked(first), "APP11+APP12")]
    assert second["progress"]["labelled"] == 1
    again = page("undo")
    assert (again["document"], again["start"], again["progress"]["labelled"]) == (first["document"], first["start"], 0)
    assert "nothing to undo" in page("undo", 400)["error"]


def test_an_answer_counts_once_and_one_whose_reply_was_lost_is_confirmed(queue, page_of):
    page = page_of(queue)
    view = page("next")
    first, again = (page.answer(view, event("REPORT"), request="r1") for _ in range(2))
    assert (again["saved"], again["offer"]) == (1, first["offer"])
    assert "nothing was saved" in page.answer(view, event("REPORT"), status=409, request="r2")["error"]
    assert len(stored(queue)) == 1


def test_undo_after_a_skip_takes_back_the_skip(queue, page_of):
    page = page_of(queue)
    second = page.answer(page("next"))
    page.skip(second)
    assert page("undo")["offer"] == second["offer"]
    assert len(stored(queue)) == 1


def test_undo_after_a_restart_shows_the_withdrawn_label(open_queue, page_of):
    page = page_of(queue := open_queue())
    page.answer(view := page("next"), event("REPORT"))
    again = page_of(open_queue())("undo")
    assert (again["document"], again["start"], again["label"]) == (view["document"], view["start"], event("REPORT"))
    assert not stored(queue)


def test_a_look_at_the_other_mode_leaves_the_item_open(queue, page_of):
    page = page_of(queue)
    single, batch = page("next"), page("next", mode="batch")
    assert (page("next")["offer"], page("next", mode="batch")["offer"]) == (single["offer"], batch["offer"])


def test_skipped_batches_are_counted_and_come_back(queue, page_of):
    page, skipped = page_of(queue), 0
    first = view = page("next", mode="batch")
    while view["kind"] == "batch":
        view, skipped = page.skip(view), skipped + 1
    assert view["skipped"] == skipped
    assert page("unskip", mode="batch")["members"] == first["members"]


@pytest.mark.parametrize("word", ["brought", "Laparoscopic"])
def test_a_link_opens_any_word_also_outside_the_pool(open_queue, page_of, notes, word):
    page = page_of(queue := open_queue(budget=60))
    note = next(note for note in notes if note.id not in queue.picker.pool.numbers)
    view = page("open", document=note.id, offset=note.text.index(word) + 2, procedure=None)
    assert (view["document"], asked(view), view["procedure"]) == (note.id, word, "appendectomy")
    page.answer(view, event("REPORT"))
    assert stored(queue) == [(word, "REPORT")]
    assert page("open", document=note.id, offset=view["start"])["label"] == event("REPORT")
    assert "not in this run" in page("open", 400, document="other")["error"]


@pytest.mark.parametrize(
    "label", [None, event("ACTION"), event("APP99"), event("OTHER"), event("NOT_EVENT", True), {"type": "sentence"}]
)
def test_a_label_that_does_not_fit_is_refused(queue, page_of, label):
    page = page_of(queue)
    page.answer(page("next"), label, status=400)
    assert not stored(queue)


def test_everything_is_offered_once_including_words_that_are_no_event(queue, page_of):
    page, seen = page_of(queue), []
    view = page("next")
    while view["kind"] == "single":
        seen.append((asked(view), view["label"]["event_type"]))
        view = page.skip(view)
    assert {("room", "NOT_EVENT"), ("stapled", "ACTION")} <= set(seen)
    assert len(seen) == len(queue.picker.pool.members)
    assert not stored(queue)


def test_any_word_of_the_note_can_be_marked(queue, page_of):
    page = page_of(queue)
    view = page("next")
    word = next(word for word in words_of(view) if word["text"] == "Laparoscopic")
    page("mark", 400, offer=view["offer"], label=event("REPORT"), word=[word["start"], word["end"] - 1])
    after = page("mark", offer=view["offer"], label=event("REPORT"), word=[word["start"], word["end"]])
    assert after["offer"] == view["offer"]
    assert [each["text"] for each in words_of(after) if each.get("saved")] == ["Laparoscopic"]
    assert stored(queue) == [("Laparoscopic", "REPORT")]


def test_a_batch_folds_identical_sentences_and_marks_what_differs(queue, page_of):
    page = page_of(queue)
    view = batch_of(page, "brought")
    assert [(member["count"], shown(member)) for member in view["members"]] == [
        (6, "The patient was brought to the operating room ."),
        (2, "The *child* was brought to the operating room ."),
    ]
    page.answer(view)
    assert stored(queue) == [("brought", "APP01")] * 8
    assert size(page("undo", mode="batch")) == 8
    assert not stored(queue)


def test_the_largest_batches_of_events_come_first(queue, page_of):
    page, order = page_of(queue), []
    view = page("next", mode="batch")
    for _ in range(5):
        order.append((size(view), view["label"]["event_type"] != "NOT_EVENT"))
        view = page.answer(view)
    assert order == [(8, True)] * 3 + [(2, True)] * 2


def test_unticked_members_stay_unlabelled_and_come_back_on_their_own(queue, page_of):
    page = page_of(queue)
    view = batch_of(page, "brought")
    page.answer(view, None, None, status=400)
    page.answer(view, event("APP02"), None)
    assert stored(queue) == [("brought", "APP02")] * 6
    assert size(batch_of(page, "child")) == 2


def test_the_labeller_is_told_when_batches_keep_needing_correction(queue, page_of):
    page = page_of(queue)
    view = page("next", mode="batch")
    for _ in range(3):
        assert view["warning"] is None
        view = page.answer(view, *[event("REPORT")] * len(view["members"]))
    assert "no longer reliable" in view["warning"]


def test_a_batch_spares_a_colleagues_label_and_reports_what_it_saved(open_queue, page_of):
    anns, bos = page_of(queue := open_queue()), page_of(open_queue(), "Bo")
    batch, view = batch_of(anns, "brought"), bos("next")
    word = next(word for word in words_of(view) if word["text"] == "brought")
    bos("mark", offer=view["offer"], label=event("APP17"), word=[word["start"], word["end"]])
    assert anns.answer(batch)["saved"] == 7
    assert sorted(stored(queue)) == [("brought", "APP01")] * 7 + [("brought", "APP17")]


def test_a_line_is_labelled_for_all_its_copies_and_leaves_the_rest_of_its_batch_alone(queue, page_of):
    page = page_of(queue)
    view = batch_of(page, "brought")
    line = {"mode": "batch", "offer": view["offer"], "line": 0}
    assert asked(page("line", **line)) == "brought"
    page("answer-line", 400, **line | {"line": 2}, label=event("REPORT"))
    for name in ("REPORT", "NOT_EVENT"):
        after = page("answer-line", **line, label=event(name))
        assert stored(queue) == [("brought", name)] * 6
    assert (after["offer"], after["label"], after["saved"]) == (view["offer"], event("APP01"), 6)
    assert page.answer(after, event("NOT_EVENT"), event("APP01"))["saved"] == 2
    tally = page("figures")["modes"]["batch"]
    assert (tally["right"], tally["judged"]) == (2, 8)


def test_a_batch_is_offered_while_a_colleague_has_one_of_its_lines_open(queue, page_of, notes):
    page_of(queue, "Bo")("open", document="n7", offset=notes[7].text.index("brought"))
    assert [member["count"] for member in batch_of(page_of(queue), "brought")["members"]] == [6]


def test_a_second_opinion_is_blind_and_a_disagreement_is_listed_until_it_is_settled(queue, page_of):
    anns, bos = page_of(queue), page_of(queue, "Bo")
    first = anns("next")
    held, view = anns.answer(first, event("REPORT")), bos("next")
    while view.get("reason") != "SECOND_OPINION":
        assert (view.get("document"), view.get("start")) != (held["document"], held["start"])
        view = bos.skip(view) if "offer" in view else bos("unskip")
    assert (view["start"], view["label"], view["earlier"]) == (first["start"], first["label"], False)
    bos.answer(view, event("REPORT", negated=True))
    (disputed,) = (before := bos("figures"))["disagreements"]
    assert before["agreements"] == [{"labellers": ["Ann", "Bo"], "items": 1, "same": 0, "kappa": 0}]

    view = anns("open", document=disputed["document"], offset=disputed["start"], settle=True)
    assert view["opinions"] == {"Ann": event("REPORT"), "Bo": event("REPORT", negated=True)}
    anns.answer(view, event("OBSERVATION"))
    after = bos("figures")
    assert (after["disagreements"], after["agreements"]) == ([], before["agreements"])
    assert stored(queue) == [(asked(first), "OBSERVATION")]


@pytest.mark.parametrize("sampler", ["situs", "paper"])
def test_from_nothing_the_model_learns_what_it_is_told_and_keeps_it_over_a_restart(open_queue, page_of, sampler):
    task = EventTask(EventExtractor(blank_model()), "appendectomy", from_scratch=True)
    queue = open_queue(task=task, sampler=sampler)
    page, before = page_of(queue), queue.picker.predictions.confidence
    view = page("next")
    for _ in range(12):
        view = page.answer(view, event("REPORT"))
    queue.work()
    for predictions in (queue.picker.predictions, open_queue(task=task).picker.predictions):
        assert {predictions.suggest(wording).name for wording in range(len(before))} == {"REPORT"}
        assert predictions.confidence.mean() > before.mean()


def test_cross_validation_finds_a_slip(open_queue, page_of):
    page = page_of(queue := open_queue(sampler="paper"))
    view = page("next")
    while view["kind"] == "single":
        label = event("REPORT") if asked(view) == "prepped" else view["label"]
        view = page.answer(view, label)
    queue.work()
    pool = queue.picker.pool
    (item,) = (pool.items[place] for place in queue.picker.misclassified[0])
    assert pool.anchors[item.document].text[item.start : item.end] == "prepped"


def test_a_large_run_is_taken_a_pool_at_a_time_and_keeps_what_was_studied(open_queue, page_of):
    page = page_of(queue := open_queue(budget=60))
    first, view = {anchor.id for anchor in queue.picker.pool.anchors}, page("next")
    page.answer(view, event("REPORT"))
    waiting = page("move-on")
    queue.work()
    assert len(first) < 8
    assert {anchor.id for anchor in queue.picker.pool.anchors} & first == {view["document"]}
    page.answer(waiting, event("REPORT"))
    assert len(stored(queue)) == 2


def test_labels_outlive_a_new_run_unless_the_text_has_changed(open_queue, page_of, notes):
    page = page_of(open_queue())
    page.answer(batch_of(page, "brought"))
    rerun = [replace(notes[0], text=notes[0].text + " Done."), *reversed(notes[1:])]
    assert page_of(open_queue(rerun))("next")["progress"]["labelled"] == 7


def test_notes_with_nothing_to_label_give_an_empty_screen(open_queue, page_of):
    assert page_of(open_queue([Source("n", "Seen in clinic today.")]))("next")["kind"] == "empty"


@given(st.lists(st.integers(0, 50), max_size=30), st.integers(1, 200))
def test_pools_hold_every_document_once(sizes, budget):
    pools = divide({str(number): size for number, size in enumerate(sizes)}, budget)
    assert [id_ for pool in pools for id_ in pool] == [str(number) for number in range(len(sizes))]
    assert all(pools) or not sizes


@given(*[st.lists(st.sampled_from("abc"), min_size=1, max_size=8)] * 2)
def test_some_word_is_marked_exactly_when_two_sentences_differ(usual, words):
    marks = differences(usual, words)
    assert len(marks) == len(words)
    assert any(marks) == (usual != words)
