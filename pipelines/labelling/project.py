"""Set up the labelling page for a run: its documents, the model to start from, and the store."""

from collections.abc import Callable
from pathlib import Path

from ...models.errors import SitusError
from ...models.events import GENERIC, EventExtractor, blank_model, procedure_texts
from ...models.labels.records import Job
from ...models.spatial import SpatialExtractor
from ...review.labelling.case_task import CaseTask
from ...review.labelling.event_task import EventTask
from ...review.labelling.learning import Task
from ...review.labelling.project import Project
from ...review.labelling.question_task import QuestionTask
from ...review.labelling.store import Store
from ...review.labelling.stored_labels import StoredLabels
from ...review.labelling.work_queue import WorkQueue
from ...transforms.extract.vocabulary_choice import VocabularyChoice
from ...transforms.io import files
from ...transforms.io.manifest import ANALYSIS
from ...transforms.io.runs import Run
from ...transforms.jobs import EXTRACTIONS
from ..cli.label import Label
from .corpus import RunCorpus


def open_project(args: Label) -> Project:
    run = Run.open(args.run, EXTRACTIONS)
    analysis = open_analysis(args.analysis, run) if args.analysis else None
    models = files.local_folder(args.models) if args.models else None
    open_task = {"events": _events, "relations": _relations}[run.job.model]
    return open_task(args, RunCorpus(run, analysis), models)


def open_analysis(folder: str, run: Run) -> Run:
    analysis = Run.open(folder, [ANALYSIS])
    if analysis.manifest.run and analysis.manifest.run.key != run.manifest.key:
        raise SitusError(f"{folder} is the analysis of another run. Make this run's with `situs analyze`.")
    return analysis


def _events(args: Label, corpus: RunCorpus, models: Path | None) -> Project:
    added = procedure_texts(files.local_folder(args.procedures) if args.procedures else None)
    own = corpus.run.manifest.procedure_files | added
    extractor = EventExtractor(blank_model() if args.from_scratch else models, procedures=own, parser=corpus.parser)
    counts = corpus.procedures
    if not counts:
        raise SitusError(f"{args.run} has no note that describes an operation, so there is nothing to label.")
    # The user's own procedures first: they are why the page was opened.
    offered = sorted({*counts, *added}, key=lambda name: (name not in own, name == GENERIC, -counts[name], name))

    def task_of(name: str | None, of_cases: bool) -> Task:
        return CaseTask(extractor, name) if of_cases else EventTask(extractor, str(name), args.from_scratch)

    open_queue, notices = _queues(args, corpus, "notes", task_of)
    return Project(
        job="notes",
        open_queue=open_queue,
        procedures=[extractor.procedures[name] for name in offered],
        known=extractor.procedures,
        ids=corpus.words,
        notices=notices,
    )


def _relations(args: Label, corpus: RunCorpus, models: Path | None) -> Project:
    if args.from_scratch:
        raise SitusError("--from-scratch is for notes: questions need a model to find their mentions. Leave it out.")
    normalizer = VocabularyChoice.of(args.vocabulary or corpus.run.manifest.options["vocabulary"]).load()
    task = QuestionTask(SpatialExtractor(models, parser=corpus.parser), normalizer)
    open_queue, notices = _queues(args, corpus, "questions", lambda *_: task)
    return Project(job="questions", open_queue=open_queue, ids=corpus.words, normalizer=normalizer, notices=notices)


def _queues(
    args: Label, corpus: RunCorpus, job: Job, task_of: Callable[[str | None, bool], Task]
) -> tuple[Callable[[str | None, bool], WorkQueue], list[str]]:
    """What opens a procedure's queue, and the notices about stored labels that do not fit this run."""
    store = Store.open(args.store, create_for=job)

    def open_queue(procedure: str | None, of_cases: bool) -> WorkQueue:
        queue = WorkQueue(task_of(procedure, of_cases), corpus, store, args.sampler)
        queue.start()
        return queue

    return open_queue, StoredLabels.of(store, corpus.texts(store.ids())).notices()
