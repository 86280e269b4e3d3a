"""The page in Chromium, by keyboard alone."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect, sync_playwright

from situs.pipelines.synthetic import generate_notes
from situs.review.labelling.store import Store
from situs.review.labelling.stored_labels import StoredLabels

pytestmark = pytest.mark.browser

MARKUP = "😀 <b>Signed</b> <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not on PATH. `make test-browser` installs it."
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def labelling(browser, *options):
    """The page, and a function that presses keys. The server ends as by `kill -9`."""
    command = [sys.executable, "-m", "situs.pipelines", "label", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, browser.new_page() as page:
        try:
            link = next(line for line in server.stdout if line.startswith("Open ")).split()[1]
            faults, requests = [], []
            page.on("pageerror", faults.append)
            page.on("console", faults.append)
            page.on("request", lambda request: requests.append(request.url))

            def press(*keys):
                for key in keys:
                    page.keyboard.press(key)
                    expect(page.locator("body")).to_have_attribute("aria-busy", "false")

            page.goto(link)
            expect(page.get_by_label("Your name")).to_be_focused()
            page.keyboard.type("<i>tester\n")
            expect(page.locator("main")).to_have_attribute("data-kind", "single")
            yield page, press
            assert not faults
            assert all(url.startswith(link.split("?")[0]) for url in requests)
        finally:
            server.kill()


def last_label(store):
    recorded = store.standing([anchor.key for anchor in store.anchors()])[-1]
    text = next(anchor.text for anchor in store.anchors() if anchor.key == recorded.document)
    return text[recorded.start : recorded.end], recorded.label.name, recorded.label.negated, recorded.mode


def test_notes_are_labelled_in_both_modes_over_a_restart_and_train_a_model(browser, situs, tmp_path):
    notes = [row | {"text": f"{MARKUP}\n{row['text']}"} for row in generate_notes(60).to_pylist()]
    pq.write_table(pa.Table.from_pylist(notes), tmp_path / "notes.parquet")
    situs("notes", "--input", tmp_path / "notes.parquet", "--output", tmp_path / "run")
    situs("analyze", "--run", tmp_path / "run", "--output", tmp_path / "analysis")
    options = "--run", tmp_path / "run", "--analysis", tmp_path / "analysis", "--store", tmp_path / "labels.db"

    with labelling(browser, *options) as (page, press):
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
        press("ArrowDown", "Space", "p", "Enter")
        assert last_label(store)[1::2] == ("P_ACTION", "batch")
        expect(page.locator("#status")).to_contain_text(f"Saved: {sum(counts) - counts[1]} mention")
        size = int(page.locator(".caption").inner_text().split()[0])
        press("Enter")
    labelled = sum(len(note.words) for note in StoredLabels.of(store).documents)
    assert 0 <= 3 + sum(counts) - counts[1] + size - labelled <= 1  # The marked word may be the one labelled before.

    with labelling(browser, *options) as (page, press):
        expect(page.locator("#progress")).to_contain_text(f"{labelled} of about")
        press("f")
        expect(page.get_by_role("row", name="In batches 2")).to_be_visible()
        expect(page.locator(".chart tr")).to_have_count(18)
        press("Escape", "g")
        expect(page.locator("dialog")).to_contain_text("divide blood supply")
        press("Escape", "u")
        expect(page.locator(".caption")).to_contain_text(f"{size} mentions")
        press("Enter")

    arguments = "--input", tmp_path / "notes.parquet", "--output"
    assert f"{labelled} labels" in situs("train", "events", "--labels", store.path, *arguments, tmp_path / "model")
    situs("notes", "--models", tmp_path / "model", *arguments, tmp_path / "second")


def test_a_questions_mentions_relations_and_concepts_are_corrected(browser, situs, tmp_path):
    text = "😀 My knee has a weird zorp under it and the left elbow."
    pq.write_table(pa.table({"question_id": ["q"], "text": [text]}), tmp_path / "questions.parquet")
    situs("questions", "--input", tmp_path / "questions.parquet", "--output", tmp_path / "run")

    with labelling(browser, "--run", tmp_path / "run", "--store", tmp_path / "labels.db") as (page, press):
        words = page.locator(".sentence .word").all_inner_texts()

        def move_to(word):
            press(*["ArrowLeft"] * len(words), *["ArrowRight"] * words.index(word))

        for _ in words:
            press("x", "ArrowRight")
        expect(page.locator(".found li")).to_have_count(0)
        move_to("zorp")
        press("d")
        page.get_by_label("Search the vocabulary").fill("headache")
        expect(page.locator(".concepts li").first).to_contain_text("Headache")
        press("Enter", "h", "t", "ArrowRight", "i")
        move_to("left")
        press("Shift+ArrowRight", "a")
        expect(page.locator(".concepts li").last).to_have_text("None of these")
        press(*["ArrowDown"] * 10, "Enter", "l")
        expect(page.locator(".found li").last).to_have_text("zorp → under → left elbow")
        press("Enter")

    (question,) = StoredLabels.of(Store.open(tmp_path / "labels.db")).documents
    found = [(text[m.start : m.end], m.kind, m.hypothetical, m.concept_name) for m in question.mentions]
    assert found == [("zorp", "disorder", True, "Headache"), ("left elbow", "anatomy", False, None)]
    assert [text[slice(*relation.indicator)] for relation in question.relations] == ["under"]
