"""The report on a questions run."""

from .documents import shown_questions
from .page import Contents, Row, render

_LISTED_CONCEPTS, _LISTED_WORDINGS, _LISTED_EXAMPLES, _LISTED_CLUSTERS, _LISTED_REGIONS = 30, 15, 10, 15, 30
_MOST_SITES = 3
_GENERAL = ("disease", "disorder", "disease or disorder", "syndrome", "symptom", "condition", "illness", "side effect")
"""Concepts that say only that something is wrong."""


def questions_report(contents: Contents) -> str:
    tables, order = contents.tables, "-current -complaints concept_id wording"
    coded = tables.rows("complaint_totals", order, _LISTED_CONCEPTS + 2 * len(_GENERAL), {"concept_id": None})
    concepts = [row for row in coded if not _is_general(row)][:_LISTED_CONCEPTS]
    regions = tables.rows("regions", "-current -complaints region")
    sites = tables.rows(
        "complaints", "-current region", None, {"region": None, "current": 0}, concept_id=_ids(concepts)
    )
    uncoded = tables.rows("complaints", concept_id=None)

    leaders = concepts[:_LISTED_EXAMPLES]
    questions = shown_questions(contents, {row["example_question_id"] for row in leaders})
    # A sentence with no complaint is a greeting or a thank-you.
    clusters = tables.rows("clusters", "-size cluster_id", _LISTED_CLUSTERS, {"label": "none"})
    return render(
        "questions.html",
        contents,
        totals=_add(regions),
        regions=regions[:_LISTED_REGIONS],
        concepts=[(row, [s for s in sites if s["concept_id"] == row["concept_id"]][:_MOST_SITES]) for row in concepts],
        general=[row for row in coded if _is_general(row)],
        uncoded=_add(uncoded),
        wordings=tables.rows("complaint_totals", order, _LISTED_WORDINGS, concept_id=None),
        examples=[(row, questions[row["example_question_id"]]) for row in leaders],
        clusters=clusters,
    )


def _is_general(row: Row) -> bool:
    return row["concept_name"].lower() in _GENERAL


def _ids(rows: list[Row]) -> list[str]:
    return [row["concept_id"] for row in rows]


def _add(rows: list[Row]) -> Row:
    return {name: sum(row[name] for row in rows) for name in ("current", "past", "other", "negated", "hypothetical")}
