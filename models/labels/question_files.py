"""Labelled questions, to and from sentences.parquet, mentions.parquet and relations.parquet, or from one file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
from msgspec import UNSET
from msgspec.structs import asdict

from ..errors import SitusError
from ..extraction import WrittenBy
from ..phrase import Kind, Role, Side, Status
from .files import (
    FLAG,
    NUMBER,
    SPAN,
    TEXT,
    ReadTexts,
    Row,
    checked_span,
    labelled_texts,
    read_rows,
    row_error,
    to_tables,
)
from .records import LabelledQuestion, Marks, MentionLabel, RelationLabel

_INDICATOR = {"indicator_start": NUMBER, "indicator_end": NUMBER}
_FLAGS = {"negated": FLAG, "hypothetical": FLAG, "experiencer": TEXT, "status": TEXT}
_SCHEMAS = {
    "texts": {"question_id": TEXT, "text": TEXT},
    "sentences": {"question_id": TEXT, **SPAN, "written_by": TEXT},
    "mentions": {"mention_id": TEXT, "question_id": TEXT, **SPAN, "text": TEXT, "kind": TEXT, **_FLAGS},
    "relations": {
        "question_id": TEXT,
        "trajector_id": TEXT,
        "landmark_id": TEXT,
        "indicator": TEXT,
        **_INDICATOR,
        "role": TEXT,
    },
    "concepts": {"id": TEXT, "text": TEXT, "kind": TEXT, "concept_ids": pa.list_(TEXT)},
}


def read_questions(path: Path, read_texts: ReadTexts) -> list[LabelledQuestion]:
    """From the files' folder, or from one of them. A question whose text is not found is left out."""
    if not path.exists():
        raise SitusError(f"{path} does not exist. Name a folder with sentences, mentions and relations.parquet.")
    if path.is_file() and path.stem not in _SCHEMAS:
        return _read_complaints(path, read_texts)
    folder = path if path.is_dir() else path.parent
    sentences = read_rows(folder / "sentences.parquet", "question_id", [*SPAN])
    mentions = read_rows(folder / "mentions.parquet", "question_id", ["mention_id", *SPAN, "kind"])
    relations = read_rows(folder / "relations.parquet", "question_id", ["trajector_id", "landmark_id", *_INDICATOR])
    marks = _marks([row for rows in mentions.values() for row in rows])
    return [
        question_of_rows(id_, text, sentences[id_], mentions[id_], relations[id_], marks)
        for id_, text in labelled_texts(path, sentences.keys(), read_texts).items()
    ]


def _marks(mentions: list[Row]) -> Marks:
    """Files that give no status are older than the predicates that have no site."""
    if any(row.get("status") for row in mentions):
        return Marks.EVERYTHING
    if any(row["kind"] == "predicate" for row in mentions):
        return Marks.SITES | Marks.KINDS | Marks.SITED_PREDICATES
    return Marks.SITES | Marks.KINDS


def _read_complaints(file: Path, read_texts: ReadTexts) -> list[LabelledQuestion]:
    """A row a complaint. A row with no span stands for a text that has none."""
    rows = read_rows(file, "question_id", [*SPAN, "status"], spans_may_be_null=True)
    questions = []
    for id_, text in labelled_texts(file, rows.keys(), read_texts).items():
        first = rows[id_][0]
        spans = [{"kind": "disorder"} | row for row in rows[id_] if row["start"] is not None]
        regions = {(row.get("sentence_start", 0), row.get("sentence_end", len(text))) for row in rows[id_]}
        question = LabelledQuestion(
            id=id_,
            text=text,
            regions=[checked_span(first, text, *region) for region in sorted(regions)],
            mentions=[_mention(text, row) for row in spans],
            marks=Marks.COMPLAINTS if "kind" in first else Marks.ALL_PREDICATES,
            written_by=_one_of(first, "written_by", WrittenBy) or "patient",
            coded=False,
            fold=first.get("fold"),
        )
        questions.append(question)
    return questions


