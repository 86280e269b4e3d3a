"""A finished run in; comparisons, clusters of near-duplicates and a report out."""

import io
import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import apache_beam as beam
import msgspec

from ..models.errors import SitusError
from ..models.fingerprints import digest, fingerprint
from ..review.pages import SIGNATURE, Contents
from ..transforms.analysis.calendar import Calendar
from ..transforms.analysis.contents import Tables
from ..transforms.analysis.kept import check_kept, read_adjustments, read_outcomes
from ..transforms.analysis.results import Results, Written, add_up
from ..transforms.analysis.source import Settings, Source
from ..transforms.analysis.spread import spreading
from ..transforms.code import analysis_code
from ..transforms.io import files
from ..transforms.io.destination import Destination
from ..transforms.io.manifest import ANALYSIS, REPORT, Manifest
from ..transforms.io.runs import Run
from ..transforms.jobs import EXTRACTIONS
from .launch.output import Result, reserve
from .launch.planning import workers_for
from .launch.processes import process_pool
from .launch.runners import Runner
from .launch.summary import summary

if TYPE_CHECKING:
    from .cli.jobs import Analyze


def build(pipeline: beam.Pipeline, source: Source, destination: Destination, manifest: Manifest) -> beam.PCollection:
    analyze, results = source.run.job.analysis(), Results(destination.draft, source.run.job.analysis_tables)
    return (
        pipeline
        | "Parts" >> beam.Create(range(len(source.parts)))
        | analyze(source, results)
        | beam.CombineGlobally(add_up)
        | "Empty tables" >> beam.Map(results.complete)
        # The pipeline does this, since a template's launcher is gone long before the job ends.
        | "Report" >> beam.Map(_finish, source, destination, manifest)
    )


def _finish(written: Written, source: Source, destination: Destination, manifest: Manifest) -> None:
    rows = {table: written.rows[table] for table in source.run.job.analysis_tables}
    manifest = manifest.replace(rows=rows, files=dict(sorted(written.files.items())))
    tables = Tables(source.run, Run(destination.draft, manifest))
    page = source.run.job.report()(Contents(tables=tables)).encode()
    files.write_bytes(files.join(destination.draft, REPORT), page)
    digests = manifest.files | {REPORT: digest(io.BytesIO(page))}
    destination.finish(manifest.replace(files=digests, notes=_note_counts(tables)))


def _note_counts(tables: Tables) -> dict[str, int]:
    if "operations" not in tables.sizes:
        return {}
    cohorts = tables.rows("operations", unless={"procedure": None})
    counts = {name: sum(row[name] for row in cohorts) for name in ("narrated", "dated")}
    compared = sum(row["notes"] for row in cohorts if row["shared"])
    associated = len(tables.rows("outcomes", associated=True))
    return counts | {"operative": sum(row["notes"] for row in cohorts), "compared": compared, "associated": associated}


def run_analysis(options: "Analyze") -> None:
    started, runner, folder = time.monotonic(), Runner.of(options), files.absolute(options.output)
    run = Run.open(options.run, EXTRACTIONS)
    source = Source.of(run, _settings(options, run))
    settings = msgspec.to_builtins(source.settings)
    key = fingerprint(run.id, json.dumps(settings), analysis_code())
    result = Result(job=ANALYSIS, key=key, tables=run.job.analysis_tables, reads=[run.folder])
    with reserve(options, result) as destination, ExitStack() as stack:
        if not destination:
            return
        if not destination.replaces:
            _refuse_foreign_report(files.join(folder, REPORT))
        destination.clear()
        manifest = Manifest.start(ANALYSIS, key, run=run.reference, dates=settings.pop("calendar"), options=settings)
        workers = min(options.workers or workers_for(sum(run.manifest.parts.values())), len(source.parts))
        if runner.is_local and workers > 1:
            run.job.analysis()  # Forked processes then start with it imported.
            pool = stack.enter_context(process_pool(runner, workers, options.verbose))
            stack.enter_context(spreading(pool, workers))
        runner.run(lambda pipeline: build(pipeline, source, destination, manifest))
    if runner.waits:
        print(summary(ANALYSIS, time.monotonic() - started, _summary(Manifest.read(folder), options.output)))
    else:
        print(runner.unwatched(options.output))


def _settings(options: "Analyze", run: Run) -> Settings:
    if options.cohort_column:
        check_kept(run, "--cohort-column", options.cohort_column)
    if options.adjust_for and not options.outcome:
        raise SitusError("--adjust-for adjusts an outcome. Name one with --outcome.")
    if both := set(options.adjust_for) & set(options.outcome):
        raise SitusError(f"{min(both)} is given to both --outcome and --adjust-for. Choose one.")
    return Settings(
        calendar=Calendar.of(run, options.date_column, options.period, options.date_format),
        cohort_column=options.cohort_column,
        outcomes=read_outcomes(run, options.outcome),
        adjustments=read_adjustments(run, options.adjust_for),
    )


def _refuse_foreign_report(path: str) -> None:
    if files.exists(path) and SIGNATURE.encode() not in files.read_bytes(path):
        raise SitusError(f"{path} was not written by Situs. Move it, or name another --output.")


def _summary(manifest: Manifest, shown_as: str) -> Iterator[tuple[str, str]]:
    rows, notes = manifest.rows, manifest.notes
    if notes:
        why = "" if notes["compared"] else ", as no operation has two surgeons (see `situs notes --surgeon-column`)"
        yield "compared", f"{notes['compared']:,} of {notes['operative']:,} operative notes{why}"
        yield "found", f"{rows['flags']:,} flags and {rows['stock_sentences']:,} stock sentences"
    if dates := manifest.dates:
        undated = notes["narrated"] - notes["dated"]
        left_out = f"; {undated:,} notes have no date there, and are left out" if undated else ""
        yield "trends", f"by {dates['period']} of the column {dates['column']}{left_out}"
    if manifest.options["outcomes"]:
        yield "outcomes", f"{rows['outcomes']:,} rates, of which {notes['associated']:,} show an association"
    yield "clusters", f"{rows['clusters']:,}, with {rows['cluster_members']:,} members"
    yield "report", files.join(shown_as.rstrip("/"), REPORT)
