"""The pages on a hospital whose operations are many, and each too rare to compare by itself."""

import shutil
import subprocess
from datetime import date, timedelta
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.events import load_procedures
from situs.pipelines.cli import main
from situs.pipelines.synthetic import generate_hospital
from situs.review.pages import cohort_page, notes_report, surgeon_page
from situs.transforms.io.runs import Run

from .selections import Oracle, connect, linked

NORTH, SOUTH = (
    f"Alexandra Konstantinopoulou-Fitzgerald MD FACS, General Surgery {site}" for site in ("North", "South")
)
URL = "https://example.org/" + "protocol" * 40


def notes():
    random, names = Random(0), [name.replace("_", " ") for name in load_procedures() if name != "generic"]
    names += ["sleeve gastrectomy and cholecystectomy", "laparoscopic cholecystectomy converted to open"]
    for name in names:
        for surgeon in (NORTH, SOUTH, "Okafor") * 2 + (None,):
            prep = "The skin was prepped with Betadine. " * (surgeon != "Okafor" and surgeon is not None)
            more = "The cystic duct was clipped and divided. " * ("cholecystectomy" in name)
            text = (
                f"PROCEDURE: {name}.\n\nESTIMATED BLOOD LOSS: {random.choice((10, 25, 200))} mL.\n\nDESCRIPTION: "
                f"General anesthesia was induced. {prep}Drapes were placed. An incision was made. "
                f"The tissue was dissected. {more}"
                f"{'A drain was placed. ' * (random.random() < 0.2)}The skin was closed with sutures. See {URL}"
            )
            yield {"surgeon_id": surgeon, "text": text, "code": 100 + len(name) % 2}
    for note in generate_hospital(40).to_pylist():
        yield {"surgeon_id": random.choice((NORTH, SOUTH)), "text": note["text"], "code": None}


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("hospital"), Random(1)
    days = [
        day for n in range(1095) if not date(2022, 4, 1) <= (day := date(2021, 1, 1) + timedelta(n)) < date(2022, 10, 1)
    ]
    days += [None, date(1900, 1, 1)] * 40
    rows = [
        note
        | {"note_id": f"n{n}", "date": random.choice(days), "stay": random.randint(1, 6), "age": random.randint(20, 90)}
        for n, note in enumerate(notes())
    ]
    pq.write_table(pa.Table.from_pylist(rows), folder / "notes.parquet")
    for command in (
        f"notes --input {folder}/notes.parquet --keep date stay age code --output {folder}/run --workers 1",
        f"analyze --run {folder}/run --output {folder}/analysis --outcome stay --adjust-for age",
    ):
        assert main(command.split()) == 0
    return folder / "run", folder / "analysis"


def test_the_surgeon_who_leaves_out_the_prep_is_flagged_and_nobody_else(hospital):
    database = connect(*hospital)
    assert database.sql("select surgeon_id, procedure, step, problem from flags").fetchall() == [
        ("Okafor", None, "prep", "missing")
    ]
    assert database.sql("select distinct associated from outcomes where adjusted_for like '%age'").fetchall() == [
        (False,)
    ]
    assert database.sql("select sum(further) from operations where procedure = 'cholecystectomy'").fetchall() == [(7,)]


def test_the_time_axis_keeps_its_gap_and_has_no_placeholder(hospital):
    page = (hospital[1] / "report.html").read_text("utf-8")
    chart = page[page.index("<figure>") : page.index("</figure>")]
    assert "from 2021-Q1 to 2023-Q4" in chart and "having no date" in chart and "1900" not in page
    assert (chart.count('class="own"'), chart.count("<circle")) == (2, 10)


def test_every_figure_of_every_page_equals_an_independent_query(hospital):
    oracle, contents = Oracle(*hospital), linked(*hospital)
    own_page = surgeon_page(contents, "Okafor")
    assert "Alexandra" not in own_page
    for page in (notes_report(contents), own_page, cohort_page(contents, *["cholecystectomy"] * 2, "laparoscopic")):
        mistakes, checked = oracle.mistakes(page)
        assert not mistakes and checked > 50


def test_cohorts_by_the_users_code(hospital, situs, tmp_path):
    situs("analyze", "--run", hospital[0], "--output", tmp_path, "--cohort-column", "code")
    database = connect(hospital[0], tmp_path)
    assert set(
        database.sql("select procedure, operation, notes from operations where approach is null").fetchall()
    ) == set(
        database.sql("select procedure, code::text, count(*) from notes where code is not null group by all").fetchall()
    )
    assert Run.open(tmp_path).manifest.options["cohort_column"] == "code"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--outcome", "death"], "--keep death"),
        (["--outcome", "date"], "neither numbers nor yes and no"),
        (["--outcome", "stay", "--adjust-for", "date"], "at most 30"),
        (["--adjust-for", "age"], "Name one with --outcome"),
        (["--cohort-column", "cpt"], "--keep cpt"),
    ],
)
def test_unusable_columns_are_refused(hospital, situs, tmp_path, options, advice):
    assert advice in situs("analyze", "--run", hospital[0], "--output", tmp_path, *options, code=2)


LEAST_CONTRAST = """() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const light = colour => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
    };
    const texts = document.querySelectorAll(".cell b, .cell small, th, .small, .badge, .tag, mark, li, nav a");
    const pairs = new Set([...texts].map(e => getComputedStyle(e).color + "|" + behind(e)));
    return Math.min(...[...pairs].map(pair => pair.split("|").map(light)).map(([a, b]) => Math.max(a / b, b / a)));
}"""
TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".scroll")]
    .filter(e => e.scrollWidth > e.clientWidth).length"""


@pytest.mark.browser
def test_the_report_in_a_browser_and_on_paper(hospital, tmp_path):
    from playwright.sync_api import sync_playwright

    report, requests, messages = (hospital[1] / "report.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(report)
        flag = page.locator("#flags details").first
        flag.locator("summary").click()
        assert "prep" in " ".join(flag.locator("li.missing").all_inner_texts())
        assert flag.locator(".text mark.action").first.is_visible() and URL in flag.inner_text()
        assert {NORTH, SOUTH} <= {
            name.split("\n")[0].strip() for name in page.locator("#overall tbody th").all_inner_texts()
        }
        backgrounds = set()
        for width, theme in ((1280, "light"), (768, "dark")):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=theme)
            assert page.evaluate(TOO_WIDE) == 0 and page.evaluate(LEAST_CONTRAST) >= 4.5
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
        last_cells = page.locator(".heat .pooled td:last-child small").all_text_contents()
        page.pdf(path=tmp_path / "report.pdf", format="A4")
    assert (requests, messages) == ([report], [])

    printed = subprocess.run(
        ["pdftotext", "-raw", tmp_path / "report.pdf", "-"], capture_output=True, text=True, check=True
    )
    text = "".join(printed.stdout.split())
    assert len(last_cells) > 5 and all(cell in text for cell in last_cells)
