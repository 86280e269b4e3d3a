"""The labelling page on a large run: how long the next item takes, and how many decisions cover the events.

    python benchmarks/labelling_scale.py latency RUN ANALYSIS [--copies 50]
    python benchmarks/labelling_scale.py coverage RUN ANALYSIS

`latency` starts `situs label` and answers it over HTTP with no pause, so that it is always retraining. With --copies,
the run and its analysis are first repeated under new ids. Times are by the clock, from an answer to the next item.

`coverage` labels in batches with the run's own labels as the truth. Each sentence unticked is one more decision.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from situs.models.events import EventExtractor
from situs.models.labels.records import EventLabel
from situs.pipelines.labelling.corpus import RunCorpus
from situs.review.labelling.event_task import EventTask
from situs.review.labelling.session import Session
from situs.review.labelling.store import Store
from situs.review.labelling.work_queue import WorkQueue
from situs.transforms.io.runs import Run, write_part

ANSWERS = {"active": 400, "batch": 200}
"""Enough that a large run's next pool is read meanwhile."""
COVERAGE = 0.93


def replicate(run: Run, copies: int, folder: Path, tables: list[str]) -> Run:
    """The clusters stay as they are, and gain members."""
    parts = {}
    for table in tables:
        for part in run.parts(table):
            rows = run.read_part(table, part)
            if table == "clusters":
                sizes = pc.multiply(rows["size"], copies)
                write_part(str(folder), table, part, rows.drop_columns("size").append_column("size", sizes))
                continue
            for copy in range(copies):
                ids = pc.binary_join_element_wise(pa.scalar(str(copy)), rows["note_id"], "-")
                renamed = rows.set_column(rows.schema.get_field_index("note_id"), "note_id", ids)
                write_part(str(folder), table, f"{part}-{copy}", renamed)
                parts[f"{part}-{copy}"] = 0
    rows = {table: run.manifest.rows[table] * (1 if table == "clusters" else copies) for table in tables}
    run.manifest.replace(rows=rows, files={}, parts=run.manifest.parts and parts).write(str(folder))
    return Run.open(folder)


def latency(run: Run, analysis: Run, scratch: Path) -> None:
    options = ["--run", run.folder, "--analysis", analysis.folder, "--store", str(scratch / "labels.db"), "--port", "0"]
    started = time.monotonic()
    with subprocess.Popen(
        [sys.executable, "-m", "situs.pipelines", "label", *options], stdout=subprocess.PIPE
    ) as server:
        try:
            call = connect(next(line for line in server.stdout if line.startswith(b"Open")).split()[1].decode())
            visit = {"who": "benchmark", "tab": "1", "procedure": call("project")["procedures"][0]["name"]}
            while call("next", visit)["kind"] == "reading":
                time.sleep(0.1)
            print(f"{run.manifest.rows['events']:,} events; the first item after {since(started, server.pid)}")
            while call("next", visit)["progress"]["total"] is None:
                time.sleep(0.4)
            print(f"The first batch after {since(started, server.pid)}")
            for mode, answers in ANSWERS.items():
                view, times = call("next", visit | {"mode": mode}), []
                for _ in range(answers):
                    asked = time.monotonic()
                    labels = [line["label"] for line in view.get("members", [view])]
                    view = call("answer", visit | {"mode": mode, "offer": view["offer"], "labels": labels})
                    times.append(1000 * (time.monotonic() - asked))
                median, high, most = np.percentile(times, [50, 95, 100])
                print(f"{mode}: median {median:.0f} ms, 95th percentile {high:.0f} ms, slowest {most:.0f} ms")
            print(next(line for line in Path(f"/proc/{server.pid}/status").read_text().splitlines() if "VmHWM" in line))
        finally:
            server.kill()


def since(started: float, pid: int) -> str:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return f"{time.monotonic() - started:.1f} s, and {(int(user) + int(system)) / os.sysconf('SC_CLK_TCK'):.1f} CPU s"


def connect(link: str) -> Callable[..., Any]:
    address, token = link.split("?token=")
    opener = build_opener(ProxyHandler({}))

    def call(name: str, body: dict[str, Any] | None = None) -> Any:
        request = Request(
            f"{address}api/{name}", body and json.dumps(body).encode(), {"Authorization": f"Bearer {token}"}
        )
        with opener.open(request) as response:
            return json.load(response)

    return call


def coverage(run: Run, analysis: Run, scratch: Path) -> None:
    events = run.read("events", ["note_id", "start", "event_type", "steps", "negated"]).to_pylist()
    truth = {(e["note_id"], e["start"]): EventLabel(e["event_type"], tuple(e["steps"]), e["negated"]) for e in events}
    corpus = RunCorpus(run, analysis)
    task = EventTask(EventExtractor(parser=corpus.parser), corpus.procedures.most_common(1)[0][0])
    queue = WorkQueue(task, corpus, Store.open(scratch / "labels.db", create_for="notes"), seed=0)
    queue.work()
    pool, session = queue.picker.pool, Session(queue, "benchmark")
    answers = [truth.get((pool.anchors[item.document].id, item.start), EventLabel("NOT_EVENT")) for item in pool.items]
    is_event = np.array([answer.event_type != "NOT_EVENT" for answer in answers])
    batches = unticks = right = 0
    while (offer := session.current("batch")) and (
        covered := (is_event & ~queue.picker.pool_labels.free).sum()
    ) < COVERAGE * len(truth):
        votes = [Counter(answers[pool.places[place.key]] for place in line.places) for line in offer.lines]
        label = sum(votes, Counter()).most_common(1)[0][0]
        unticked = [place for place, own in enumerate(votes) if own[label] < max(own.values())]
        session.answer(offer, [None if place in unticked else label for place in range(len(votes))])
        right += sum(own[label] for place, own in enumerate(votes) if place not in unticked)
        batches, unticks = batches + 1, unticks + len(unticked)
        if batches % 100 == 0:
            queue.work()
    print(f"{batches:,} batches and {unticks:,} unticks cover {covered:,} of {len(truth):,} events")
    print(f"{right / (~queue.picker.pool_labels.free).sum():.2%} of the labels given equal the run's")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("measure", choices=("latency", "coverage"))
    arguments.add_argument("run")
    arguments.add_argument("analysis")
    arguments.add_argument("--copies", type=int, default=1)
    args = arguments.parse_args()
    run, analysis = Run.open(args.run), Run.open(args.analysis)
    with tempfile.TemporaryDirectory() as scratch:
        if args.copies > 1:
            run = replicate(run, args.copies, Path(scratch, "run"), ["notes", "events", "texts", "parses"])
            analysis = replicate(analysis, args.copies, Path(scratch, "analysis"), ["clusters", "cluster_members"])
        {"latency": latency, "coverage": coverage}[args.measure](run, analysis, Path(scratch))


if __name__ == "__main__":
    main()
