"""All that the starter learns from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
from msgspec import structs

from situs.models.labels.markup import read_marked_questions
from situs.models.labels.question_files import read_questions
from situs.models.labels.records import LabelledQuestion, Span

from .compounds import with_compounds_alike
from .filling import filled_templates

RECIPE = Path(__file__).parent
RELATIONS = "model-labelled sentences of public questions"
MESSAGES = "model-labelled complaints of public questions"
NOTES = "model-labelled complaints of sample clinical notes"
REVIEWS = "PsyTAR's drug reviews (Zolnoori et al. 2019), with its spans narrowed by a model"
FINDINGS = "synthetic findings of reports, for their status alone"
HEADING = re.compile(r"[A-Za-z][A-Za-z /]{1,40}:")
OF_HISTORY = re.compile(r"(?i)past|family|\b(?:pmh|fh|psh)x?\b|medical history")

LabelSets = dict[str, list[LabelledQuestion]]


def read_texts(data: Path) -> dict[str, str]:
    texts = {}
    for corpus, id_column in (("questions", "question_id"), ("notes", "note_id"), ("psytar", "question_id")):
        columns = pq.read_table(data / f"corpora/{corpus}.parquet").to_pydict()
        texts |= dict(zip(columns[id_column], columns["text"]))
    return texts


def read_label_sets(data: Path, texts: Mapping[str, str]) -> LabelSets:
    """Without the questions of the test split, which are those of DATA/labels/complaints.parquet."""
    test_split = set(pq.read_table(data / "labels/complaints.parquet")["question_id"].to_pylist())
    paths = {
        RELATIONS: data / "labels",
        "more of them, and of sample clinical notes": RECIPE / "labels",
        MESSAGES: RECIPE / "complaints/messages.parquet",
        NOTES: RECIPE / "complaints/notes.parquet",
        REVIEWS: RECIPE / "complaints/reviews.parquet",
    }
    label_sets = {
        name: [each for each in read_questions(path, lambda _: texts) if each.id not in test_split]
        for name, path in paths.items()
        if path.exists()
    }
    synthetic = read_marked_questions(RECIPE / "synthetic") + filled_templates(RECIPE / "templates")
    # With no labelled region, these show the tagger nothing.
    findings = [replace(each, regions=[]) for each in filled_templates(RECIPE / "templates/given")]
    return label_sets | {"synthetic sentences": synthetic, FINDINGS: findings}


def examples_of(label_sets: LabelSets) -> list[LabelledQuestion]:
    """Each sentence of a note is also learned out of its note, and every other one as if nobody said who wrote it."""
    alone = excerpts(label_sets[NOTES])
    unannounced = [replace(each, written_by="patient") for each in alone[::2]]
    return with_compounds_alike(
        [*(each for examples in label_sets.values() for each in examples), *alone, *unannounced]
    )


def excerpts(notes: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    return [_excerpt(note, region) for note in notes for region in note.regions]


def _excerpt(note: LabelledQuestion, region: Span) -> LabelledQuestion:
    """One sentence. A heading of past or family history stays with it, since its labels depend on that."""
    start, end = region
    headings: Iterator[str] = reversed(HEADING.findall(note.text, 0, start))
    heading = next(headings, "")
    opening = f"{heading.strip()} " if OF_HISTORY.search(heading) else ""
    shift, text = len(opening) - start, opening + note.text[start:end]
    mentions = [
        structs.replace(each, start=each.start + shift, end=each.end + shift)
        for each in note.mentions
        if start <= each.start and each.end <= end
    ]
    return replace(note, text=text, regions=[(len(opening), len(text))], mentions=mentions)
