"""The schema of every table that the analysis writes. docs/analysis.md is checked against these."""

import pyarrow as pa

from ..io.tables import FLAG, INTEGER, NUMBER, STRING

_COHORT = {"procedure": STRING, "operation": STRING, "approach": STRING}
_PRACTICE = {"surgeon_id": STRING, **_COHORT}
_VOLUME = {"notes": INTEGER, "events": INTEGER, "words": INTEGER}
_STEP = {"step": STRING, "name": STRING, "critical": FLAG}
_STANDING = {"compared": FLAG, "flags": INTEGER, "likeness_within": NUMBER, "likeness_between": NUMBER}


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
    "operations": pa.schema({**_COHORT, "surgeons": INTEGER, **_VOLUME, "narrated": INTEGER}),
    "surgeon_operations": pa.schema({**_PRACTICE, **_VOLUME, "narrated": INTEGER, **_STANDING}),
    "surgeon_events": pa.schema({**_PRACTICE, "event_type": STRING, "events": INTEGER}),
    "surgeon_steps": pa.schema(
        {
            **_PRACTICE,
            **_STEP,
            **dict.fromkeys(("events", "notes", "documented", "not_done", "missing", "not_applicable"), INTEGER),
            "out_of_order": INTEGER,
            **_rate("documented"),
            **_rate("missing"),
            **_rate("out_of_order"),
        }
    ),
    "flags": pa.schema(
        {
            **_PRACTICE,
            **_STEP,
            "problem": STRING,
            "notes": INTEGER,
            "among": INTEGER,
            **_rate("problem"),
            "example_note_id": STRING,
        }
    ),
    "surgeon_findings": pa.schema({**_PRACTICE, "finding": STRING, "notes": INTEGER, **_rate("finding")}),
    "surgeon_techniques": pa.schema(
        {**_PRACTICE, "step": STRING, "instrument": STRING, "notes": INTEGER, **_rate("use"), "distinctive": FLAG}
    ),
    "surgeon_trends": pa.schema(
        {
            **_PRACTICE,
            "step": STRING,
            "period": STRING,
            **dict.fromkeys(("notes", "documented", "missing", "out_of_order"), INTEGER),
            **_rate("missing"),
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
    "note_scores": pa.schema({"note_id": STRING, **_PRACTICE, "unusualness": NUMBER, "reason": STRING}),
    "similar_notes": pa.schema({"note_id": STRING, "rank": INTEGER, "similar_note_id": STRING, "similarity": NUMBER}),
    **_clusters("event_id", "note_id"),
}

_COMPLAINTS = dict.fromkeys(("complaints", "questions", "negated", "hypothetical", "broader"), INTEGER)

QUESTION_ANALYSIS: dict[str, pa.Schema] = {
    "complaints": pa.schema({"concept_id": STRING, "concept_name": STRING, "region": STRING, **_COMPLAINTS}),
    "regions": pa.schema({"region": STRING, **_COMPLAINTS}),
    **_clusters("sentence_id", "question_id"),
}
