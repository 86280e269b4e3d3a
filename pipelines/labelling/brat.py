"""Turn a run's tables, or a store's labels, into a folder that brat can open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

import msgspec

from ...models.labels.records import (
    EventLabel,
    Job,
    LabelledDocument,
    LabelledNote,
    LabelledQuestion,
    LabelledWord,
    MentionLabel,
    RelationLabel,
)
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
        found = [LabelledWord(each["start"], each["end"], _record(each, EventLabel)) for each in events[id_]]
        eventful = {each["sentence_id"] for each in events[id_]}
        told = [each for each in sentences[id_] if each["sentence_id"] in eventful]
        narrative = (told[0]["start"], told[-1]["end"]) if told else (0, 0)
        yield LabelledNote(
            id=id_,
            text=row["text"],
            words=found,
            procedure=notes[id_][0]["procedure"],
            narrative=narrative,
            complete=True,
        )


def _questions(run: Run, part: str) -> Iterator[LabelledQuestion]:
    mentions, relations, sentences = (_by_document(run, part, t) for t in ("mentions", "relations", "sentences"))
    for id_, (row,) in _by_document(run, part, "texts").items():
        places = {each["mention_id"]: place for place, each in enumerate(mentions[id_])}
        links = tuple(
            RelationLabel(
                places[each["trajector_id"]],
                places[each["landmark_id"]],
                (each["indicator_start"], each["indicator_end"]) if each["indicator"] else None,
            )
            for each in relations[id_]
        )
        regions = [(each["start"], each["end"]) for each in sentences[id_]]
        found = [_record(each, MentionLabel) for each in mentions[id_]]
        yield LabelledQuestion(id=id_, text=row["text"], regions=regions, mentions=found, relations=links)


_READERS = {"events": _notes, "relations": _questions}


def _by_document(run: Run, part: str, table: str) -> defaultdict[str, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in run.read_part(table, part).to_pylist():
        rows[row[run.job.id_column]].append(row)
    return rows


def _record(row: dict[str, Any], kind: type[msgspec.Struct]) -> Any:
    return msgspec.convert({name: row[name] for name in kind.__struct_fields__ if row[name] is not None}, kind)
