"""Synthetic notes and questions, as the input tables of the jobs."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pyarrow as pa

from .dictation import Dictation
from .surgeons import SURGEONS, Surgeon

PAPER_NOTES = sum(surgeon.notes for surgeon in SURGEONS)
_FIRST_DAY, _YEARS = date(2021, 1, 1), 3
NOTES = pa.schema({"note_id": pa.string(), "surgeon_id": pa.string(), "text": pa.string(), "date": pa.date32()})


def generate_notes(notes: int = PAPER_NOTES, seed: int = 0) -> pa.Table:
    """Appendectomy notes in order of date, divided among the surgeons as in the paper's Table 1."""
    rows = [
        {"note_id": f"synthetic-{number + 1:06}", "surgeon_id": surgeon, "text": text, "date": day}
        for number, (surgeon, day, text, _) in enumerate(dictate_appendectomies(notes, seed))
    ]
    return pa.Table.from_pylist(rows, NOTES)


def dictate_appendectomies(notes: int, seed: int) -> Iterator[tuple[str, date, str, frozenset[str]]]:
    """Each note's surgeon, day and text, and the kind of case that it is."""
    random, dictations = Random(seed), {surgeon.id: Dictation(surgeon, seed) for surgeon in SURGEONS}
    for surgeon, day in authors_and_days(notes, random):
        yield surgeon.id, day, *dictations[surgeon.id].note(day.year - _FIRST_DAY.year, random)


def authors_and_days(notes: int, random: Random) -> list[tuple[Surgeon, date]]:
    everyone = [surgeon for surgeon in SURGEONS for _ in range(surgeon.notes)]
    authors = [everyone[(2 * number + 1) * PAPER_NOTES // (2 * notes)] for number in range(notes)]
    random.shuffle(authors)
    return [(author, _FIRST_DAY + timedelta(number * 365 * _YEARS // notes)) for number, author in enumerate(authors)]


def sample_questions() -> pa.Table:
    lines = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()
    texts = [line for line in lines if not line.startswith("#")]
    return pa.table({"question_id": [f"synthetic-{number + 1:03}" for number in range(len(texts))], "text": texts})
