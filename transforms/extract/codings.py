"""Codings as the columns that every table with a `concept_id` has."""

from collections.abc import Sequence

from ...models.concepts import Coding


def coding_columns(codings: Sequence[Coding]) -> dict[str, list[str | None]]:
    concepts, broader = [coding.concept for coding in codings], [coding.broader for coding in codings]
    return {
        "concept_id": [concept and concept.id for concept in concepts],
        "concept_name": [concept and concept.name for concept in concepts],
        "cui": [concept and concept.cui for concept in concepts],
        "match": [coding.match for coding in codings],
        "broader_id": [concept and concept.id for concept in broader],
        "broader_name": [concept and concept.name for concept in broader],
        "expression": [coding.expression or None for coding in codings],
        "region": [coding.region for coding in codings],
    }
