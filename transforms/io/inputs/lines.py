"""Join the numbered rows that a record system cuts a note into."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import pyarrow as pa

from ....models.text.vectors import word_vectors
from .repeats import OLDER_VERSION
from .rtf import RTF_START
from .sources import with_plain_nanoseconds

REPEATED_LINES, MISSING_LINES = "line numbers blank or repeated", "line numbers have a gap"

_WORD = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
_STARTS_A_LINE = re.compile(r"[A-Z•]|[-*] |\d\d?[.)] ")
_HYPHENATED = re.compile(r"\w-")
_GAP = re.compile(r"[.:;!?)\d][A-Z]|[,;:][a-z]|[a-wyz][\d(•]|\.\d\d?\. ")
_LONGEST_WORD = 60


def join_lines(table: pa.Table, first_line: int) -> pa.Table:
    """One row for each note, and one for all of its older versions. The input's notes start at `first_line`."""
    plain = with_plain_nanoseconds(table)
    rows = plain.sort_by([("id", "ascending"), ("line", "ascending")]).to_pylist()
    notes = []
    for _, group in groupby(rows, key=lambda row: row["id"] or row["position"]):
        own = list(group)
        older = [row for row in own if row["reason"] == OLDER_VERSION]
        notes += sorted(older, key=lambda row: row["position"])[:1]
        if latest := [row for row in own if row["reason"] != OLDER_VERSION]:
            notes.append(_note(latest, first_line))
    return pa.Table.from_pylist(notes, plain.schema).cast(table.schema).drop_columns("line").sort_by("position")


def _note(rows: list[dict[str, Any]], first_line: int) -> dict[str, Any]:
    note = {name: next((row[name] for row in rows if row[name] is not None), None) for name in rows[0]}
    first = min(rows, key=lambda row: row["position"])
    note |= {name: first[name] for name in ("source", "row", "position")}

    # Extracts that overlap give a row twice.
    numbered = dict.fromkeys((row["line"], row["text"] or "") for row in rows)
    lines = [line for line, _ in numbered]
    if len(lines) > 1 and (None in lines or len(set(lines)) < len(lines)):
        note["reason"] = REPEATED_LINES
    elif note["id"] and lines not in ([None], list(range(first_line, first_line + len(lines)))):
        note["reason"] = MISSING_LINES
    return note | {"text": join_texts([text for _, text in numbered])}


def join_texts(texts: Sequence[str]) -> str:
    """A row of the full width was cut, perhaps inside a word. A shorter one ended at a space or a line break.

    The width is that of the note's longest row, so that a note reads the same whatever else the input holds.
    """
    if len(texts) == 1:
        return texts[0]
    lengths, lengths_in_bytes = [len(text) for text in texts], [len(text.encode()) for text in texts]
    if max(lengths) % 100 and not max(lengths_in_bytes) % 100:
        # A column's limit is a round number, and Oracle's is in bytes.
        lengths = lengths_in_bytes
    width = max(lengths)
    own_words = {word for text in texts for word in _WORD.findall(text.lower())[1:-1]}
    seams = [
        _Seam(before=before, after=after, room=width - length, own_words=own_words)
        for (before, after), length in zip(pairwise(texts), lengths)
    ]
    full = [seam for seam in seams if not seam.room]
    if RTF_START.search(texts[0]):
        # RTF ignores a line break, except that it ends a control word.
        joints = ["\n" if seam.room else "" for seam in seams]
    elif len(full) == len(seams) > 1 and not all(seam.looks_like_a_gap() for seam in full):
        joints = [""] * len(seams)
    else:
        # A row that is one short may only have lost the space at its cut.
        is_wrapped = sum(seam.room > 1 and not seam.next_word_fits() for seam in seams) > len(full) / 2
        joints = [seam.joint(is_wrapped=is_wrapped) for seam in seams]
    return "".join(text + joint for text, joint in zip(texts, [*joints, ""]))


@dataclass(frozen=True, kw_only=True)
class _Seam:
    """Where two rows meet. `room` is how many more characters the first could have held."""

    before: str
    after: str
    room: int
    own_words: Container[str]

    def joint(self, *, is_wrapped: bool) -> str:
        """What the export left out here."""
        if self.before.endswith(("\n", "\r")) or self.after.startswith(("\n", "\r")):
            return ""
        if not self.before or not self.after or self.next_word_fits():
            return "\n"
        if self.before[-1].isspace() or self.after[0].isspace() or _HYPHENATED.search(self.before[-2:]):
            return ""
        if self.room or self.looks_like_a_gap() or (is_wrapped and not self.is_inside_a_word()):
            return "\n" if self.room != 1 and _STARTS_A_LINE.match(self.after) else " "
        return ""

    def next_word_fits(self) -> bool:
        return len(self.after.lstrip().partition(" ")[0]) < self.room

    def looks_like_a_gap(self) -> bool:
        """A full row may only be the note's longest line, so the words on both sides of it decide."""
        end, start = self._halves()
        if end and start:
            is_new_line = end[-1].islower() and start[0].isupper()
            return not self._is_word(end + start) and (is_new_line or (self._is_word(end) and self._is_word(start)))
        return bool(_GAP.match(self.before[-1:] + self.after[:4]))

    def is_inside_a_word(self) -> bool:
        end, start = self._halves()
        return bool(end and start) and self._is_word(end + start) and not (self._is_word(end) and self._is_word(start))

    def _halves(self) -> tuple[str, str]:
        end, start = _LAST_WORD.search(self.before[-_LONGEST_WORD:]), _WORD.match(self.after)
        return end[0] if end else "", start[0] if start else ""

    def _is_word(self, word: str) -> bool:
        return word.lower() in self.own_words or word.lower() in word_vectors().index
