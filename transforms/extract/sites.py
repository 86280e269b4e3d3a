"""The tables of where complaints are: `sites`, and the body map as `body_parts`."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from ...models.concepts import Coding, Normalizer
from ...models.spatial import Phrase, Question, Site
from ...models.text.body_map import PARTS, wholes
from ..io.tables import BODY_PARTS
from .codings import coding_columns
from .columns import Rows


def site_columns(rows: Rows, questions: Sequence[Question], normalizer: Normalizer) -> dict[str, Any]:
    sites = rows.flatten([[site for phrase in each.phrases for site in phrase.sites] for each in questions])
    phrases = [number for each in questions for number, phrase in enumerate(each.phrases) for _ in phrase.sites]
    columns = sites.columns(Site)
    codings = normalizer.code_all(columns["node"], [""] * len(phrases))
    return {
        **columns,
        **coding_columns(codings),
        "question_id": sites.owners,
        "phrase_id": sites.ids("p", phrases),
        "mention_id": sites.ids("m", columns["mention"]),
        "region": [wholes(part)[-1] if part else each.region for part, each in zip(columns["body_part"], codings)],
    }


def region_of(phrase: Phrase, coding: Coding) -> str | None:
    """The concept's region, or else the one that holds all the places of the phrase."""
    if coding.region:
        return coding.region
    regions = {wholes(site.body_part)[-1] for site in phrase.sites if site.role == "at" and site.body_part}
    return regions.pop() if len(regions) == 1 else None


def body_parts() -> pa.Table:
    links = [(part, whole, distance) for part in PARTS for distance, whole in enumerate(wholes(part))]
    return pa.table(list(map(list, zip(*links))), schema=BODY_PARTS)
