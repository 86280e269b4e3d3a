"""A notes run as spreadsheets, with a row for each case and a column for each variable."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...models.events.procedure import GENERIC, Procedures
from ...models.facts.variables import OF_THE_OPERATION, common_variables
from ..io.runs import Run
from .spreadsheets import as_csv_for_people, csv_bytes

ALL_NOTES = "all_notes"
_OF_THE_NOTE = ("note_id", "surgeon_id", "procedure", "operation")
_GAPS = {gap: f"critical_steps_{gap}" for gap in ("missing", "not_done", "unclear")}

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class _Case:
    note: Row
    text: str
    facts: dict[str, Row]
    steps: list[Row]

    def cells(self, kept: Sequence[str], variables: Sequence[str], procedure: str | None) -> list[Any]:
        """The gaps are those of `procedure`, or else of all the note's operations."""
        facts = [self.facts.get(name) for name in variables]
        critical = [step for step in self.steps if step["critical"] and procedure in (None, step["procedure"])]
        return [
            *(self.note[column] for column in (*_OF_THE_NOTE, *kept)),
            *(fact and fact["value"] for fact in facts),
            *("; ".join(step["name"] for step in critical if _gap(step) == gap) for gap in _GAPS),
            *(fact and " ".join(self.text[fact["start"] : fact["end"]].split()) for fact in facts),
        ]


def _gap(step: Row) -> str:
    return "unclear" if step["reason"] == "unclear" else step["status"]


@dataclass(frozen=True)
class CaseSheets:
    """One sheet of all the notes, and one for each operation that has a procedure file, with its own variables."""

    run: Run
    procedures: Procedures

    @property
    def files(self) -> list[str]:
        return [f"{sheet}.csv" for sheet in self._variables]

    def write(self) -> Iterator[tuple[str, int, bytes]]:
        """A file's name, a count of rows and their bytes, a part at a time."""
        kept = [column for column in self.run.manifest.kept if column not in _OF_THE_NOTE]
        for sheet, variables in self._variables.items():
            header = [*_OF_THE_NOTE, *kept, *variables, *_GAPS.values(), *(f"{name}_evidence" for name in variables)]
            yield f"{sheet}.csv", 0, csv_bytes(header)
        for part in self.run.parts():
            cases = self._cases(part)
            rows = {ALL_NOTES: [case.cells(kept, self._variables[ALL_NOTES], None) for case in cases.values()]}
            for operation in self.run.read_part("note_procedures", part).to_pylist():
                if (name := operation["procedure"]) != GENERIC:
                    cells = cases[operation["note_id"]].cells(kept, self._variables[name], name)
                    rows.setdefault(name, []).append(cells)
            yield from ((f"{sheet}.csv", len(found), as_csv_for_people(found)) for sheet, found in rows.items())

    @cached_property
    def _variables(self) -> dict[str, list[str]]:
        """By sheet. Generic notes have no sheet of their own, so their variables go on that of all the notes."""
        found = self.run.read("note_procedures", ["procedure"])["procedure"].unique().to_pylist()
        sheets = {ALL_NOTES: GENERIC} | {name: name for name in sorted(found) if name != GENERIC}
        own = {sheet: [each.name for each in self.procedures[name].variables] for sheet, name in sheets.items()}
        return {sheet: [*dict.fromkeys([*OF_THE_OPERATION, *own[sheet], *common_variables()])] for sheet in sheets}

    def _cases(self, part: str) -> dict[str, _Case]:
        texts = dict(zip(*self.run.read_part("texts", part, ["note_id", "text"]).to_pydict().values()))
        facts, steps = defaultdict(dict), defaultdict(list)
        for fact in self.run.read_part("facts", part).to_pylist():
            facts[fact["note_id"]][fact["variable"]] = fact
        for step in self.run.read_part("note_steps", part).to_pylist():
            steps[step["note_id"]].append(step)
        notes = {note["note_id"]: note for note in self.run.read_part("notes", part).to_pylist()}
        return {id_: _Case(note=notes[id_], text=texts[id_], facts=facts[id_], steps=steps[id_]) for id_ in notes}
