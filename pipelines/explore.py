"""Set up the explorer for a run: its analysis, its models, and the labelling page behind it."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from flask import Blueprint
from werkzeug.local import LocalProxy

from ..models.events import EventExtractor
from ..review.explorer.routes import explorer_page
from ..review.labelling.project import Project
from ..review.labelling.routes import labelling_page
from ..review.once import once
from ..transforms.analysis.contents import Tables
from ..transforms.extract.choices import ModelChoice, ParserChoice
from ..transforms.io.runs import Run
from ..transforms.jobs import EXTRACTIONS
from .cli.jobs import Analyze
from .cli.label import Label
from .labelling.project import open_analysis, open_project

if TYPE_CHECKING:
    from .cli.explore import Explore


def open_pages(options: "Explore", token: str, scratch: Callable[[], str]) -> dict[str, Blueprint]:
    """`scratch` makes a private folder that lasts as long as the server."""
    run = Run.open(options.run, EXTRACTIONS)
    analysis = open_analysis(options.analysis, run) if options.analysis else None
    if analysis is None or not all(map(analysis.has, run.job.analysis_tables)):
        analysis = _analyze(run, analysis, scratch())
    store = options.store or Path(f"{run.job.name}-labels.db")
    models = options.models or run.manifest.options.get("models")
    label = Label(run=run.folder, store=store, analysis=analysis.folder, models=models)
    project, extractor = once(lambda: open_project(label)), once(lambda: _extractor(run, models))
    if options.store:
        project()
    explorer = explorer_page(Tables(run, analysis, keeps_all=True), token, extractor)
    print(f"Indexing {run.manifest.rows[run.job.name]:,} {run.job.name}. A list or a search waits until that is done.")
    print(f"Corrections are saved in {store}.")
    # So that no store is made for someone who only looks.
    return {"/": explorer, "/label": labelling_page(cast(Project, LocalProxy(project)))}


def _analyze(run: Run, older: Run | None, folder: str) -> Run:
    """An analysis of an earlier release lacks tables that the pages need, and lends only its dates."""
    reason = "That analysis is of an earlier release" if older else "No --analysis is given"
    print(f"{reason}, so the run is analyzed first. To do so only once, use `situs analyze`.", flush=True)
    dates: dict[str, Any] = (older.manifest.dates or {}) if older else {}
    command = Analyze(
        run=run.folder, output=folder, date_column=dates.get("column"), period=dates.get("period", "quarter")
    )
    with redirect_stdout(io.StringIO()):
        command.execute()
    return Run.open(folder)


def _extractor(run: Run, models: str | None) -> EventExtractor:
    """A pasted note is read as the run's notes were."""
    model, parser = ModelChoice.of("events", models), ParserChoice.of(run.manifest.options.get("parser"))
    extractor = EventExtractor(model.load(), procedures=run.manifest.procedure_files, parser=parser.load())
    # The first note loads the rest of the models.
    extractor("PROCEDURE: Appendectomy. The appendix was divided with a stapler.")
    return extractor
