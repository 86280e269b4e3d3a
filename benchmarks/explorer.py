"""Measure `situs explore` on a large run: how long it takes to open, its memory, and each kind of view.

    python benchmarks/explorer.py SCRATCH --data DATA [--notes 282000]

DATA is a folder with corpora/notes.parquet. Those notes are given 40 surgeons, five years of dates and an outcome, at
random. The tables of their run are copied under new ids, and so are those of its analysis: a note's rows as often as
the note, and a surgeon's ten times. What SCRATCH already has is not made again.
"""

import argparse
import html
import re
import resource
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from analysis import replicate
from measuring import job, situs

from situs.pipelines.cli.explore import Explore
from situs.pipelines.explore import open_pages
from situs.pipelines.synthetic import generate_notes
from situs.review.access import Access
from situs.review.server import create_app
from situs.transforms.io.runs import Run, write_part

SURGEONS, DAYS, INFECTED = 40, 5 * 365, 0.05
SURGEON_COPIES = 10
IDS = {"note_id", "similar_note_id", "event_id", "cluster_id", "example_note_id"}


def make_run(scratch: Path, data: Path, notes: int) -> None:
    corpus, random = (
        pq.read_table(data / "corpora/notes.parquet", columns=["note_id", "text"]),
        np.random.default_rng(0),
    )
    invented = {
        "surgeon_id": [f"surgeon{number:02}" for number in random.integers(SURGEONS, size=len(corpus))],
        "date": np.datetime64("2020-01-01") + random.integers(DAYS, size=len(corpus)),
        "infection": random.random(len(corpus)) < INFECTED,
    }
    pq.write_table(pa.table(corpus.to_pydict() | invented), scratch / "notes.parquet")
    job("notes", scratch / "notes.parquet", scratch / "original", "--keep", "date", "infection")
    situs("analyze", "--run", scratch / "original", "--output", scratch / "original-analysis", "--outcome=infection")
    replicate(Run.open(scratch / "original"), scratch / "run", -(-notes // len(corpus)))


def make_analysis(scratch: Path) -> None:
    original, folder = scratch / "original-analysis", str(scratch / "analysis")
    analysis, sizes = Run.open(original), {}
    note_copies = (
        Run.open(scratch / "run").manifest.rows["notes"] // Run.open(scratch / "original").manifest.rows["notes"]
    )
    for table in analysis.schemas:
        rows = analysis.read(table)
        is_of_notes = not {"note_id", "cluster_id"}.isdisjoint(rows.column_names)
        copies = note_copies if is_of_notes else SURGEON_COPIES if "surgeon_id" in rows.column_names else 1
        for copy in range(copies):
            columns = dict(zip(rows.column_names, rows.columns))
            for name in columns.keys() & (IDS if is_of_notes or not copy else {*IDS, "surgeon_id"}):
                columns[name] = pc.binary_join_element_wise(str(copy), columns[name], "-")
            write_part(folder, table, f"{copy:03}", pa.table(columns))
        sizes[table] = len(rows) * copies
    analysis.manifest.replace(rows=sizes, files={}).write(folder)


TOKEN = {"Authorization": "Bearer t"}
MILESTONES = {"The report": "", "The first list": "notes?status=missing", "The first search": "notes?words=suture"}
"""The pages that show how far the indexing has come."""
VIEWS = {
    "The report": [""],
    "Every note, first and last page": ["notes?", "notes?page=999999"],
    "By operation, step and status": ["notes?procedure=cholecystectomy&further=true&step=CHO12&status=documented"],
    "By a step of any operation, surgeon and date": ["notes?kind=prep&status=missing&surgeon=surgeon07&since=2022-01"],
    "By instrument and structure": ["notes?instrument=clip&structure=cystic+duct", "notes?instrument=suture"],
    "By fact and finding": [
        "notes?variable=blood_loss&value=>100&finding=adhesions",
        "notes?variable=drain&value=not+yes",
    ],
    "By words": ["notes?words=bile", 'notes?words="the patient was"', "notes?words=s*+the+and+-drain"],
    "By sentence, and by cluster": ["notes?sentence=The+patient+tolerated+the+procedure+well.", "notes?cluster=*"],
    "In plain words": ["ask?for=cholecystectomies+where+the+cystic+duct+was+clipped"],
    "A surgeon’s page": [f"surgeon?surgeon=surgeon{number:02}" for number in (0, 13, 26)],
    "An operation’s page": [
        "operation?procedure=cholecystectomy&operation=cholecystectomy&approach=laparoscopic",
        "operation?procedure=colonoscopy&operation=colonoscopy&approach=endoscopic",
    ],
    "All surgeons, and all operations": ["surgeons?", "operations?"],
}


def timed(request: Callable[[], Any]) -> tuple[float, float, str]:
    """CPU seconds, wall seconds and the page."""
    cpu, wall = time.process_time(), time.monotonic()
    response = request()
    assert response.status_code == 200, response.text
    return time.process_time() - cpu, time.monotonic() - wall, response.text


def measure(scratch: Path) -> None:
    """Each view is asked for once, so none is answered from a cache. A row has the slowest of its views."""
    options = Explore(run=str(scratch / "run"), analysis=str(scratch / "analysis"))
    client = create_app(Access(token="t"), open_pages(options, "t", tempfile.mkdtemp)).test_client()
    for name, path in MILESTONES.items():
        timed(partial(client.get, f"/{path}", headers=TOKEN))
        print(f"{name}: {time.process_time():.1f} CPU s from the start.", flush=True)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    print(f"All is ready: {time.process_time():.1f} CPU s from the start.")
    print("| View | CPU time | Wall time |\n" + "| --- " * 3 + "|")

    def row(name: str, requests: Iterable[Callable[[], Any]]) -> list[str]:
        cpu, wall, pages = zip(*map(timed, requests))
        print(f"| {name} | {max(cpu):.2f} s | {max(wall):.2f} s |", flush=True)
        return list(pages)

    def gets(paths: Iterable[str]) -> list[Callable[[], Any]]:
        return [partial(client.get, f"/{path}", headers=TOKEN, follow_redirects=True) for path in paths]

    lists = [page for name, paths in VIEWS.items() for page in row(name, gets(paths))][1:]
    links = (re.search(r'class="id" href="([^"]*)', page) for page in lists)
    row("A note, from each of those lists", gets(html.unescape(link[1]) for link in links if link))
    note = generate_notes(1)["text"][0].as_py()
    row("A pasted note", [partial(client.post, "/check?token=t", data={"text": note})])
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.1f} GB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=282_000)
    args = parser.parse_args()
    args.scratch.mkdir(parents=True, exist_ok=True)
    if not (args.scratch / "run/manifest.json").exists():
        make_run(args.scratch, args.data, args.notes)
    if not (args.scratch / "analysis/manifest.json").exists():
        make_analysis(args.scratch)
    measure(args.scratch)


if __name__ == "__main__":
    main()
