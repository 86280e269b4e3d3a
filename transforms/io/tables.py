"""The schema of every table that the jobs write. docs/tables.md is checked against these."""

import pyarrow as pa

STRING, INTEGER, FLAG, NUMBER = pa.string(), pa.int64(), pa.bool_(), pa.float64()
_SPAN = {"start": INTEGER, "end": INTEGER}

INTERNAL_TABLES = ("texts", "parses")
"""What `--previous`, the report and the labelling page read."""
LATEST_VERSIONS = "latest_versions"
"""What `--append` reads. Only a run whose documents came with versions has it."""


def rejects(id_column: str) -> pa.Schema:
    return pa.schema({id_column: STRING, "source": STRING, "row": INTEGER, "reason": STRING})


def _shared(id_column: str) -> dict[str, pa.Schema]:
    def strings(*names: str) -> pa.Schema:
        return pa.schema(dict.fromkeys((id_column, *names), STRING))

    return {
        "sentences": pa.schema({"sentence_id": STRING, id_column: STRING, **_SPAN, "text": STRING}),
        "rejects": rejects(id_column),
        "texts": strings("text", "surgeon_id", "procedure", "mentions", "digest"),
        "parses": strings("words", "lemmas", "upos", "xpos", "heads", "relations"),
    }


NOTE_TABLES: dict[str, pa.Schema] = {
    "notes": pa.schema(
        {
            "note_id": STRING,
            "surgeon_id": STRING,
            "procedure": STRING,
            "operation": STRING,
            "approach": STRING,
            "converted": FLAG,
            "has_narrative": FLAG,
            "no_procedure_reason": STRING,
            "operation_group": STRING,
            "english": FLAG,
            "words": INTEGER,
        }
    ),
    "events": pa.schema(
        {
            "event_id": STRING,
            "note_id": STRING,
            "sentence_id": STRING,
            **_SPAN,
            "text": STRING,
            "lemma": STRING,
            "event_type": STRING,
            "steps": pa.list_(STRING),
            "negated": FLAG,
            "confidence": NUMBER,
            "instrument": STRING,
            "anatomy": STRING,
        }
    ),
    "note_procedures": pa.schema({"note_id": STRING, "procedure": STRING, "main": FLAG}),
    "note_steps": pa.schema(
        {
            "note_id": STRING,
            "step": STRING,
            "critical": FLAG,
            "status": STRING,
            "out_of_order": FLAG,
            "event_id": STRING,
            "name": STRING,
            "reason": STRING,
            "procedure": STRING,
        }
    ),
    "findings": pa.schema({"note_id": STRING, "finding": STRING, "negated": FLAG, **_SPAN}),
    "facts": pa.schema(
        {"note_id": STRING, "variable": STRING, "value": STRING, "number": NUMBER, "unit": STRING, **_SPAN}
    ),
    "fields": pa.schema({"note_id": STRING, "heading": STRING, "value": STRING, **_SPAN}),
    "materials": pa.schema(
        {
            "note_id": STRING,
            "kind": STRING,
            "item": STRING,
            "material": STRING,
            "size": STRING,
            **_SPAN,
            "event_id": STRING,
        }
    ),
    **_shared("note_id"),
}

_CONCEPT = {"concept_id": STRING, "concept_name": STRING, "cui": STRING}
_MATCH = {"match": STRING, "broader_id": STRING, "broader_name": STRING}
_STATUS = {"status": STRING, "status_confidence": NUMBER}

QUESTION_TABLES: dict[str, pa.Schema] = {
    "questions": pa.schema({"question_id": STRING, "english": FLAG, "words": INTEGER}),
    "mentions": pa.schema(
        {
            "mention_id": STRING,
            "question_id": STRING,
            "sentence_id": STRING,
            **_SPAN,
            "text": STRING,
            "kind": STRING,
            "negated": FLAG,
            "hypothetical": FLAG,
            "experiencer": STRING,
            "laterality": STRING,
            **_CONCEPT,
            "region": STRING,
            **_MATCH,
            **_STATUS,
        }
    ),
    "relations": pa.schema(
        {
            "relation_id": STRING,
            "question_id": STRING,
            "trajector_id": STRING,
            "landmark_id": STRING,
            "indicator": STRING,
            "indicator_start": INTEGER,
            "indicator_end": INTEGER,
            "confidence": NUMBER,
            "role": STRING,
        }
    ),
    "phrases": pa.schema(
        {
            "phrase_id": STRING,
            "question_id": STRING,
            "mention_id": STRING,
            "text": STRING,
            "tree": STRING,
            **_CONCEPT,
            "expression": STRING,
            "region": STRING,
            **_MATCH,
            **_STATUS,
            "laterality": STRING,
            "severity": STRING,
            "duration": STRING,
            "duration_days": NUMBER,
        }
    ),
    "sites": pa.schema(
        {
            "question_id": STRING,
            "phrase_id": STRING,
            "mention_id": STRING,
            "role": STRING,
            "text": STRING,
            "indicator": STRING,
            "laterality": STRING,
            "body_part": STRING,
            "region": STRING,
            **_CONCEPT,
            **_MATCH,
        }
    ),
    **_shared("question_id"),
}

BODY_PARTS = pa.schema({"part": STRING, "whole": STRING, "distance": INTEGER})

NORMALIZE_TABLES: dict[str, pa.Schema] = {
    "concepts": pa.schema(
        {"id": STRING, "text": STRING, **_CONCEPT, "score": NUMBER, "expression": STRING, "region": STRING} | _MATCH
    ),
    "rejects": rejects("id"),
}
