"""Turn a run's tables, or a store's labels, into a folder that brat can open."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ..models.errors import SitusError
from ..review.brat import write_folder
from ..review.labelling.label_files import counted
from ..review.labelling.labels import (
    EventLabel,
    Job,
    MentionLabel,
    NoteLabels,
    QuestionLabels,
    RelationLabel,
    SentenceLabel,
)
from ..review.labelling.store import Store
from ..transforms.exports.documents import ID_COLUMNS
from ..transforms.io import files
from ..transforms.io.runs import Run
from .stored_labels import harvest


def write_collection(args: argparse.Namespace) -> None:
    output = Path(args.output).resolve()
    if not files.is_local(args.output):
        raise SitusError("brat reads its files from a disk. Name a local --output.")
    if output.exists() and any(output.iterdir()):
        raise SitusError(f"{args.output} is not empty, and may hold corrections made in brat. Name a new --output.")
    steps: dict[str, None] = {}
    if args.store:
        store = Store.open(args.store)
        job, documents = store.job, harvest(store)
    else:
        source = Run.open(args.run, ("notes", "questions"))
        job: Job = "notes" if source.job == "notes" else "questions"
        documents = (document for part in source.parts() for document in _READERS[job](source, part))
        for part in source.parts() if job == "notes" else ():
            steps |= dict.fromkeys(source.read_part("note_steps", part, ["step"])["step"].unique().to_pylist())
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".situs-", dir=output) as draft:
        count = write_folder(Path(draft), job, documents, steps)
        for file in list(Path(draft).iterdir()):
            file.rename(output / file.name)
    print(f"{args.output}: {counted(count, 'document')}, each a .txt and an .ann file")


def _notes(run: Run, part: str) -> Iterator[NoteLabels]:
    notes, events, sentences = (_by_document(run, part, table) for table in ("notes", "events", "sentences"))
    for id_, (row,) in _by_document(run, part, "texts").items():
        found = [(each["start"], each["end"], _record(each, EventLabel)) for each in events[id_]]
        eventful = {each["sentence_id"] for each in events[id_]}
        told = [each for each in sentences[id_] if each["sentence_id"] in eventful]
        narrative = (told[0]["start"], told[-1]["end"]) if told else (0, 0)
        yield NoteLabels(id_, row["text"], found, notes[id_][0]["procedure"], narrative, complete=True)


def _questions(run: Run, part: str) -> Iterator[QuestionLabels]:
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
        label = SentenceLabel(tuple(_record(each, MentionLabel) for each in mentions[id_]), links)
        yield QuestionLabels(id_, row["text"], [(each["start"], each["end"]) for each in sentences[id_]], label)


_READERS = {"notes": _notes, "questions": _questions}


def _by_document(run: Run, part: str, table: str) -> defaultdict[str, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in run.read_part(table, part).to_pylist():
        rows[row[ID_COLUMNS[run.job]]].append(row)
    return rows


def _record(row: dict[str, Any], kind: type[msgspec.Struct]) -> Any:
    return msgspec.convert({name: row[name] for name in kind.__struct_fields__}, kind)
