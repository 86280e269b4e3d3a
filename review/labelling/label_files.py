"""From a store to the label files that `situs train` and `situs evaluate` read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa
from msgspec.structs import asdict

from .labels import Anchor, DocumentLabels, EventLabel, Job, NoteLabels, QuestionLabels, SentenceLabel
from .store import Recorded, Store

_DOCUMENTS_AT_ONCE = 20_000
_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
_NOTE, _QUESTION, _SPAN = {"note_id": _TEXT}, {"question_id": _TEXT}, {"start": _NUMBER, "end": _NUMBER}
SCHEMAS: dict[Job, dict[str, dict[str, pa.DataType]]] = {
    "notes": {
        "texts": {**_NOTE, "text": _TEXT},
        "narratives": {**_NOTE, "procedure": _TEXT, **_SPAN, "complete": _FLAG},
        "events": {**_NOTE, **_SPAN, "text": _TEXT, "event_type": _TEXT, "steps": pa.list_(_TEXT), "negated": _FLAG},
    },
    "questions": {
        "texts": {**_QUESTION, "text": _TEXT},
        "sentences": {**_QUESTION, **_SPAN},
        "mentions": {"mention_id": _TEXT, **_QUESTION, **_SPAN, "text": _TEXT, "kind": _TEXT}
        | {"negated": _FLAG, "hypothetical": _FLAG, "experiencer": _TEXT},
        "relations": {**_QUESTION, "trajector_id": _TEXT, "landmark_id": _TEXT, "indicator": _TEXT}
        | {"indicator_start": _NUMBER, "indicator_end": _NUMBER},
        "concepts": {"id": _TEXT, "text": _TEXT, "kind": _TEXT, "concept_ids": pa.list_(_TEXT)},
    },
}


@dataclass(frozen=True)
class Harvest:
    """The labels that hold, and by document id the number of those that do not."""

    documents: Sequence[DocumentLabels]
    changed: Counter[str]
    """The text is no longer the one that was labelled."""
    absent: Counter[str]
    other_procedure: Counter[str]
    """Steps of a procedure that the note has since stopped being labelled as."""

    @classmethod
    def of(cls, store: Store, texts: Mapping[str, str] | None = None) -> Self:
        """`texts` are the documents as they are now. By default, each is as it was when it was last labelled."""
        anchors, labels = list(store.anchors()), defaultdict(list)
        for first in range(0, len(anchors), _DOCUMENTS_AT_ONCE):
            for recorded in store.standing([anchor.key for anchor in anchors[first : first + _DOCUMENTS_AT_ONCE]]):
                labels[recorded.document].append(recorded)
        texts = {anchor.id: anchor.text for anchor in anchors} if texts is None else texts
        documents, changed, absent, other_procedure = [], Counter[str](), Counter[str](), Counter[str]()
        for anchor in sorted(anchors, key=lambda anchor: anchor.id):
            latest, procedure = _latest(labels[anchor.key]), labels[anchor.key][-1].procedure
            if texts.get(anchor.id) != anchor.text:
                (changed if anchor.id in texts else absent)[anchor.id] += len(latest)
            elif procedure is None:
                documents.append(_question(anchor, latest))
            else:
                documents.append(note := _note(anchor, latest, procedure))
                other_procedure[anchor.id] += len(latest) - len(note.events)
        return cls(documents, changed, absent, +other_procedure)

    def notices(self) -> list[str]:
        causes = {
            "whose text has changed": self.changed,
            "not among these documents": self.absent,
            "since labelled as another procedure": self.other_procedure,
        }
        return [set_aside(counts, cause) for cause, counts in causes.items() if counts]


def set_aside(counts: Counter[str], cause: str) -> str:
    ids = ", ".join(sorted(counts)[:5]) + (", ..." if len(counts) > 5 else "")
    labels, documents = counted(counts.total(), "label"), counted(len(counts), "document")
    return f"Set aside: {labels} on {documents} {cause} ({ids}). The store keeps them."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tables(job: Job, documents: Sequence[DocumentLabels]) -> dict[str, pa.Table]:
    rows = defaultdict(list)
    for document in documents:
        owner = {"note_id": document.id, "question_id": document.id}
        rows["texts"].append(owner | {"text": document.text})
        for table, row in _note_rows(document) if isinstance(document, NoteLabels) else _question_rows(document):
            rows[table].append(owner | row)
    return {name: pa.Table.from_pylist(rows[name], pa.schema(columns)) for name, columns in SCHEMAS[job].items()}


def _latest(labels: Sequence[Recorded]) -> list[Recorded]:
    """In reading order, without those that a later one overlaps: releases may cut words or sentences otherwise."""
    kept: list[Recorded] = []
    for label in sorted(labels, key=lambda each: each.start):
        if not kept or kept[-1].end <= label.start:
            kept.append(label)
        elif kept[-1].decision < label.decision:
            kept[-1] = label
    return kept


def _note(anchor: Anchor, labels: Sequence[Recorded], procedure: str) -> NoteLabels:
    events = [
        (each.start, each.end, each.label)
        for each in labels
        if isinstance(each.label, EventLabel) and (each.procedure == procedure or not each.label.steps)
    ]
    return NoteLabels(anchor.id, anchor.text, events, procedure, anchor.narrative or (0, len(anchor.text)), False)


def _question(anchor: Anchor, labels: Sequence[Recorded]) -> QuestionLabels:
    return QuestionLabels.of(anchor, [(e.start, e.end, e.label) for e in labels if isinstance(e.label, SentenceLabel)])


def _note_rows(note: NoteLabels) -> Iterator[tuple[str, dict[str, Any]]]:
    start, end = note.narrative
    yield "narratives", {"procedure": note.procedure, "start": start, "end": end, "complete": note.complete}
    for start, end, label in note.events:
        yield "events", {"start": start, "end": end, "text": note.text[start:end], **asdict(label)}


def _question_rows(question: QuestionLabels) -> Iterator[tuple[str, dict[str, Any]]]:
    for start, end in question.regions:
        yield "sentences", {"start": start, "end": end}
    ids = [f"{question.id}:m{number}" for number in range(len(question.label.mentions))]
    for id_, mention in zip(ids, question.label.mentions):
        text = question.text[mention.start : mention.end]
        yield "mentions", {"mention_id": id_, "text": text, **asdict(mention)}
        if question.coded or mention.concept_id:
            yield (
                "concepts",
                {"id": id_, "text": text, "kind": "term", "concept_ids": [*filter(None, [mention.concept_id])]},
            )
    for each in question.label.relations:
        row = {"trajector_id": ids[each.trajector], "landmark_id": ids[each.landmark]}
        if each.indicator:
            start, end = each.indicator
            row |= {"indicator": question.text[start:end], "indicator_start": start, "indicator_end": end}
        yield "relations", row
