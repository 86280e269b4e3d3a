"""Run the analysis job: check, run the pipeline, and let its last step write the report and the manifest."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsSingleton

from ..models.comparison import Excerpt
from ..models.errors import SitusError
from ..models.fingerprints import fingerprint
from ..review.pages import SIGNATURE, Contents, notes_report, questions_report
from ..transforms.analysis import NOTE_ANALYSIS, QUESTION_ANALYSIS, Analyze, Calendar, Results, Source, Written
from ..transforms.io import files
from ..transforms.io.runs import Run, write_manifest
from .cli import jobs
from .launch import output
from .launch.runners import Runner

REPORT = "report.html"


@dataclass(frozen=True)
class Analysis:
    source: Source
    results: Results
    manifest: dict[str, Any]

    def build(self, pipeline: Any) -> None:
        written, excerpts = pipeline | Analyze(self.source, self.results)
        # The pipeline does this, since a template's launcher is gone long before the job ends.
        _ = written | "Report" >> beam.Map(self.finish, AsSingleton(excerpts))

    def finish(self, written: Written, excerpts: list[Excerpt]) -> None:
        self.results.complete(written)
        source, rows = self.source, {table: written.rows[table] for table in self.results.schemas}
        contents = Contents(
            source.run.manifest["rows"] | rows, written.shown(), source.document, self.manifest["started"]
        )
        is_notes = source.run.job == "notes"
        page = notes_report(contents, excerpts, source.procedures) if is_notes else questions_report(contents)
        files.write_bytes(files.join(self.results.folder, REPORT), page.encode())
        write_manifest(self.results.folder, {**self.manifest, "rows": rows, "notes": dict(written.counts)})


def run_analysis(args: jobs.Analyze) -> None:
    started, runner, folder = time.monotonic(), Runner.of(args), files.absolute(args.output)
    run = Run.open(args.run, ("notes", "questions"))
    calendar = Calendar.of(run, args.date_column, args.period)
    results = Results(folder, NOTE_ANALYSIS if run.job == "notes" else QUESTION_ANALYSIS)
    analyzed = {"folder": run.folder, **{name: run.manifest[name] for name in ("job", "key", "started")}}
    options = {"run": analyzed, "dates": calendar and asdict(calendar)}
    key = fingerprint(json.dumps(options), version("situs"))
    with output.claim(folder, results.schemas, key, overwrite=args.overwrite, reads=[run.folder]) as finished:
        if finished:
            print(f"{args.output} already holds this analysis. Nothing was done.")
            return
        analysis = Analysis(Source.of(run, calendar), results, output.describe("analyze", key) | options)
        _clear(folder)
        runner.run(analysis.build)
    if runner.waits:
        print(f"analyze: finished in {time.monotonic() - started:.1f} s")
        print("\n".join(f"  {name:<10} {text}" for name, text in _summary(Run.open(folder).manifest, args.output)))
    else:
        print(runner.unwatched(args.output))


def _clear(folder: str) -> None:
    reports = [file.path for file in files.inside(folder, REPORT)]
    if reports and SIGNATURE.encode() not in files.read_bytes(reports[0]):
        raise SitusError(f"{reports[0]} was not written by Situs. Move it, or name another --output.")
    output.clear(folder)
    files.delete(reports)


def _summary(manifest: dict[str, Any], shown_as: str) -> Iterator[tuple[str, str]]:
    rows, notes = manifest["rows"], manifest["notes"]
    if "surgeons" in rows:
        yield (
            "surgeons",
            f"{rows['surgeons']:,}, with {rows['flags']:,} flags and {rows['stock_sentences']:,} stock sentences",
        )
    if dates := manifest["dates"]:
        undated = notes.get("narrated", 0) - notes.get("dated", 0)
        left_out = f"; {undated:,} notes have no date like 2021-03-31, and are left out" if undated else ""
        yield "trends", f"by {dates['period']} of the column {dates['column']}{left_out}"
    yield "clusters", f"{rows['clusters']:,}, with {rows['cluster_members']:,} members"
    yield "report", files.join(shown_as.rstrip("/"), REPORT)
