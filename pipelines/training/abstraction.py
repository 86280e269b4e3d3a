"""Compare a run's facts with an abstractor's spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, get_args

import pyarrow as pa
import pyarrow.compute as pc

from ...models.errors import SitusError
from ...models.events import load_procedures
from ...models.events.procedure import Approach
from ...models.facts.agreement import Agreement, Estimate, agreement
from ...models.facts.answers import value_of, variables_of
from ...models.facts.variables import YES, Variable, common_variables
from ...models.labels.records import CaseLabel, LabelledNote
from ...models.rows import Row
from ...review.labelling.store import Store
from ...transforms.exports.spreadsheets import csv_bytes
from ...transforms.io.runs import Run
from ..labelling.stored_labels import store_documents

_APPROACHES = dict.fromkeys(get_args(Approach), ()) | {"laparoscopic": ("lap",), "open": ("converted",)}


class Disagreement(NamedTuple):
    note_id: str
    variable: str
    abstractor: str
    situs: str
    evidence: str
    start: int | None
    end: int | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    agreements: dict[str, Agreement]
    disagreements: list[Disagreement]
    notes: int
    unknown_notes: int
    """In the spreadsheet, and not in the run."""
    ignored_columns: list[str]

    @classmethod
    def of(
        cls, run: Run, rows: Sequence[Row], id_column: str, *, skip_blanks: bool, with_operation: bool = False
    ) -> Self:
        run.require_facts()
        by_id, variables = _as_in_run(_by_id(rows, id_column), run), _variables(run)
        if with_operation:
            names = dict.fromkeys(load_procedures(run.manifest.procedure_files), ())
            variables[CaseLabel.OPERATION] = [Variable(name=CaseLabel.OPERATION, choices=names)]
        columns = list(dict.fromkeys(column for row in rows for column in row.cells if column != id_column))
        named = variables_of(columns, variables)
        if not named:
            raise SitusError(
                f"No filled column of the labels is a variable. Head them {', '.join(common_variables())}."
            )
        if repeated := [name for name in named.values() if [*named.values()].count(name) > 1]:
            raise SitusError(f"Two columns of the labels are {repeated[0]}. Rename or remove one.")
        # A row with nothing but its id has not been abstracted yet.
        by_id = {id_: row for id_, row in by_id.items() if not named.keys().isdisjoint(row.cells)}
        texts = {row["note_id"]: row["text"] for row in _rows_of(run, "texts", by_id, ["note_id", "text"])}
        if not texts:
            raise SitusError(f"None of the labels' ids is a note of {run.folder}. Check --run and --id-column.")
        facts = {(row["note_id"], row["variable"]): row for row in _rows_of(run, "facts", by_id)}
        for row in _rows_of(run, "notes", by_id, ["note_id", "procedure"]) if with_operation else ():
            facts[row["note_id"], CaseLabel.OPERATION] = {"value": row["procedure"]} if row["procedure"] else {}

        agreements, disagreements = {}, []
        for column, name in named.items():
            answers = []
            for id_, row in by_id.items():
                if id_ in texts and (column in row.cells or not skip_blanks):
                    fact = facts.get((id_, name), {})
                    abstracted, found = _abstracted(row, column, variables[name]), fact.get("value")
                    if variables[name][0].is_yes_or_no:
                        abstracted, found = (value if value == YES else None for value in (abstracted, found))
                    answers.append((abstracted, found))
                    if abstracted != found:
                        disagreements.append(_disagreement(id_, name, row.cells.get(column, ""), fact, texts[id_]))
            agreements[name] = agreement([each for each, _ in answers], [each for _, each in answers])
        return cls(
            agreements=agreements,
            disagreements=disagreements,
            notes=len(texts),
            unknown_notes=len(by_id) - len(texts),
            ignored_columns=[column for column in columns if column not in named],
        )

    @classmethod
    def of_store(cls, run: Run, store: Store) -> Self:
        """With the operation too. A variable that was not asked of a note is left out."""
        texts = {row["note_id"]: row["text"] for row in _rows_of(run, "texts", store.ids(), ["note_id", "text"])}
        cases = {e.id: e.case for e in store_documents(store, texts) if isinstance(e, LabelledNote) and e.case}
        if not cases:
            raise SitusError(f"{store.path} holds no facts of these notes. Label some under Facts in `situs label`.")
        answers = [
            {"note_id": id_} | {name: value or "not stated" for name, value in case.values.items()}
            for id_, case in cases.items()
        ]
        rows = [Row(str(store.path), number, cells) for number, cells in enumerate(answers, 1)]
        return cls.of(run, rows, "note_id", skip_blanks=True, with_operation=True)

    def lines(self) -> Iterator[str]:
        width = max(map(len, [*self.agreements, "variable"])) + 2
        yield f"{self.notes:,} notes compared. Intervals are 95%."
        if self.unknown_notes:
            yield f"{self.unknown_notes:,} more are not in the run, and are left out."
        if self.ignored_columns:
            yield f"These columns are no variables, and are left out: {', '.join(self.ignored_columns)}"
            yield "To compare one, head it with a variable's name."
        yield f"\n{'variable':<{width}}{'cases':>7}{'positive':>10}   {'sensitivity':<22}{'PPV':<22}kappa"
        for name, each in self.agreements.items():
            shares = "".join(f"{_shown(share, '.0%'):<22}" for share in (each.sensitivity, each.predictive_value))
            yield f"{name:<{width}}{each.cases:>7,}{each.positives:>10,}   {shares}{_shown(each.kappa, '.2f')}"

    def disagreements_csv(self) -> bytes:
        return csv_bytes(Disagreement._fields, self.disagreements)


def _by_id(rows: Sequence[Row], id_column: str) -> dict[str, Row]:
    by_id: dict[str, Row] = {}
    for row in rows:
        if (earlier := by_id.setdefault(row.id(id_column), row)).cells != row.cells:
            raise row.error(f"row {earlier.number} has the same id, and other answers. Keep one row a note.")
    return by_id


def _as_in_run(by_id: dict[str, Row], run: Run) -> dict[str, Row]:
    """Excel drops the zeros that an id starts with, so 1007 stands for 0001007 where the run has no other like it."""
    alike = defaultdict(list)
    for id_ in filter(str.isdecimal, run.read("notes", ["note_id"])["note_id"].to_pylist()):
        alike[id_.lstrip("0")].append(id_)
    in_run = {id_: alike[id_][0] for id_ in by_id if len(alike.get(id_, ())) == 1 and alike[id_][0] not in by_id}
    return {in_run.get(id_, id_): row for id_, row in by_id.items()}


def _variables(run: Run) -> dict[str, list[Variable]]:
    """By name. Several operations may each have their own of one name."""
    variables = defaultdict(list)
    own = (each for procedure in load_procedures(run.manifest.procedure_files).values() for each in procedure.variables)
    for variable in (*own, *common_variables().values()):
        variables[variable.name].append(variable)
    variables["approach"] = [Variable(name="any_approach", choices=_APPROACHES)]
    variables["converted"] = [Variable(name="any_conversion", terms=("converted",))]
    return dict(variables)


def _abstracted(row: Row, column: str, alike: Sequence[Variable]) -> str | None:
    if any(row.cells.get(column) in variable.values for variable in alike):
        return row.cells[column]
    wanted = []
    for variable in alike:
        try:
            return value_of(row.cells.get(column, ""), variable)
        except ValueError as error:
            wanted.append(str(error))
    raise row.error(f"{column} must be {', or '.join(dict.fromkeys(wanted))}, or blank.")


def _rows_of(run: Run, table: str, ids: Iterable[str], columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    wanted = pa.array(list(ids), pa.string())
    for part in run.parts():
        rows = run.read_part(table, part, columns)
        yield from rows.filter(pc.is_in(rows["note_id"], wanted)).to_pylist()


def _disagreement(id_: str, variable: str, cell: str, fact: dict[str, Any], text: str) -> Disagreement:
    return Disagreement(
        note_id=id_,
        variable=variable,
        abstractor=cell,
        situs=fact.get("value", "not stated"),
        evidence=" ".join(text[fact["start"] : fact["end"]].split()) if "start" in fact else "",
        start=fact.get("start"),
        end=fact.get("end"),
    )


def _shown(estimate: Estimate | None, style: str) -> str:
    return f"{estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})" if estimate else "-"
