"""The flags that a page lists, each with its rates, its chart and an example."""

from collections import Counter
from typing import Any, NamedTuple

from .charts import Chart, History
from .documents import ShownNote, shown_notes
from .page import Contents, Row
from .subjects import Rate, Subject

_MOST_FLAGS, _MOST_READ = 24, 2000
_ORDER = "-critical -problem_low surgeon_id procedure operation approach step variable value problem measure"


class ShownFlag(NamedTuple):
    row: Row
    subject: Subject
    rate: Rate
    earlier: Rate | None
    """Before a change."""
    chart: Chart | None
    example: ShownNote


def shown_flags(contents: Contents, **equal: Any) -> list[ShownFlag]:
    """The strongest. A flag across operations stands for the same surgeon's flags in single ones."""
    tables = contents.tables
    rows = tables.rows("flags", _ORDER, _MOST_READ, **equal)
    overall = {_gist(row) for row in rows if row["procedure"] is None}
    rows = [row for row in rows if row["procedure"] is None or _gist(row) not in overall]
    # Every flagged surgeon gets a place before any gets another.
    seen, turns = Counter(), []
    for row in rows:
        turns.append(seen[row["surgeon_id"]])
        seen[row["surgeon_id"]] += 1
    chosen = sorted(sorted(range(len(rows)), key=turns.__getitem__)[:_MOST_FLAGS])
    examples = shown_notes(contents, {rows[place]["example_note_id"] for place in chosen})
    return [_shown(contents, rows[place], examples[rows[place]["example_note_id"]]) for place in chosen]


def _gist(row: Row) -> tuple[Any, ...]:
    return row["surgeon_id"], row["problem"], row["measure"], row["name"], row["value"]


def _shown(contents: Contents, row: Row, example: ShownNote) -> ShownFlag:
    subject, surgeon, since = Subject.of(row, contents.tables.procedures), row["surgeon_id"], row["since"]
    return ShownFlag(
        row=row,
        subject=subject,
        rate=subject.rate(row["notes"], row["among"], surgeon=surgeon, since=since),
        earlier=subject.rate(row["earlier_notes"], row["earlier_among"], surgeon=surgeon, before=since)
        if since
        else None,
        chart=History(contents, subject).chart(surgeon),
        example=example,
    )
