"""The explorer in Chromium, as `situs explore` serves it."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

TABLET = {"width": 768, "height": 1024}


@contextmanager
def exploring(browser, folder, *options):
    """A page that has broken no rule of its policy, and has asked nothing of another server."""
    command = [sys.executable, "-m", "situs.pipelines", "explore", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        try:
            link, faults = next(line for line in server.stdout if line.startswith("Open ")).split()[1], []
            with browser.new_page(viewport=TABLET) as page:
                page.on("pageerror", faults.append)
                page.on("console", lambda message: message.type == "error" and faults.append(message.text))
                page.on("request", lambda request: request.url.startswith(link.split("?")[0]) or faults.append(request))
                page.goto(link)
                yield page
            assert not faults
        finally:
            server.terminate()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= TABLET["width"]


def test_from_a_flag_to_its_notes_a_search_paper_and_a_correction(browser, demo, tmp_path):
    with exploring(browser, tmp_path, "--run", demo / "notes", "--analysis", demo / "analysis") as page:
        flag = page.locator(".flag summary").first
        count, surgeon = flag.locator("[data-unit=documents]").first, flag.locator("[data-unit=name]").first
        flagged, name = count.inner_text(), surgeon.inner_text()
        assert fits(page)
        count.click()
        expect(page.locator("#total")).to_have_text(f"{flagged} notes")

        page.get_by_role("link", name="This surgeon’s page").click()
        expect(page.locator("h1")).to_have_text(name)
        page.wait_for_load_state()
        address, pdf = page.url, page.pdf(format="A4")
        assert pdf.startswith(b"%PDF") and b"/URI" not in pdf
        assert fits(page) and page.url == address and page.locator("a.figure[href]").count()

        page.get_by_role("searchbox").fill("cholecystectomies where the cystic duct was clipped")
        page.keyboard.press("Enter")
        expect(page.locator(".conditions")).to_contain_text("Instrument: clip")
        page.wait_for_load_state()
        page.locator("h1").click()
        page.get_by_label("Surgeon", exact=True).select_option(label=name)
        expect(page.locator(".conditions")).to_contain_text(f"Surgeon: {name}")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download CSV").click()
        rows = Path(download.value.path()).read_text().splitlines()[1:]
        expect(page.locator("#total")).to_have_text(f"{len(rows)} notes")
        assert fits(page)

        page.locator("a.id").first.click()
        expect(page.locator(".nearest li").first).to_be_visible()
        assert fits(page) and not list(tmp_path.iterdir())
        word = page.locator("u.found a").first
        verb = word.evaluate("link => link.firstChild.firstChild.data")
        word.click()
        page.get_by_label("Your name").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.locator(".sentence .focus")).to_have_text(verb)
        assert (tmp_path / "notes-labels.db").exists()

        page.goto(address)
        page.get_by_role("link", name="Check a note").click()
        page.get_by_label("The note").fill("PROCEDURE: Appendectomy.\nDESCRIPTION: The appendix was stapled. EBL ***.")
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".gaps")).to_contain_text("Unfilled: *** in 1 place")


def test_from_the_body_map_to_a_message_with_no_analysis(browser, demo, tmp_path):
    with exploring(browser, tmp_path, "--run", demo / "questions") as page:
        page.get_by_role("link", name="Body map").click()
        page.locator("svg").get_by_label("knee").first.click()
        expect(page.locator("#part")).to_have_text("Knee")
        page.get_by_role("link", name="Leg", exact=True).click()
        expect(page.locator(".parts")).to_contain_text("Knee")
        assert fits(page)
        count = page.locator("tbody [data-unit=documents]").first
        askers = count.inner_text()
        count.click()
        expect(page.locator("a.id")).to_have_count(int(askers))
        page.locator("a.id").first.click()
        expect(page.locator("u.found mark").first).to_be_visible()
