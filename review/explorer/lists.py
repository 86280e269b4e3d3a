"""The documents that a search finds: a page of them, each with the words that it was found for, or all as CSV."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...models.arrays import Indices
from ...transforms.exports.spreadsheets import as_csv_for_people, csv_bytes
from ..pages.page import Row
from ..pages.selection import Selection
from .index import Found, Index
from .note_index import NoteIndex
from .words import spans_of

PAGE = 25
_BEFORE, _AFTER, _LONGEST_MATCH, _OPENING = 70, 110, 300, 240
_MOST_SPANS, _MOST_EXCERPTS = 200, 2
_NOTE_COLUMNS = ("surgeon_id", "date", "procedure", "operation", "approach")

Span = tuple[int, int]


class Excerpt(NamedTuple):
    before: str
    match: str
    after: str


def evidence(text: str, spans: list[Span], selection: Selection) -> list[Span]:
    """`spans` are those of the rows that matched, and the searched words are added."""
    words = islice(spans_of(selection.words, text), _MOST_SPANS) if selection.words else ()
    return list(dict.fromkeys([*spans[:_MOST_SPANS], *words]))


def described(index: Index, documents: Indices) -> list[Row]:
    """The id of each, and a note's surgeon, date and operation."""
    rows = [{"id": id_} for id_ in index.ids.take(documents).to_pylist()]
    if not isinstance(index, NoteIndex):
        return rows
    notes = index.notes.iloc[documents][["surgeon_id", "day", "procedure", "operation", "approach", "named"]].astype(
        object
    )
    known = notes.where(notes.notna(), None).to_dict("records")
    return [
        row | note | {"date": date.fromordinal(note["day"]) if note["day"] else None} for row, note in zip(rows, known)
    ]


def page_of(index: Index, selection: Selection, found: Found, documents: Indices) -> list[Row]:
    texts, spans = index.read("texts", documents, "text"), found.spans(documents.tolist())
    return [
        row | {"excerpts": _excerpts(texts[number]["text"], spans[number], selection, index)}
        for number, row in zip(documents.tolist(), described(index, documents))
    ]


def as_download(index: Index, selection: Selection, found: Found) -> Iterator[bytes]:
    """In the run's order, a part at a time, with the columns that the run kept and then the notes' facts."""
    is_note, kept, wanted = isinstance(index, NoteIndex), index.run.manifest.kept, np.flatnonzero(found.wanted)
    own = [name for name in _NOTE_COLUMNS if is_note and name not in kept]
    header = [index.id_column, *own, "evidence", *([] if is_note else ["text"]), *kept]
    facts = _facts(index, wanted)
    # Every note has an approach, and that column is among its own.
    variables = [name for name in facts if name != "approach"]
    yield csv_bytes([*header, *(f"{name}_fact" if name in header else name for name in variables)])
    spans = found.spans(wanted.tolist())
    for documents in np.split(wanted, wanted.searchsorted(index.firsts[1:-1])):
        texts, stored = index.read("texts", documents, "text"), index.read(index.run.job.name, documents, *kept)
        rows = []
        for number, row in zip(documents.tolist(), described(index, documents)):
            text = texts[number]["text"]
            quotes = map("".join, _around(text, evidence(text, spans[number], selection)))
            cells = [row["id"], *(row[name] for name in own), " | ".join(quotes), *([] if is_note else [text])]
            cells += [stored[number][name] for name in kept]
            rows.append(cells + [facts[name].get(number) for name in variables])
        yield as_csv_for_people(rows)


def _facts(index: Index, documents: Indices) -> dict[str, dict[int, str]]:
    """For each variable that any of these notes states, its value by note."""
    if not isinstance(index, NoteIndex):
        return {}
    stated = index.facts.loc[index.facts["document"].isin(documents.tolist())].groupby("variable", observed=True)
    values = {str(name): dict(zip(rows["document"].tolist(), rows["value"].tolist())) for name, rows in stated}
    return dict(sorted(values.items()))


def _excerpts(text: str, spans: list[Span], selection: Selection, index: Index) -> list[Excerpt]:
    """A question with no words to show has its opening. A note's opening says no more than its row."""
    opening = (
        [] if isinstance(index, NoteIndex) else [Excerpt(_spaced(text[:_OPENING]), "", "…" * (len(text) > _OPENING))]
    )
    return list(_around(text, evidence(text, spans, selection))) or opening


def _around(text: str, spans: list[Span]) -> Iterator[Excerpt]:
    """The first few that are apart, each with some whole words on either side."""
    shown: list[Span] = []
    for start, end in spans:
        if len(shown) < _MOST_EXCERPTS and not any(first <= start and end <= last for first, last in shown):
            end = min(end, start + _LONGEST_MATCH)
            first, last = max(start - _BEFORE, 0), end + _AFTER
            shown.append((first, last))
            before, after = _spaced(text[first:start]), _spaced(text[end:last])
            before = "…" + before.partition(" ")[2] if first else before
            after = after.rpartition(" ")[0] + "…" if last < len(text) else after
            yield Excerpt(before, _spaced(text[start:end]), after)


def _spaced(text: str) -> str:
    return " ".join(f"<{text}>".split())[1:-1]
