"""The pages on a notes run: the report, one operation, and one surgeon."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...models.comparison.cases import EVERY_OPERATION, Cohort
from ...models.comparison.rates import FEWEST_NOTES
from ...models.events.procedure import step_names
from .charts import Chart, History
from .documents import shown_notes
from .flags import shown_flags
from .heat import Block, Column, Columns, blocks
from .highlights import highlight
from .outcomes import shown_outcomes
from .page import Contents, Row, render
from .selection import Selection
from .subjects import cohort_of, notes_of

_MOST_COHORTS, _MOST_SURGEONS, _MOST_CHARTS, _MOST_OWN_COHORTS = 6, 24, 3, 10
_LISTED_SURGEONS, _LISTED_OPERATIONS, _LISTED_CLUSTERS, _LISTED_NOTES = 100, 30, 15, 15
_MOST_ALIKE = 2
"""Of the unusual notes that are listed, how many may have the same reason."""
_BY_COHORT = "procedure operation approach"
_TYPE_NAMES = {"P_ACTION": "other action", "OBSERVATION": "observation", "REPORT": "communication", "ACTION": "action"}


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A cohort, or all operations, by surgeon."""

    row: Row
    """With the cohort's columns."""
    notes: Selection
    practices: list[tuple[str | None, int]]
    """The surgeons who are shown, each with their notes."""
    total: int
    hidden: int
    """How many surgeons are not shown."""
    tables: list[Block]
    instruments: list[Block]
    charts: list[Chart]
    periods: list[Block]


def notes_report(contents: Contents) -> str:
    tables = contents.tables
    cohorts = tables.rows("operations", f"-notes -further {_BY_COHORT}", unless={"procedure": None})
    flagged = {cohort_of(row) for row in tables.rows("flags")}
    comparable = [row for row in cohorts if row["operation"] and row["narrated"] + row["further"]]
    large = [row for row in comparable if row["notes"] + row["further"] >= FEWEST_NOTES] or comparable[:1]
    shown = sorted(large, key=lambda row: cohort_of(row) not in flagged)[:_MOST_COHORTS]
    surgeons = tables.rows("surgeons", "-notes surgeon_id")
    several = sum(row["shared"] for row in cohorts) > 1
    return _render(
        "notes.html",
        contents,
        totals=_totals(cohorts, surgeons),
        flags=shown_flags(contents),
        overall=_compare(contents, EVERY_OPERATION, _MOST_SURGEONS) if several else None,
        cohorts=[_compare(contents, cohort_of(row), _MOST_SURGEONS) for row in large if row in shown],
        outcomes=shown_outcomes(contents),
        unusual=_unusual(contents),
        surgeons=surgeons[:_LISTED_SURGEONS],
        stock=_stock(contents, surgeons[:_MOST_SURGEONS]),
        clusters=[_cluster(contents, row) for row in tables.rows("clusters", "-size cluster_id", _LISTED_CLUSTERS)],
        operations=[(row, notes_of(cohort_of(row))) for row in cohorts[:_LISTED_OPERATIONS]],
    )


def cohort_page(contents: Contents, procedure: str, operation: str | None, approach: str | None) -> str:
    cohort = Cohort(procedure, operation, approach)
    return _render(
        "cohort.html",
        contents,
        comparison=_compare(contents, cohort, _LISTED_SURGEONS),
        flags=shown_flags(contents, **cohort._asdict()),
        outcomes=shown_outcomes(contents, **cohort._asdict()),
        unusual=_unusual(contents, **cohort._asdict()),
    )


def surgeon_page(contents: Contents, surgeon: str) -> str:
    """To hand over, so it names no colleague."""
    own = contents.tables.rows(
        "surgeon_operations", f"-notes {_BY_COHORT}", surgeon_id=surgeon, unless={"procedure": None}
    )
    cohorts = [cohort_of(row) for row in own if row["operation"]][:_MOST_OWN_COHORTS]
    sections = []
    for cohort in [EVERY_OPERATION] * (len(cohorts) > 1) + cohorts:
        columns = Columns.of(contents, cohort)
        listed = [each for each in (*columns.steps, *columns.facts, *columns.instruments) if each.rate(surgeon).among]
        charted = [each for each in listed if each.is_concern] if cohort == EVERY_OPERATION else columns.critical
        worst = sorted(charted, key=lambda column: -(column.rate(surgeon).value or 0))[:_MOST_CHARTS]
        charts = [History(contents, column.subject).chart(surgeon) for column in worst]
        sections.append((cohort._asdict(), listed, list(filter(None, charts))))
    return _render(
        "surgeon.html",
        contents,
        surgeon=surgeon,
        notes=sum(row["notes"] for row in own),
        is_cut=len(own) > len(cohorts),
        flags=shown_flags(contents, surgeon_id=surgeon),
        sections=[section for section in sections if section[1]],
        unusual=_unusual(contents, surgeon_id=surgeon),
    )


