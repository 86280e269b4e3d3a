"""Beam transforms and table schemas."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .io.runs import load_table
    from .public import ExtractNotes, ExtractQuestions

__all__ = ["ExtractNotes", "ExtractQuestions", "load_table"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that one job does not load the other's models."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".io.runs" if name == "load_table" else ".public", __name__), name)
