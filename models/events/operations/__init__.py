"""Which operations a note is about, and by which approach."""

from .approach import shows_approach
from .catalog import recognition_fields
from .identity import Identifier, group_of
from .naming import as_written, headed_names, loose_names

__all__ = [
    "Identifier",
    "as_written",
    "group_of",
    "headed_names",
    "loose_names",
    "recognition_fields",
    "shows_approach",
]
