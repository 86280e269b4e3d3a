"""A run as rows of OMOP CDM 5.4's NOTE_NLP."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from ...models.errors import SitusError
from ..io.runs import Run
from .codes import Code, Crosswalk
from .concept_table import ConceptTable
from .documents import read_strings
from .spreadsheets import as_csv, as_text
from .terms import Term

FILE, ID_MAP = "NOTE_NLP.csv", "NOTE_ID_MAP.csv"
COLUMNS = (
    "note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id",
    "note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal",
    "term_modifiers",
)  # fmt: skip
_LONGEST_TEXT, _LONGEST_MODIFIERS = 250, 2000
_CONTEXT = 60
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,30}")


@dataclass(frozen=True)
class NoteNlp:
    run: Run
    crosswalk: Crosswalk
    note_id_column: str
    first_id: int = 1
    bits: int = 32
    first_note_id: int | None = None
    """If it is given, the documents are numbered from it, in the order of their ids."""

    def number(self) -> dict[str, tuple[int, int]]:
        """For each document, its note_id and its first note_nlp_id, which do not depend on how the run is divided."""
        given, sizes = {}, Counter[str]()
        for part in self.run.parts():
            given |= read_strings(self.run, part, self.note_id_column)
            sizes.update(self.run.job.omop_terms().count(self.run, part))
        documents = self._note_ids(given)
        ids = sorted(documents)
        firsts = list(accumulate((sizes[documents[id_]] for id_ in ids), initial=self.first_id))
        if max(map(abs, (*ids[:1], *ids[-1:], self.first_id, firsts[-1] - 1))) >= 1 << (self.bits - 1):
            way = "Add --bigint if your columns are bigint." if self.bits == 32 else "See --note-id-column."
            raise SitusError(f"A note_id or note_nlp_id would not fit in OMOP's {self.bits}-bit integer. {way}")
        return {documents[id_]: (id_, first) for id_, first in zip(ids, firsts)}

    def _note_ids(self, given: dict[str, str | None]) -> dict[int, str]:
        """The document of each note_id."""
        if self.first_note_id is not None:
            return dict(enumerate(sorted(given), self.first_note_id))
        if wrong := sum(not _WHOLE_NUMBER.fullmatch(id_ or "") for id_ in given.values()):
            raise SitusError(
                f"OMOP's note_id is an integer, and {wrong:,} of the {len(given):,} values of {self.note_id_column} "
                f"are not. Add --first-note-id 1 to number the documents and write {ID_MAP}, or --keep a column "
                "of NOTE.note_id and name it with --note-id-column."
            )
        documents = {int(str(id_)): document for document, id_ in given.items()}
        if len(documents) < len(given):
            raise SitusError(f"Two documents have the same number in {self.note_id_column}. See --note-id-column.")
        return documents

    @property
    def files(self) -> list[str]:
        return [FILE] if self.first_note_id is None else [FILE, ID_MAP]

    def codes(self) -> set[Code]:
        return {code for terms, _ in self._parts() for term in terms for code in term.codes}

    def write(self, numbers: dict[str, tuple[int, int]], concepts: ConceptTable) -> Iterator[tuple[str, int, bytes]]:
        """The file's name, a count of rows and their bytes: the header, and then a part at a time."""
        if ID_MAP in self.files:
            pairs = [(note_id, as_text(document)) for document, (note_id, _) in numbers.items()]
            yield ID_MAP, len(pairs), as_csv([("note_id", "note_source_value"), *pairs])
        yield FILE, 0, as_csv([COLUMNS])
        started = datetime.fromisoformat(self.run.manifest.started)
        made = f"Situs {self.run.manifest.versions['situs']}", f"{started:%Y-%m-%d}", f"{started:%Y-%m-%d %H:%M:%S}"
        for terms, texts in self._parts():
            rows, seen = [], Counter[str]()
            for term in terms:
                note_id, first = numbers[term.document]
                words = _snippet(term, texts[term.document]), term.start, as_text(term.text)[:_LONGEST_TEXT]
                assertion = "Y" if term.exists else "N", term.temporal, _modifiers(term)
                rows.append(
                    (first + seen[term.document], note_id, 0, *words, *concepts.ids(term.codes), *made, *assertion)
                )
                seen[term.document] += 1
            yield FILE, len(rows), as_csv(rows)

    def _parts(self) -> Iterator[tuple[Iterator[Term], dict[str, str]]]:
        for part in self.run.parts():
            table = self.run.read_part("texts", part, [self.run.job.id_column, "text"])
            texts = dict(zip(*table.to_pydict().values()))
            yield self.run.job.omop_terms().read(self.run, part, texts, self.crosswalk), texts


def _snippet(term: Term, text: str) -> str | None:
    if term.start is None:
        return None
    around = text[max(term.start - _CONTEXT, 0) : term.start + min(len(term.text), _LONGEST_TEXT) + _CONTEXT]
    return as_text(" ".join(around.split()))[:_LONGEST_TEXT]


def _modifiers(term: Term) -> str:
    given = (
        (name, str(v).lower() if isinstance(v, bool) else str(v)) for name, v in term.modifiers.items() if v is not None
    )
    # A site is the writer's own words, which must not pass for another modifier.
    return "; ".join(f"{name}={value.replace(';', ',').replace('=', ' ')}" for name, value in given)[
        :_LONGEST_MODIFIERS
    ]
