"""Cut a document into the stretches that are highlighted and those that are not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from .page import Row

_LONGEST_TEXT = 10_000
_LEAD = 600


class Stretch(NamedTuple):
    text: Markup
    span: Row | None = None


def highlight(text: str, spans: Sequence[Row]) -> Iterator[Stretch]:
    """`spans` have a start and an end. A long text is cut to a stretch that opens shortly before the first."""
    spans = sorted(spans, key=lambda span: (span["start"], -span["end"]))
    done = max(0, min(spans[0]["start"] - _LEAD, len(text) - _LONGEST_TEXT)) if spans else 0
    last = done + _LONGEST_TEXT
    if done:
        yield Stretch(Markup("[…] "))
    for span in spans:
        if done <= span["start"] < span["end"] <= last:
            yield Stretch(escape(text[done : span["start"]]))
            yield Stretch(escape(text[span["start"] : span["end"]]), span)
            done = span["end"]
    yield Stretch(escape(text[done:last] + " […]" * (last < len(text))))
