"""Turn a run's tables, or a store's labels, into a folder that brat can open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, cast

from ...models.event_types import ACTION, P_ACTION
from ...models.events.procedure import GENERIC, Procedure, load_procedures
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
    operations, procedures = _by_document(run, part, "note_procedures"), load_procedures(run.manifest.procedure_files)
    for id_, (row,) in _by_document(run, part, "texts").items():
        eventful = {each["sentence_id"] for each in events[id_]}
        told = [each for each in sentences[id_] if each["sentence_id"] in eventful]
        start, end = (told[0]["start"], told[-1]["end"]) if told else (0, 0)
        main, found = notes[id_][0]["procedure"], events[id_]
        if further := [procedures[each["procedure"]] for each in operations[id_] if not each["main"]]:
            found = [_as_main(event, procedures[main], further) if event["steps"] else event for event in found]
        yield note_of_rows(id_, row["text"], found, [{"procedure": main, "start": start, "end": end}])


def _as_main(action: dict[str, Any], main: Procedure, further: Sequence[Procedure]) -> dict[str, Any]:
    """A note is labelled with the steps of one procedure, so an action cannot keep those of a further operation.

    If it has no others, it takes the generic steps of the same phases in a generic note, and no step in any other.
    """
    steps = [step for step in action["steps"] if step in main.step_ids]
    if not steps and main.name == GENERIC:
        phases = {step.phase for procedure in further for step in procedure.steps if step.id in action["steps"]}
        steps = [step.id for step in main.steps if step.phase in phases]
    return action | {"event_type": ACTION if steps else P_ACTION, "steps": steps}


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
