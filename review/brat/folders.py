"""A brat collection. Beside brat's files, situs.json holds what standoff cannot: ids, and which parts are labelled."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from ...models.errors import SitusError
from ...models.event_types import NOT_EVENT
from ...models.extraction import Document
from ...models.fingerprints import fingerprint
from ...models.labels.records import Job, LabelledDocument, LabelledNote, LabelledQuestion, Span
from . import events, relations
from .standoff import Standoff

_INDEX = "situs.json"
# Lower case only, since two names that differ in case are one file on some systems.
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")


class _Entry(msgspec.Struct, omit_defaults=True):
    id: str
    regions: list[Span]
    procedure: str | None = None
    complete: bool = True


class _Index(msgspec.Struct):
    format_version: Literal[1]
    job: Job
    documents: dict[str, _Entry]


@dataclass(frozen=True)
class Collection:
    job: Job
    documents: Sequence[LabelledDocument]
    unknown: Counter[str]
    """The entities of other types than this job's, which are left out."""


def write_folder(folder: Path, job: Job, documents: Iterable[LabelledDocument], steps: Iterable[str]) -> int:
    """`steps` are offered in brat's dialog, with any that the documents have. Gives the number of documents."""
    index, offered, most = {}, dict.fromkeys(steps), 2
    for document in documents:
        name = document.id
        if not _PLAIN_NAME.fullmatch(name):
            name = f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:80]}.{fingerprint(name)}"
        if isinstance(document, LabelledNote):
            standoff = events.to_standoff(document)
            regions = [document.narrative] if document.narrative else []
            index[name] = _Entry(document.id, regions, document.procedure, document.complete)
            offered |= {step: None for _, _, label in document.words for step in label.steps}
            most = max([most, *(len(label.steps) for _, _, label in document.words)])
        else:
            standoff, index[name] = relations.to_standoff(document), _Entry(document.id, list(document.regions))
        (folder / f"{name}.txt").write_bytes(document.text.encode())
        (folder / f"{name}.ann").write_bytes(standoff.write(document.text).encode())
    configuration = events.configuration(offered, most) if job == "notes" else relations.CONFIGURATION
    (folder / "annotation.conf").write_bytes(configuration.encode())
    (folder / _INDEX).write_bytes(msgspec.json.encode(_Index(1, job, index)))
    return len(index)


def read_folder(folder: Path) -> Collection:
    """A document that situs.json does not list counts as labelled in full, unless it has no annotation at all."""
    index, parsed = _read_index(folder / _INDEX), {}
    entries = index.documents if index else {}
    for file in sorted(folder.rglob("[!.]*.ann")):
        name, text = file.relative_to(folder).with_suffix("").as_posix(), _read(file.with_suffix(".txt"), "utf-8")
        standoff = Standoff.parse(_read(file, "utf-8-sig"), text, str(file))
        if standoff.entities or name in entries:
            parsed[name] = str(file), text, standoff
    types = Counter(entity.type for _, _, standoff in parsed.values() for entity in standoff.entities.values())
    has_events, has_mentions = any(map(events.knows, types)), any(map(relations.knows, types))
    if not parsed or (not index and has_events == has_mentions):
        raise SitusError(
            f"{folder} needs .ann files with either event types (ACTION, ...) or Disorder and Anatomy spans. "
            "See docs/labelling.md."
        )
    job = index.job if index else "notes" if has_events else "questions"
    build, knows = (_note, events.knows) if job == "notes" else (_question, relations.knows)
    documents = [build(name, entries.get(name), *each) for name, each in parsed.items()]
    if len({document.id for document in documents}) < len(documents):
        raise SitusError(f"Two documents in {folder} have the same id. Remove one.")
    return Collection(job, documents, Counter({name: count for name, count in types.items() if not knows(name)}))


def _note(name: str, entry: _Entry | None, file: str, text: str, standoff: Standoff) -> LabelledNote:
    found = events.from_standoff(standoff, file)
    bounds = [*_regions(entry, text, file), *((start, end) for start, end, _ in found)] or [(0, 0)]
    narrative = min(start for start, _ in bounds), max(end for _, end in bounds)
    if entry:
        return LabelledNote(
            id=entry.id, text=text, words=found, procedure=entry.procedure, narrative=narrative, complete=entry.complete
        )
    # Whoever marks a word as no event does not mean that of all the unmarked ones.
    complete = bool(found) and all(label.event_type != NOT_EVENT for _, _, label in found)
    return LabelledNote(id=name, text=text, words=found, narrative=narrative, complete=complete)


def _question(name: str, entry: _Entry | None, file: str, text: str, standoff: Standoff) -> LabelledQuestion:
    label, regions = relations.from_standoff(standoff, file), _regions(entry, text, file)
    labelled, marked = bytearray(len(text)), bytearray(len(text))
    for flags, spans in ((labelled, regions), (marked, label.spans)):
        for start, end in spans:
            flags[start:end] = b"\1" * (end - start)
    # A sentence that has gained an annotation in brat counts as labelled too.
    regions += [
        (each.start, each.end)
        for each in Document.of(text).sentences
        if not entry or (any(marked[each.start : each.end]) and not any(labelled[each.start : each.end]))
    ]
    return LabelledQuestion(
        id=entry.id if entry else name,
        text=text,
        regions=sorted(regions),
        mentions=label.mentions,
        relations=label.relations,
    )


def _regions(entry: _Entry | None, text: str, file: str) -> list[Span]:
    if entry and not all(0 <= start <= end <= len(text) for start, end in entry.regions):
        raise SitusError(f"The text of {file} is not the one that {_INDEX} describes. Restore it, or remove {_INDEX}.")
    return list(entry.regions) if entry else []


def _read_index(file: Path) -> _Index | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=_Index) if file.exists() else None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SitusError(f"{file} is damaged, or from another version of Situs. Restore or remove it.") from error


def _read(file: Path, encoding: str) -> str:
    try:
        # Not as text, which would change the line endings that offsets count.
        return file.read_bytes().decode(encoding)
    except (OSError, UnicodeError) as error:
        raise SitusError(f"{file} is missing or is not UTF-8. brat keeps a .txt file beside each .ann file.") from error
