"""Turn a run's tables, or a store's labels, into a folder that brat can open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

from ...models.labels.note_files import note_of_rows
from ...models.labels.question_files import question_of_rows
from ...models.labels.records import Job, LabelledDocument, LabelledNote, LabelledQuestion
from ...review.labelling.store import Store
from ...transforms.io.runs import Run
from ...transforms.jobs import EXTRACTIONS
from .stored_labels import store_documents


def store_labels(path: str) -> tuple[Job, Iterable[LabelledDocument], Collection[str]]:
    """The job, its labelled documents, and the steps to offer besides those that the labels have."""
    store = Store.open(path)
    return store.job, store_documents(store), ()


def run_labels(folder: str) -> tuple[Job, Iterable[LabelledDocument], Collection[str]]:
    """The same, with what the run found as the labels."""
    run, steps = Run.open(folder, EXTRACTIONS), {}
    if run.has("note_steps"):
        steps = run.read("note_steps", ["step"])["step"].unique().to_pylist()
    documents = (document for part in run.parts() for document in _READERS[run.job.model](run, part))
    return cast(Job, run.job.name), documents, steps


def _notes(run: Run, part: str) -> Iterator[LabelledNote]:
    notes, events, sentences = (_by_document(run, part, table) for table in ("notes", "events", "sentences"))
    for id_, (row,) in _by_document(run, part, "texts").items():
        eventful = {each["sentence_id"] for each in events[id_]}
        told = [each for each in sentences[id_] if each["sentence_id"] in eventful]
        start, end = (told[0]["start"], told[-1]["end"]) if told else (0, 0)
        narrative = {"procedure": notes[id_][0]["procedure"], "start": start, "end": end}
        yield note_of_rows(id_, row["text"], events[id_], [narrative])


def _questions(run: Run, part: str) -> Iterator[LabelledQuestion]:
    mentions, relations, sentences = (_by_document(run, part, t) for t in ("mentions", "relations", "sentences"))
    for id_, (row,) in _by_document(run, part, "texts").items():
        yield question_of_rows(id_, row["text"], sentences[id_], mentions[id_], relations[id_])


_READERS = {"events": _notes, "relations": _questions}


def _by_document(run: Run, part: str, table: str) -> defaultdict[str, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in run.read_part(table, part).to_pylist():
        rows[row[run.job.id_column]].append(row)
    return rows