def _render(template: str, contents: Contents, **values: Any) -> str:
    return render(template, contents, fewest=FEWEST_NOTES, calendar=contents.tables.settings.calendar, **values)


def _totals(cohorts: list[Row], surgeons: list[Row]) -> Row:
    return {
        "cohorts": len(cohorts),
        "operative": sum(row["notes"] for row in cohorts),
        "compared": sum(row["notes"] for row in cohorts if row["shared"]),
        "undated": sum(row["narrated"] - row["dated"] for row in cohorts),
        "surgeons": sum(bool(row["surgeon_id"]) for row in surgeons),
        "surgeons_compared": sum(row["compared"] for row in surgeons),
        "unsigned": sum(row["notes"] for row in surgeons if not row["surgeon_id"]),
    }


def _compare(contents: Contents, cohort: Cohort, most: int) -> Comparison:
    tables, columns, notes = contents.tables, Columns.of(contents, cohort), Counter()
    if cohort == EVERY_OPERATION:
        shared = set(map(cohort_of, tables.rows("operations", shared=True)))
        for row in tables.rows("surgeon_operations"):
            notes[row["surgeon_id"]] += row["notes"] * (cohort_of(row) in shared)
    else:
        for row in tables.rows("surgeon_operations", **cohort._asdict()):
            notes[row["surgeon_id"]] += row["notes"] + row["further"]
    notes, flagged = +notes, {row["surgeon_id"] for row in tables.rows("flags", **cohort._asdict())}
    shown = sorted(notes, key=lambda surgeon: (surgeon not in flagged, -notes[surgeon], surgeon or ""))[:most]
    worst: list[Column] = sorted(columns.critical, key=lambda column: -(column.pooled.value or 0))[:_MOST_CHARTS]
    histories = [(History(contents, column.subject), column) for column in worst]
    # With fewer notes a period, a rate is all noise.
    histories = [(history, column) for history, column in histories if history.notes_a_period >= FEWEST_NOTES]
    return Comparison(
        row=cohort._asdict(),
        notes=notes_of(cohort).where(further=cohort != EVERY_OPERATION or None),
        practices=[(surgeon, notes[surgeon]) for surgeon in sorted(shown, key=lambda each: (not each, each))],
        total=notes.total(),
        hidden=len(notes) - len(shown),
        tables=blocks(columns.steps) + blocks(columns.facts),
        instruments=blocks(columns.instruments),
        charts=[chart for history, _ in histories if (chart := history.chart())],
        periods=[block for history, column in histories for block in blocks(history.by_period(column))],
    )


def _unusual(contents: Contents, **equal: Any) -> list[tuple[Row, Any, list[str]]]:
    """Each with its note and the ids of its nearest. Of notes that tie, the latest come first."""
    tables, seen, scores = contents.tables, Counter(), []
    for row in tables.rows(
        "note_scores", "-unusualness -month note_id", 40 * _LISTED_NOTES, {"unusualness": 0}, **equal
    ):
        seen[row["reason"]] += 1
        if seen[row["reason"]] <= _MOST_ALIKE and len(scores) < _LISTED_NOTES:
            scores.append(row)
    ids = [row["note_id"] for row in scores]
    notes, similar = shown_notes(contents, ids), tables.rows("similar_notes", "rank", note_id=ids)
    return [
        (row, notes[id_], [each["similar_note_id"] for each in similar if each["note_id"] == id_])
        for id_, row in zip(ids, scores)
    ]


def _stock(contents: Contents, surgeons: list[Row]) -> list[Row]:
    """For each surgeon, the repeated sentence that is most their own."""
    named = [row["surgeon_id"] for row in surgeons if row["surgeon_id"] and row["notes"] >= FEWEST_NOTES]
    rows = contents.tables.rows("stock_sentences", "sentence", surgeon_id=named)

    def lead(row: Row) -> float:
        return row["share"] - (row["other_share"] or 0)

    best = {row["surgeon_id"]: row for row in sorted(rows, key=lead) if lead(row) > 0}
    return sorted(best.values(), key=lambda row: (-lead(row), row["surgeon_id"]))


def _cluster(contents: Contents, row: Row) -> tuple[Row, str, list[Any]]:
    names = step_names(contents.tables.procedures, row["procedure"]) | _TYPE_NAMES
    label = " + ".join(names.get(part) or part for part in row["label"].split("+"))
    return row, label, list(highlight(row["representative"], [row], longest=600))
