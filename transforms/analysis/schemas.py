"""The schema of every table that the analysis writes. docs/analysis.md is checked against these."""

import pyarrow as pa

from ..io.tables import FLAG, INTEGER, NUMBER, STRING

_COHORT = {"procedure": STRING, "operation": STRING, "approach": STRING}
_PRACTICE = {"surgeon_id": STRING, **_COHORT}
_VOLUME = {"notes": INTEGER, "events": INTEGER, "words": INTEGER}
_STEP = {"step": STRING, "name": STRING, "critical": FLAG}
_CASES = {"narrated": INTEGER, "dated": INTEGER, "further": INTEGER}
_MEASURE = dict.fromkeys(("measure", "step", "variable", "value", "name"), STRING)
_STANDING = {"compared": FLAG, "flags": INTEGER, "likeness_within": NUMBER, "likeness_between": NUMBER}


def _counts(*names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names, INTEGER)


def _rate(name: str) -> dict[str, pa.DataType]:
    return {f"{name}_{column}": NUMBER for column in ("rate", "low", "high", "others")}


def _clusters(member_id: str, document_id: str) -> dict[str, pa.Schema]:
    span = {"start": INTEGER, "end": INTEGER}
    return {
        "clusters": pa.schema(
            {
                "cluster_id": STRING,
                "size": INTEGER,
                "representative": STRING,
                "representative_id": STRING,
                **span,
                "procedure": STRING,
                "surgeons": INTEGER,
                "label": STRING,
                "negated": FLAG,
                "agreement": NUMBER,
                "confidence": NUMBER,
            }
        ),
        "cluster_members": pa.schema(
            {"cluster_id": STRING, member_id: STRING, document_id: STRING, **span, "similarity": NUMBER}
        ),
    }


NOTE_ANALYSIS: dict[str, pa.Schema] = {
    "surgeons": pa.schema({"surgeon_id": STRING, **_VOLUME, **_STANDING}),
    "operations": pa.schema({**_COHORT, "surgeons": INTEGER, **_VOLUME, **_CASES, "shared": FLAG}),
    "surgeon_operations": pa.schema({**_PRACTICE, **_VOLUME, "narrated": INTEGER, **_STANDING, **_CASES}),
    "surgeon_events": pa.schema({**_PRACTICE, "event_type": STRING, "events": INTEGER}),
    "surgeon_steps": pa.schema(
        {
            **_PRACTICE,
            **_STEP,
            **_counts("events", "notes", "documented", "not_done", "missing", "not_applicable", "out_of_order"),
            **_rate("documented"),
            **_rate("missing"),
            **_rate("out_of_order"),
            **_rate("not_done"),
        }
    ),
    "flags": pa.schema(
        {
            **_PRACTICE,
            **_STEP,
            "problem": STRING,
            **_counts("notes", "among"),
            **_rate("problem"),
            "example_note_id": STRING,
            **_MEASURE,
            "since": STRING,
            **_counts("earlier_notes", "earlier_among"),
            "replaced": STRING,
        }
    ),
    "surgeon_findings": pa.schema({**_PRACTICE, "finding": STRING, "notes": INTEGER, **_rate("finding")}),
    "surgeon_facts": pa.schema(
        {
            **_PRACTICE,
            "variable": STRING,
            "value": STRING,
            "concern": FLAG,
            **_counts("notes", "among"),
            **_rate("fact"),
            "distinctive": FLAG,
        }
    ),
    "surgeon_techniques": pa.schema(
        {
            **_PRACTICE,
            "step": STRING,
            "instrument": STRING,
            "notes": INTEGER,
            **_rate("use"),
            "distinctive": FLAG,
            "among": INTEGER,
        }
    ),
    "surgeon_overall": pa.schema(
        {"surgeon_id": STRING, **_MEASURE, "concern": FLAG, **_counts("notes", "among"), **_rate("overall")}
    ),
    "surgeon_trends": pa.schema(
        {
            **_PRACTICE,
            "step": STRING,
            "period": STRING,
            **_counts("notes", "documented", "missing", "out_of_order"),
            **_rate("missing"),
            "not_done": INTEGER,
        }
    ),
    "measure_trends": pa.schema(
        {**_PRACTICE, **_MEASURE, "period": STRING, **_counts("notes", "among"), **_rate("trend")}
    ),
    "outcomes": pa.schema(
        {
            "outcome": STRING,
            "is_flag": FLAG,
            **_COHORT,
            **_MEASURE,
            "instrument": STRING,
            **_counts("notes", "other_notes", "surgeons"),
            **_rate("crude"),
            **_rate("adjusted"),
            **dict.fromkeys(("difference", "difference_low", "difference_high", "p_value"), NUMBER),
            "associated": FLAG,
            "within_surgeons": FLAG,
            "adjusted_for": STRING,
        }
    ),
    "stock_sentences": pa.schema(
        {
            "surgeon_id": STRING,
            "sentence": STRING,
            "notes": INTEGER,
            "share": NUMBER,
            "other_notes": INTEGER,
            "other_surgeons": INTEGER,
            "other_share": NUMBER,
        }
    ),
    "note_scores": pa.schema(
        {"note_id": STRING, **_PRACTICE, "unusualness": NUMBER, "reason": STRING, "month": STRING}
    ),
    "similar_notes": pa.schema({"note_id": STRING, "rank": INTEGER, "similar_note_id": STRING, "similarity": NUMBER}),
    **_clusters("event_id", "note_id"),
}

COMPLAINT_COUNTS = ("complaints", "questions", "negated", "hypothetical", "broader", "current", "past", "other")
_CONCEPT = {"concept_id": STRING, "concept_name": STRING}

QUESTION_ANALYSIS: dict[str, pa.Schema] = {
    "complaints": pa.schema({**_CONCEPT, "region": STRING, **_counts(*COMPLAINT_COUNTS)}),
    "complaint_totals": pa.schema(
        {**_CONCEPT, "wording": STRING, **_counts(*COMPLAINT_COUNTS), "example_question_id": STRING}
    ),
    "regions": pa.schema({"region": STRING, **_counts(*COMPLAINT_COUNTS)}),
    **_clusters("sentence_id", "question_id"),
}
