"""A finished run in; comparisons, clusters of near-duplicates and a report out."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict

import apache_beam as beam
from apache_beam.pvalue import AsSingleton

from ..models.comparison import Excerpt
from ..models.errors import SitusError
from ..models.fingerprints import fingerprint
from ..review.pages import SIGNATURE, Contents
from ..transforms.analysis.calendar import Calendar, Period
from ..transforms.analysis.results import Results, Written, add_up
from ..transforms.analysis.source import Source
from ..transforms.code import analysis_code
from ..transforms.io import files
from ..transforms.io.manifest import Manifest
from ..transforms.io.runs import ANALYSIS, Run
from ..transforms.jobs import EXTRACTIONS
from .launch import output
from .launch.runners import Runner
from .launch.summary import summary
from .options import RunsPipeline

REPORT = "report.html"


def build(pipeline: beam.Pipeline, source: Source, results: Results, manifest: Manifest) -> None:
    analyze = source.run.job.analysis()
    written, excerpts = pipeline | "Parts" >> source.work() | analyze(source, results)
    # The pipeline writes the report, since a template's launcher is gone long before the job ends.
    report = "Report" >> beam.Map(_finish, AsSingleton(excerpts), source, results, manifest)
    _ = written | beam.CombineGlobally(add_up) | report


def _finish(written: Written, excerpts: list[Excerpt], source: Source, results: Results, manifest: Manifest) -> None:
    results.complete(written)
    rows = {table: written.rows[table] for table in results.schemas}
    contents = Contents(
        rows={table: source.rows(table) for table in source.run.schemas} | rows,
        shown=written.shown(),
        document=source.document,
        made=manifest.started,
        procedures=source.procedures,
        excerpts=excerpts,
    )
    report = source.run.job.report()
    files.write_bytes(files.join(results.folder, REPORT), report(contents).encode())
    manifest.replace(rows=rows, notes=dict(written.counts)).write(results.folder)


def run_analysis(
    options: RunsPipeline, run_folder: str, date_column: str | None, date_format: str | None, period: Period
) -> None:
    started, runner, folder = time.monotonic(), Runner.of(options), files.absolute(options.output)
    run = Run.open(run_folder, EXTRACTIONS)
    calendar = Calendar.of(run, date_column, period, date_format)
    dates = calendar and asdict(calendar)
    results = Results(folder, run.job.analysis_tables)
    key = fingerprint(run.id, json.dumps(dates), analysis_code())
    with output.reserve(folder, results.schemas, key, overwrite=options.overwrite, reads=[run.folder]) as finished:
        if finished:
            print(f"{options.output} already holds this analysis. Nothing was done.")
            return
        manifest = Manifest.start(ANALYSIS, key, run=run.reference, dates=dates)
        _clear(folder)
        runner.run(lambda pipeline: build(pipeline, Source.of(run, calendar), results, manifest))
    if runner.waits:
        print(summary(ANALYSIS, time.monotonic() - started, _summary(Manifest.read(folder), options.output)))
    else:
        print(runner.unwatched(options.output))


def _clear(folder: str) -> None:
    reports = [file.path for file in files.inside(folder, REPORT)]
    if reports and SIGNATURE.encode() not in files.read_bytes(reports[0]):
        raise SitusError(f"{reports[0]} was not written by Situs. Move it, or name another --output.")
    output.clear(folder)
    files.delete(reports)


def _summary(manifest: Manifest, shown_as: str) -> Iterator[tuple[str, str]]:
    rows, notes = manifest.rows, manifest.notes
    if "surgeons" in rows:
        yield (
            "surgeons",
            f"{rows['surgeons']:,}, with {rows['flags']:,} flags and {rows['stock_sentences']:,} stock sentences",
        )
    if dates := manifest.dates:
        undated = notes.get("narrated", 0) - notes.get("dated", 0)
        left_out = f"; {undated:,} notes have no date there, and are left out" if undated else ""
        yield "trends", f"by {dates['period']} of the column {dates['column']}{left_out}"
    yield "clusters", f"{rows['clusters']:,}, with {rows['cluster_members']:,} members"
    yield "report", files.join(shown_as.rstrip("/"), REPORT)
