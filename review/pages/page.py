"""Fill a template. All text is escaped and cut short, so neither a note's content nor its length can harm the page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...models.comparison import Excerpt
from ...models.events.procedure import Procedures
from .selection import Selection

Row = dict[str, Any]

SIGNATURE = Markup('<meta name="generator" content="Situs">')
"""Tells a report, which may be replaced, from a user's own file."""
_LONGEST_VALUE = 600


@dataclass(frozen=True)
class Contents:
    rows: Mapping[str, int]
    """The size of each table, of the run and of its analysis."""
    shown: Mapping[str, list[Row]]
    """The first rows of those that the report lists."""
    document: Callable[[int, str, Iterable[str]], dict[str, list[Row]]]
    """From a part, a document's id and some of the run's tables, to the document's rows in them."""
    made: str
    procedures: Procedures
    excerpts: Sequence[Excerpt]
    link: Callable[[Selection], str | None] = lambda selection: None
    """The address of a figure's notes, where there is one."""


def render(template: str, contents: Contents, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_cut_short,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": _count,
        "percent": _percent,
        "surgeon": _surgeon,
        "cohort": _cohort,
        "words": _words,
    }
    environment.globals.update(link=contents.link, select=Selection)
    return environment.get_template(template).render(
        rows=contents.rows, shown=contents.shown, made=contents.made, signature=SIGNATURE, **values
    )


def _cut_short(value: Any) -> Any:
    is_long = isinstance(value, str) and not isinstance(value, Markup) and len(value) > _LONGEST_VALUE
    return value[:_LONGEST_VALUE] + "…" if is_long else value


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' if noun and number != 1 else ''}".strip()


def _percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Rounding must not make "never" or "always" out of "seldom" or "nearly always".
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _surgeon(surgeon_id: str | None) -> str:
    return "Unknown surgeon" if surgeon_id is None else surgeon_id[:40] + "…" * (len(surgeon_id) > 40)


def _cohort(row: Row) -> str:
    if row["procedure"] is None:
        return "not an operation"
    name, approach = _words(row["operation"] or "unnamed operation")[:80], row["approach"] or ""
    goes_without_saying = approach in name or (approach.endswith("scopic") and name.endswith("scopy"))
    return name if goes_without_saying else f"{approach} {name}"


def _words(name: str) -> str:
    return name.replace("_", " ")
