"""Fill a template. All text is escaped and cut short, so neither a note's content nor its length can harm the page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...models.fingerprints import fingerprint
from .selection import ANY, NONE, Selection

if TYPE_CHECKING:
    from ...transforms.analysis.contents import Tables

Row = dict[str, Any]
Link = Callable[[Selection], str | None]

SIGNATURE = Markup('<meta name="generator" content="Situs">')
"""Tells a report, which may be replaced, from a user's own file."""
_LONGEST_VALUE, _LONGEST_NAME = 600, 100


def _no_link(selection: Selection) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Contents:
    tables: "Tables"
    link: Link = _no_link
    """The address of a figure's notes, where there is one."""
    templates: str | None = None
    """A package whose templates come before these. Its base.html then frames every page."""
    columns: dict[Any, Any] = field(default_factory=dict, compare=False)
    """By cohort, the `Columns` that have been read."""


def render(template: str, contents: Contents, **values: Any) -> str:
    tables, page = contents.tables, _environment(contents.templates, contents.link).get_template(template)
    return page.render(rows=tables.sizes, made=tables.made, signature=SIGNATURE, **values)


@lru_cache(4)
def _environment(templates: str | None, link: Link) -> Environment:
    packages = [package for package in (templates, __name__.rpartition(".")[0]) if package]
    environment = Environment(
        loader=ChoiceLoader(list(map(PackageLoader, packages))),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_cut_short,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": _count,
        "percent": percent,
        "surgeon": _surgeon,
        "cohort": cohort_name,
        "words": words,
        "sentence": _sentence,
    }
    environment.globals.update({"link": link, "select": Selection, "ANY": ANY, "NONE": NONE})
    return environment


def _cut_short(value: Any) -> Any:
    is_long = isinstance(value, str) and not isinstance(value, Markup) and len(value) > _LONGEST_VALUE
    return value[:_LONGEST_VALUE] + "…" if is_long else value


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' if noun and number != 1 else ''}".strip()


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Rounding must not make "never" or "always" out of "seldom" or "nearly always".
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _surgeon(surgeon_id: str | None) -> str:
    return "No surgeon named" if surgeon_id is None else _bounded(surgeon_id)


def _bounded(name: str) -> str:
    """A name that is cut ends in its fingerprint, so that no two look the same."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}… ({fingerprint(name)[:6]})"


def cohort_name(row: Row) -> str:
    name, approach = _bounded(words(row["operation"] or "unnamed operation")), row["approach"] or ""
    if row["procedure"] not in (row["operation"], "generic"):
        return f"{name} ({words(row['procedure'])})" if row["procedure"] else "all operations"
    goes_without_saying = approach in name or (approach.endswith("scopic") and name.endswith("scopy"))
    return "all operations" if row["procedure"] is None else name if goes_without_saying else f"{approach} {name}"


def words(name: str) -> str:
    return name.replace("_", " ")


def _sentence(text: str) -> str:
    """With a capital first, and the others as they are."""
    return text[:1].upper() + text[1:]
