"""One reading of whether a thing is so: affirmed, denied, tried and failed, only considered, or history."""

from .cues import Cues, denials, has_cue
from .reading import Span, read_places, read_spans
from .settings import Setting, setting_of
from .values import Assertion, Assertions

__all__ = [
    "Assertion",
    "Assertions",
    "Cues",
    "Setting",
    "Span",
    "denials",
    "has_cue",
    "read_places",
    "read_spans",
    "setting_of",
]
