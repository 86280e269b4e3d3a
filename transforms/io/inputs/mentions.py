"""Read another tool's spans, as `--mentions` gives them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from ....models.phrase import Kind
from .listing import list_input
from .side_tables import rows_of
from .sources import Source


def list_mentions(path: str, encoding: str) -> list[Source]:
    return list_input(path, ["question_id", "id"], encoding=encoding).sources


def read_mentions(sources: Sequence[Source]) -> dict[str, str]:
    """For each question, its sorted [start, end, kind] triples, as JSON."""
    spans = defaultdict(set)
    for source in sources:
        for row in rows_of(source, ["question_id", "start", "end", "kind"], [], {"question_id": ["id"]}):
            start, end, kind = row.whole_number("start"), row.whole_number("end"), row.text("kind").lower()
            if kind not in get_args(Kind):
                raise row.error(f"kind must be one of {', '.join(get_args(Kind))}.")
            if start >= end:
                raise row.error("start must be lower than end.")
            spans[row.id("question_id")].add((start, end, kind))
    return {id_: json.dumps(sorted(found)) for id_, found in spans.items()}
