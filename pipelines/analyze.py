"""A finished run in; comparisons, clusters of near-duplicates and a report out."""

import io
import json
import time
from collections.abc import Iterator
from dataclasses import asdict

import apache_beam as beam
from apache_beam.pvalue import AsSingleton

from ..models.comparison import Excerpt
from ..models.errors import SitusError
from ..models.fingerprints import digest, fingerprint
from ..review.pages import SIGNATURE, Contents
from ..transforms.analysis.calendar import Calendar, Period
from ..transforms.analysis.results import Results, Written, add_up
from ..transforms.analysis.source import Source
from ..transforms.code import analysis_code
from ..transforms.io import files
from ..transforms.io.destination import Destination
from ..transforms.io.manifest import ANALYSIS, REPORT, Manifest
from ..transforms.io.runs import Run
from ..transforms.jobs import EXTRACTIONS
from .launch.output import Result, reserve
from .launch.runners import Runner
from .launch.summary import summary
from .options import RunsPipeline


def build(pipeline: beam.Pipeline, source: Source, destination: Destination, manifest: Manifest) -> beam.PCollection:
    analyze, results = source.run.job.analysis(), Results(destination.draft, source.run.job.analysis_tables)
    written, excerpts = pipeline | "Parts" >> source.work() | analyze(source, results)
    return (
        written
        | beam.CombineGlobally(add_up)
        | "Empty tables" >> beam.Map(results.complete)
        # The pipeline does this, since a template's launcher is gone long before the job ends.
        | "Report" >> beam.Map(_finish, AsSingleton(excerpts), source, destination, manifest)
    )


def _finish(
    written: Written, excerpts: list[Excerpt], source: Source, destination: Destination, manifest: Manifest
) -> None:
    rows = {table: written.rows[table] for table in source.run.job.analysis_tables}
    contents = Contents(
        rows={table: source.rows(table) for table in source.run.schemas} | rows,
        shown=written.shown(),
        document=source.document,
        made=manifest.started,
        procedures=source.procedures,
        excerpts=excerpts,
    )
    report = source.run.job.report()
    page = report(contents).encode()
    files.write_bytes(files.join(destination.draft, REPORT), page)
    digests = dict(sorted(written.files.items())) | {REPORT: digest(io.BytesIO(page))}
    destination.finish(manifest.replace(rows=rows, files=digests, notes=dict(written.counts)))


def run_analysis(
    options: RunsPipeline, run_folder: str, date_column: str | None, date_format: str | None, period: Period
) -> None:
    started, runner, folder = time.monotonic(), Runner.of(options), files.absolute(options.output)
    run = Run.open(run_folder, EXTRACTIONS)
    calendar = Calendar.of(run, date_column, period, date_format)
    dates = calendar and asdict(calendar)
    key = fingerprint(run.id, json.dumps(dates), analysis_code())
    result = Result(job=ANALYSIS, key=key, tables=run.job.analysis_tables, reads=[run.folder])
    with reserve(options, result) as destination:
        if not destination:
            return
        if not destination.replaces:
            _refuse_foreign_report(files.join(folder, REPORT))
        destination.clear()
        manifest = Manifest.start(ANALYSIS, key, run=run.reference, dates=dates)
        runner.run(lambda pipeline: build(pipeline, Source.of(run, calendar), destination, manifest))
    if runner.waits:
        print(summary(ANALYSIS, time.monotonic() - started, _summary(Manifest.read(folder), options.output)))
    else:
        print(runner.unwatched(options.output))


def _refuse_foreign_report(path: str) -> None:
    if files.exists(path) and SIGNATURE.encode() not in files.read_bytes(path):
        raise SitusError(f"{path} was not written by Situs. Move it, or name another --output.")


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
