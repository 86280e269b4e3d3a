"""A Selection as a query string, and the address of each page. All are relative, so a proxy may add a path."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec
from markupsafe import Markup, escape

from ...models.errors import SitusError
from ..labelling.routes import link_to
from ..pages.selection import ANY, Selection

_COHORT = {"procedure", "operation", "approach"}
_NOT_FIELDS = ("token", "page", "id", "other")


def as_query(selection: Selection) -> str:
    return _encoded(selection.fields())


def read_selection(pairs: Iterable[tuple[str, str]] | str) -> Selection:
    """From a query string, or its names and values."""
    given = dict(parse_qsl(pairs, keep_blank_values=True) if isinstance(pairs, str) else pairs)
    fields = {name: value for name, value in given.items() if name not in _NOT_FIELDS}
    if fields.keys() - Selection.__dataclass_fields__.keys():
        raise SitusError("This link asks for something that cannot be searched by. Start a new search.")
    try:
        return msgspec.convert(fields, Selection, strict=False)
    except msgspec.ValidationError as error:
        raise SitusError(f"This link is malformed: {error}.") from error


def _encoded(fields: dict[str, Any]) -> str:
    return "&".join(
        _pair(name, str(value).lower() if isinstance(value, bool) else value) for name, value in fields.items()
    )


@lru_cache(1 << 12)
def _pair(name: str, value: Any) -> str:
    """A page has thousands of links, made of a few hundred of these."""
    return urlencode({name: value})


@dataclass(frozen=True)
class Addresses:
    """Templates have it as `link`. An address is markup, so that a long one is not cut short as text is."""

    job: str
    token: str

    def __call__(self, selection: Selection) -> Markup:
        """The list of a selection's documents."""
        return self.to(self.job, selection)

    def to(self, path: str, selection: Selection | None = None, **more: Any) -> Markup:
        return escape(f"{path}?{_encoded({'token': self.token, **(selection.fields() if selection else {}), **more})}")

    def page(self, selection: Selection) -> Markup:
        """Where a name leads: to the page of a document, a surgeon or an operation, if the selection is just that."""
        named = selection.fields().keys()
        if named == {"document"}:
            return self.to("document", id=selection.document)
        if named == {"surgeon"} and selection.surgeon:
            return self.to("surgeon", selection)
        if named - {"further"} == _COHORT and selection.procedure != ANY:
            return self.to("operation", selection.where(further=None))
        return self(selection)

    def correct(self, document: str, offset: int = 0, *, facts: bool = False) -> Markup:
        return escape(f"label/{link_to(self.token, document, offset, facts=facts)}")
