"""Cut a document into the stretches that are highlighted and those that are not."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from .page import Row

_LONGEST_TEXT = 10_000
_LEAD = 600


class Stretch(NamedTuple):
    text: Markup
    span: Row | None = None
    evidence: str | None = None
    """What it is evidence for: a "fact", or the search for which the document was "found"."""


def highlight(
    text: str, spans: Sequence[Row], evidence: Sequence[Row] = (), longest: int = _LONGEST_TEXT
) -> Iterator[Stretch]:
    """`spans` and `evidence` have a start and an end, and may overlap each other.

    A long text is cut to a stretch that opens shortly before the first span.
    """
    spans = sorted(spans, key=lambda span: (span["start"], -span["end"]))
    done = max(0, min(spans[0]["start"] - min(_LEAD, longest // 3), len(text) - longest)) if spans else 0
    last = done + longest

    def evidence_at(start: int) -> str | None:
        return next((each.get("for", "fact") for each in evidence if each["start"] <= start < each["end"]), None)

    def plain(first: int, stop: int) -> Iterator[Stretch]:
        edges = {edge for each in evidence for edge in (each["start"], each["end"]) if first < edge < stop}
        return (Stretch(escape(text[a:b]), None, evidence_at(a)) for a, b in pairwise([first, *sorted(edges), stop]))

    if done:
        yield Stretch(Markup("[…] "))
    for span in spans:
        if done <= span["start"] < span["end"] <= last:
            yield from plain(done, span["start"])
            yield Stretch(escape(text[span["start"] : span["end"]]), span, evidence_at(span["start"]))
            done = span["end"]
    yield from plain(done, last)
    if last < len(text):
        yield Stretch(Markup(" […]"))
