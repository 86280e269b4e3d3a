"""The page in Chromium."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from situs.pipelines.cli import main
from situs.pipelines.synthetic import generate_notes
from situs.review.labelling.routes import link_to
from situs.review.labelling.store import Store
from situs.review.labelling.stored_labels import StoredLabels

pytestmark = pytest.mark.browser

MARKUP = "😀 <b>Signed</b> <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def notes_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    notes = [row | {"text": f"{MARKUP}\n{row['text']}"} for row in generate_notes(60).to_pylist()]
    pq.write_table(pa.Table.from_pylist(notes), folder / "notes.parquet")
    assert main(["notes", "--input", f"{folder}/notes.parquet", "--output", f"{folder}/run"]) == 0
    assert main(["analyze", "--run", f"{folder}/run", "--output", f"{folder}/analysis"]) == 0
    return folder


class Labeller:
    def __init__(self, page, link, name):
        self.page, self.link, self.faults = page, link, []
        page.on("pageerror", self.faults.append)
        page.on("request", lambda request: request.url.startswith(link.split("?")[0]) or self.faults.append(request))
        page.goto(link)
        expect(page.get_by_label("Your name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
        self.wait_for("single")

    def wait_for(self, kind=""):
        ready = self.page.locator(f"body[aria-busy=false] main[data-kind{kind and '=' + kind}]")
        expect(ready).to_be_attached()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait_for()

    def click(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name).first.click()
            self.wait_for()

    def accept_all(self):
        while "Show" in self.page.locator("#actions .primary").inner_text():
            self.press("Enter")
        self.press("Enter")


@contextmanager
def labelling(browser, *options, names=("<i>tester",)):
    """A labeller of each name. The server ends as by `kill -9`."""
    command = [sys.executable, "-m", "situs.pipelines", "label", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, ExitStack() as pages:
        try:
            link = next(line for line in server.stdout if line.startswith("Open ")).split()[1]
            people = [Labeller(pages.enter_context(browser.new_page()), link, name) for name in names]
            yield people
            assert not [fault for each in people for fault in each.faults]
        finally:
            server.kill()


def options_for(run, store):
    return "--run", run / "run", "--analysis", run / "analysis", "--store", store


def decisions(store):
    return store.query("SELECT count(*) FROM kept")[0][0]


def last_label(store):
    recorded = store.standing([anchor.key for anchor in store.anchors()])[-1]
    text = next(anchor.text for anchor in store.anchors() if anchor.key == recorded.document)
    return text[recorded.start : recorded.end], recorded.label.name, recorded.label.negated, recorded.mode


def test_notes_are_labelled_in_both_modes_over_a_restart_and_train_a_model(browser, notes_run, situs, tmp_path):
    options = options_for(notes_run, tmp_path / "labels.db")
    with labelling(browser, *options) as (person,):
        page, press = person.page, person.press
        store, focus = Store.open(tmp_path / "labels.db"), page.locator(".sentence .focus")
        expect(page.locator(".document")).to_contain_text("<img src=x onerror=alert(1)>")
        expect(page.locator("body img, body b, body i")).to_have_count(0)
        word = focus.inner_text()
        press("a")
        expect(page.locator(".steps")).to_contain_text("Which step?")
        press("1", "1", "Space", "1", "2", "Enter")
        assert last_label(store) == (word, "APP11+APP12", False, "active")
        press("u")
        expect(focus).to_have_text(word)
        if page.get_by_role("button", name="Negated").get_attribute("aria-pressed") == "false":
            press("n")
        press("o")
        assert last_label(store) == (word, "OBSERVATION", True, "active")
        press("s", "ArrowLeft")
        missed = focus.inner_text()
        press("r")
        assert last_label(store) == (missed, "REPORT", False, "marked")

        press("Enter", "b")
        while page.locator(".members li").count() < 2:
            press("s")
        counts = [int(text.split()[0]) for text in page.locator(".count").all_inner_texts()]
        expect(page.locator(".members li .differs").first).to_be_visible()
        press("ArrowDown", "Space", "p", "b", "b", "v", "s")
        page.reload()
        person.wait_for("batch")
        person.accept_all()
        assert last_label(store)[1::2] == ("P_ACTION", "batch")
        expect(page.locator("#status")).to_contain_text(f"Saved: {sum(counts) - counts[1]} mention")
        size = int(page.locator(".caption").inner_text().split()[0])
        person.accept_all()
    labelled = sum(len(note.words) for note in StoredLabels.of(store).documents)
    assert 0 <= 3 + sum(counts) - counts[1] + size - labelled <= 1  # The marked word may be the one labelled before.

    with labelling(browser, *options) as (person,):
        page, press = person.page, person.press
        expect(page.locator("#progress")).to_contain_text(f"{labelled} of about")
        press("f")
        expect(page.get_by_role("row", name="In batches 2")).to_be_visible()
        expect(page.locator(".chart tr")).to_have_count(18)
        press("Escape", "g")
        expect(page.locator("dialog")).to_contain_text("divide blood supply")
        press("Escape", "u")
        expect(page.locator(".caption")).to_contain_text(f"{size} mentions")
        person.accept_all()

    arguments = "--input", notes_run / "notes.parquet", "--output"
    assert f"{labelled} labels" in situs("train", "events", "--labels", store.path, *arguments, tmp_path / "model")
    situs("notes", "--models", tmp_path / "model", *arguments, tmp_path / "second")


def test_slips_of_the_hand_and_lost_replies_save_nothing_unseen(browser, notes_run, tmp_path):
    with labelling(browser, *options_for(notes_run, tmp_path / "labels.db")) as (person,):
        page, store, steps = person.page, Store.open(tmp_path / "labels.db"), person.page.locator(".steps li")
        accept = page.locator("#actions .primary")
        place = accept.bounding_box()
        for count, target in enumerate((accept, steps.nth(3)), 1):
            target.dblclick(delay=200)
            person.wait_for()
            assert decisions(store) == count
        page.keyboard.press("Enter")
        person.press("Enter", "2", "5", "Enter")
        assert decisions(store) == 3
        expect(page.locator(".verdict .chip")).to_have_text("No step")
        for number in (10, 11, 12, 12):
            steps.nth(number).locator("label").click()
        person.click("Accept")
        assert last_label(store)[1] == "APP11+APP12"

        page.route("**/api/answer", lambda route: (route.fetch(), route.abort()), times=1)
        person.press("r", "x")
        expect(page.locator("#status")).to_contain_text("is Report")
        assert (decisions(store), last_label(store)[1]) == (5, "REPORT")

        note = pq.read_table(notes_run / "notes.parquet").to_pylist()[0]
        address, token = person.link.split("?token=")
        page.goto(address + link_to(token, note["note_id"], note["text"].index("Signed")))
        expect(page.locator(".sentence .focus")).to_have_text("Signed")
        person.click("In batches")
        assert accept.bounding_box() == place

        person.click("Facts")
        person.wait_for("single")
        page.locator(".facts li", has_text="Blood loss").get_by_role("button").click()
        page.keyboard.type("12.5")
        page.locator(".options:not([inert]) li", has_text="12.5 mL").click()
        person.wait_for()
        page.locator(".document .word").last.click()
        person.accept_all()
        (labelled,) = [each for each in StoredLabels.of(store).documents if each.case]
        (fact,) = [each for each in labelled.case.facts if each.variable == "blood_loss"]
        assert (fact.value, fact.evidence[1]) == ("12.5", len(labelled.text.rstrip()))


SHOWN = """() => {
  const text = (node, selector) => node.querySelector(selector)?.textContent;
  const lines = [...document.querySelectorAll(".members li:has(:checked:enabled)")];
  const copies = Number(text(document, ".caption")?.match(/for ([0-9]+) place/)?.[1] ?? 1);
  const label = text(document, ".verdict .chip");
  if (!document.querySelector(".members")) return [[text(document, ".sentence .focus"), label, copies]];
  return lines.map((li) => [text(li, ".focus"), text(li, ".chip") ?? label, parseInt(text(li, ".count"))]);
}"""
TYPE_NAMES = {"P_ACTION": "other action", "NOT_EVENT": "not an event"}


def test_two_people_at_random_keys_save_just_what_their_screens_show(browser, notes_run, event_extractor, tmp_path):
    keys = [*["Enter"] * 6, *"bbvvnsux", "1", "2", "5", "Space", "ArrowDown", "ArrowRight", "Escape"]
    names = TYPE_NAMES | {step.id: step.name.lower() for step in event_extractor.procedures["appendectomy"].steps}
    with labelling(browser, *options_for(notes_run, tmp_path / "labels.db"), names=("Ann", "Bo")) as people:
        store, draw, last = Store.open(tmp_path / "labels.db"), random.Random(0), 0
        for _ in range(80):
            person, key = draw.choice(people), draw.choice(keys)
            shown = Counter()
            for word, label, copies in person.page.evaluate(SHOWN):
                shown[word, "not an event" if key == "x" else str(label).lower()] += copies
            person.press(key)
            texts, saved = {anchor.key: anchor.text for anchor in store.anchors()}, Counter()
            for each in store.standing(texts, last):
                name = " + ".join(names.get(target, target.lower()) for target in each.label.targets)
                saved[texts[each.document][each.start : each.end], name + " (negated)" * each.label.negated] += 1
            last, _ = store.news(last)
            assert saved <= shown
            assert key in ("Enter", "x") or not saved
        assert {"active", "batch"} <= {mode for (mode,) in store.query("SELECT mode FROM decisions")}


def test_a_questions_mentions_relations_and_concepts_are_corrected(browser, situs, tmp_path):
    text = "😀 My knee has a weird zorp under it and the left elbow."
    pq.write_table(pa.table({"question_id": ["q"], "text": [text]}), tmp_path / "questions.parquet")
    situs("questions", "--input", tmp_path / "questions.parquet", "--output", tmp_path / "run")

    with labelling(browser, "--run", tmp_path / "run", "--store", tmp_path / "labels.db") as (person,):
        page, press = person.page, person.press
        words = page.locator(".sentence .word").all_inner_texts()

        def move_to(word):
            press(*["ArrowLeft"] * len(words), *["ArrowRight"] * words.index(word))

        for _ in words:
            press("x", "ArrowRight")
        expect(page.locator(".found li")).to_have_count(0)
        move_to("zorp")
        press("d")
        page.get_by_label("Search").fill("headache")
        expect(page.locator(".options:not([inert]) li").first).to_contain_text("Headache")
        press("Enter", "h", "t", "ArrowRight", "i")
        page.locator(".sentence .word", has_text="left").drag_to(page.locator(".sentence .word", has_text="elbow"))
        person.click("Anatomy")
        expect(page.locator(".options:not([inert]) li").last).to_have_text("None of these")
        press("Escape", "l", "t")
        move_to("zorp")
        press("l")
        expect(page.locator("#status")).to_contain_text("in itself")
        page.locator(".found li").last.click()
        person.click("Radiates there")
        press("b", "b")
        expect(page.locator(".found li").last).to_have_text("zorp → under → left elbow (radiates there)")
        press("Enter", "u")
        expect(page.locator(".found li")).to_have_count(3)
        press("Enter")

    (question,) = StoredLabels.of(Store.open(tmp_path / "labels.db")).documents
    found = [(text[m.start : m.end], m.kind, m.hypothetical, m.concept_name, m.coded) for m in question.mentions]
    assert found == [("zorp", "disorder", True, "Headache", True), ("left elbow", "anatomy", False, None, False)]
    assert [(text[slice(*each.indicator)], each.role) for each in question.relations] == [("under", "radiates_to")]
