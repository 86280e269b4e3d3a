"""Labelled sentences, joined to the texts that they index."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ..errors import SitusError
from ..extraction import Document
from ..labels.rows import label_rows
from ..phrase import Kind, Side
from .batch import KINDS

Span = tuple[int, int]

_COLUMNS = {
    "sentences": ("question_id", "start", "end"),
    "mentions": ("mention_id", "question_id", "start", "end", "kind"),
    "relations": ("question_id", "trajector_id", "landmark_id", "indicator_start", "indicator_end"),
}


class MentionLabel(NamedTuple):
    """A flag is None where the labels do not say."""

    start: int
    end: int
    kind: Kind
    negated: bool | None = None
    hypothetical: bool | None = None
    other: bool | None = None
    laterality: Side | None = None


class RelationLabel(NamedTuple):
    trajector: int
    landmark: int
    indicator: Span | None


@dataclass(frozen=True, slots=True)
class Example:
    """One text. Only `regions` are labelled, and they are labelled completely."""

    id: str
    document: Document
    regions: Sequence[Span]
    mentions: Sequence[MentionLabel]
    relations: Sequence[RelationLabel]
    marks_predicates: bool
    """False for a set of labels that has none at all, which says nothing of where they are not."""
    fold: int | None = None


def read_examples(path: Path, read_texts: Callable[[Collection[str]], Mapping[str, str]]) -> list[Example]:
    """`path` is a folder of the three label files, or one of them. Labels whose text is not found are left out."""
    if not path.exists():
        raise SitusError(f"{path} does not exist. Name a folder with sentences, mentions and relations.parquet.")
    folder = path if path.is_dir() else path.parent
    sentences, mentions, relations = (_read(folder / f"{name}.parquet", needed) for name, needed in _COLUMNS.items())
    texts = read_texts(sentences.keys())
    marks_predicates = any(row["kind"] == "predicate" for rows in mentions.values() for row in rows)
    examples = [
        _example(id_, texts[id_], rows, mentions[id_], relations[id_], marks_predicates)
        for id_, rows in sorted(sentences.items())
        if texts.get(id_)
    ]
    if not examples:
        raise SitusError(f"No question_id in {folder} is among the input's ids. Check --input and --id-column.")
    return examples


def _read(path: Path, needed: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in label_rows(path, needed):
        rows[str(row["question_id"])].append(row)
    return rows


def _example(
    id_: str,
    text: str,
    sentences: list[dict[str, Any]],
    mentions: list[dict[str, Any]],
    relations: list[dict[str, Any]],
    marks_predicates: bool,
) -> Example:
    def span(start: Any, end: Any) -> Span:
        if not all(isinstance(offset, int | float) for offset in (start, end)) or not 0 <= start < end <= len(text):
            raise SitusError(f"A label of {id_} is no span of its text. Give the input that was labelled.")
        return int(start), int(end)

    def mention(row: dict[str, Any]) -> MentionLabel:
        if row["kind"] not in KINDS:
            raise SitusError(f"A mention of {id_} has an unknown kind. The kinds are {', '.join(KINDS)}.")
        if row.get("laterality") not in (None, *get_args(Side)):
            raise SitusError(f"A mention of {id_} has an unknown laterality. It is left, right, both or null.")
        other = row["experiencer"] == "other" if row.get("experiencer") else None
        flags = row.get("negated"), row.get("hypothetical"), other, row.get("laterality")
        start, end = span(row["start"], row["end"])
        if row.get("text") not in (None, text[start:end]):
            raise SitusError(f"The text of {id_} has changed since it was labelled. Give the input that was labelled.")
        return MentionLabel(start, end, row["kind"], *flags)

    def relation(row: dict[str, Any]) -> RelationLabel:
        if row["trajector_id"] not in numbers or row["landmark_id"] not in numbers:
            raise SitusError(f"A relation of {id_} names a mention that mentions.parquet lacks. Mend the labels.")
        # pandas turns a missing integer into NaN, which is the one value unequal to itself.
        absent = row["indicator_start"] is None or row["indicator_start"] != row["indicator_start"]
        indicator = None if absent else span(row["indicator_start"], row["indicator_end"])
        return RelationLabel(numbers[row["trajector_id"]], numbers[row["landmark_id"]], indicator)

    numbers = {row["mention_id"]: number for number, row in enumerate(mentions)}
    regions = [span(row["start"], row["end"]) for row in sentences]
    labels = list(map(mention, mentions)), list(map(relation, relations))
    return Example(id_, Document.of(text), regions, *labels, marks_predicates, sentences[0].get("fold"))
