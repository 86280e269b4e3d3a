"""Labelled questions, to and from sentences.parquet, mentions.parquet and relations.parquet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

import pyarrow as pa
from msgspec import UNSET
from msgspec.structs import asdict

from ..errors import SitusError
from ..phrase import Kind, Side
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
from .records import LabelledQuestion, MentionLabel, RelationLabel

_INDICATOR = {"indicator_start": NUMBER, "indicator_end": NUMBER}
_FLAGS = {"negated": FLAG, "hypothetical": FLAG, "experiencer": TEXT}
_SCHEMAS = {
    "texts": {"question_id": TEXT, "text": TEXT},
    "sentences": {"question_id": TEXT, **SPAN},
    "mentions": {"mention_id": TEXT, "question_id": TEXT, **SPAN, "text": TEXT, "kind": TEXT, **_FLAGS},
    "relations": {"question_id": TEXT, "trajector_id": TEXT, "landmark_id": TEXT, "indicator": TEXT, **_INDICATOR},
    "concepts": {"id": TEXT, "text": TEXT, "kind": TEXT, "concept_ids": pa.list_(TEXT)},
}


def read_questions(path: Path, read_texts: ReadTexts) -> list[LabelledQuestion]:
    """From the files' folder, or from one of them. A question whose text is not found is left out."""
    if not path.exists():
        raise SitusError(f"{path} does not exist. Name a folder with sentences, mentions and relations.parquet.")
    folder = path if path.is_dir() else path.parent
    sentences = read_rows(folder / "sentences.parquet", "question_id", [*SPAN])
    mentions = read_rows(folder / "mentions.parquet", "question_id", ["mention_id", *SPAN, "kind"])
    relations = read_rows(folder / "relations.parquet", "question_id", ["trajector_id", "landmark_id", *_INDICATOR])
    marks_predicates = any(row["kind"] == "predicate" for rows in mentions.values() for row in rows)
    return [
        question_of_rows(id_, text, sentences[id_], mentions[id_], relations[id_], marks_predicates=marks_predicates)
        for id_, text in labelled_texts(path, sentences.keys(), read_texts).items()
    ]


def question_of_rows(
    id_: str, text: str, sentences: list[Row], mentions: list[Row], relations: list[Row], *, marks_predicates: bool
) -> LabelledQuestion:
    """A run's tables have the same columns as the label files."""
    return LabelledQuestion(
        id=id_,
        text=text,
        regions=[checked_span(row, text, row["start"], row["end"]) for row in sentences],
        mentions=[_mention(text, row) for row in mentions],
        relations=list(_relations(text, relations, mentions)),
        marks_predicates=marks_predicates,
        fold=sentences[0].get("fold") if sentences else None,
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
    if row.get("laterality") not in (None, *get_args(Side)):
        raise row_error(row, "the mention has an unknown laterality. It is left, right, both or null.")
    experiencer = "other" if row.get("experiencer") == "other" else "self"
    return MentionLabel(
        *checked_span(row, text, row["start"], row["end"], row.get("text")),
        kind=row["kind"],
        negated=row.get("negated"),
        hypothetical=row.get("hypothetical"),
        experiencer=experiencer if row.get("experiencer") else None,
        concept_id=row.get("concept_id"),
        concept_name=row.get("concept_name"),
        laterality=row.get("laterality") or UNSET,
    )


def _relations(text: str, rows: list[Row], mentions: list[Row]) -> Iterator[RelationLabel]:
    numbers = {row["mention_id"]: number for number, row in enumerate(mentions)}
    for row in rows:
        if row["trajector_id"] not in numbers or row["landmark_id"] not in numbers:
            raise row_error(row, "the relation names a mention that mentions.parquet lacks. Mend the labels.")
        start, end = row["indicator_start"], row["indicator_end"]
        # pandas turns a missing integer into NaN, which is the one value unequal to itself.
        indicator = None if start is None or start != start else checked_span(row, text, start, end)
        yield RelationLabel(numbers[row["trajector_id"]], numbers[row["landmark_id"]], indicator)


def _rows(question: LabelledQuestion) -> Iterator[tuple[str, Row]]:
    yield "texts", {"text": question.text}
    for start, end in question.regions:
        yield "sentences", {"start": start, "end": end}
    ids = [f"{question.id}:m{number}" for number in range(len(question.mentions))]
    for id_, mention in zip(ids, question.mentions):
        text = question.text[mention.start : mention.end]
        yield "mentions", {"mention_id": id_, "text": text} | asdict(mention)
        concept_ids = [mention.concept_id] if mention.concept_id else []
        if (question.coded and mention.coded) or concept_ids:
            yield "concepts", {"id": id_, "text": text, "kind": "term", "concept_ids": concept_ids}
    for relation in question.relations:
        row = {"trajector_id": ids[relation.trajector], "landmark_id": ids[relation.landmark]}
        if relation.indicator:
            start, end = relation.indicator
            row |= {"indicator": question.text[start:end], "indicator_start": start, "indicator_end": end}
        yield "relations", row
