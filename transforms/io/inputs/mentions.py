"""Read another tool's spans, as `--mentions` gives them."""

import json
from collections import defaultdict
from typing import get_args

from ....models.errors import SitusError
from ....models.phrase import Kind
from .sources import Source, as_strings, find_sources

_COLUMNS = {"id": ["question_id", "id"], "start": ["start"], "end": ["end"], "kind": ["kind"]}


def read_mentions(path: str, encoding: str) -> tuple[list[Source], dict[str, str]]:
    """The files, and for each question its sorted [start, end, kind] triples, as JSON."""
    sources, spans = find_sources(path, encoding), defaultdict(set)
    for source in sources:
        tables = source.rows({role: source.require(names) for role, names in _COLUMNS.items()})
        rows = (
            row for table in tables for row in zip(*(as_strings(c).fill_null("").to_pylist() for c in table.columns))
        )
        for number, (id_, start, end, kind) in enumerate(rows, 1):
            if (kind := kind.strip().lower()) not in get_args(Kind):
                raise SitusError(f"{source.path}, row {number}: kind must be one of {', '.join(get_args(Kind))}.")
            if not (start.strip().isdecimal() and end.strip().isdecimal() and int(start) < int(end)):
                raise SitusError(f"{source.path}, row {number}: start and end must be whole numbers, start the lower.")
            spans[id_].add((int(start), int(end), kind))
    return sources, {id_: json.dumps(sorted(found)) for id_, found in spans.items()}