def question_of_rows(
    id_: str,
    text: str,
    sentences: list[Row],
    mentions: list[Row],
    relations: list[Row],
    marks: Marks = Marks.EVERYTHING,
) -> LabelledQuestion:
    """A run's tables have the same columns as the label files."""
    first = sentences[0] if sentences else {}
    return LabelledQuestion(
        id=id_,
        text=text,
        regions=[checked_span(row, text, row["start"], row["end"]) for row in sentences],
        mentions=[_mention(text, row) for row in mentions],
        relations=list(_relations(text, relations, mentions)),
        marks=marks,
        written_by=_one_of(first, "written_by", WrittenBy) or "patient",
        fold=first.get("fold"),
    )


def question_tables(questions: Iterable[LabelledQuestion]) -> dict[str, pa.Table]:
    rows = defaultdict(list)
    for question in questions:
        for table, row in _rows(question):
            rows[table].append({"question_id": question.id} | row)
    return to_tables(_SCHEMAS, rows)


def _mention(text: str, row: Row) -> MentionLabel:
    if row["kind"] not in get_args(Kind):
        raise row_error(row, f"the mention has an unknown kind. The kinds are {', '.join(get_args(Kind))}.")
    experiencer = "other" if row.get("experiencer") == "other" else "self"
    label = MentionLabel(
        *checked_span(row, text, row["start"], row["end"], row.get("text")),
        kind=row["kind"],
        negated=row.get("negated"),
        hypothetical=row.get("hypothetical"),
        experiencer=experiencer if row.get("experiencer") else None,
        concept_id=row.get("concept_id"),
        concept_name=row.get("concept_name"),
        laterality=_one_of(row, "laterality", Side) or UNSET,
    )
    status = _one_of(row, "status", Status)
    return label.with_status(status) if status else label


def _one_of(row: Row, column: str, choices: Any) -> Any:
    if row.get(column) not in (None, *get_args(choices)):
        raise row_error(row, f"the label has an unknown {column}. It is {', '.join(get_args(choices))} or null.")
    return row.get(column)


def _relations(text: str, rows: list[Row], mentions: list[Row]) -> Iterator[RelationLabel]:
    numbers = {row["mention_id"]: number for number, row in enumerate(mentions)}
    for row in rows:
        if row["trajector_id"] not in numbers or row["landmark_id"] not in numbers:
            raise row_error(row, "the relation names a mention that mentions.parquet lacks. Mend the labels.")
        start, end = row["indicator_start"], row["indicator_end"]
        # pandas turns a missing integer into NaN, which is the one value unequal to itself.
        indicator = None if start is None or start != start else checked_span(row, text, start, end)
        role = _one_of(row, "role", Role) or "at"
        yield RelationLabel(numbers[row["trajector_id"]], numbers[row["landmark_id"]], indicator, role)


def _rows(question: LabelledQuestion) -> Iterator[tuple[str, Row]]:
    yield "texts", {"text": question.text}
    for start, end in question.regions:
        yield "sentences", {"start": start, "end": end, "written_by": question.written_by}
    ids = [f"{question.id}:m{number}" for number in range(len(question.mentions))]
    for id_, mention in zip(ids, question.mentions):
        text = question.text[mention.start : mention.end]
        yield "mentions", {"mention_id": id_, "text": text, "status": mention.status} | asdict(mention)
        concept_ids = [mention.concept_id] if mention.concept_id else []
        if (question.coded and mention.coded) or concept_ids:
            yield "concepts", {"id": id_, "text": text, "kind": "term", "concept_ids": concept_ids}
    for relation in question.relations:
        row = {"trajector_id": ids[relation.trajector], "landmark_id": ids[relation.landmark], "role": relation.role}
        if relation.indicator:
            start, end = relation.indicator
            row |= {"indicator": question.text[start:end], "indicator_start": start, "indicator_end": end}
        yield "relations", row
