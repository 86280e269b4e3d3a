"""Text in, records out. Nothing here imports Beam."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .concepts import Normalizer, Vocabulary
    from .errors import SitusError
    from .events import EventExtractor
    from .extraction import Document, GivenMention
    from .spatial import SpatialExtractor
    from .text.parsing import Parser

__all__ = [
    "Document",
    "EventExtractor",
    "GivenMention",
    "Normalizer",
    "Parser",
    "SitusError",
    "SpatialExtractor",
    "Vocabulary",
]

_HOMES = {
    "Document": "extraction",
    "EventExtractor": "events",
    "GivenMention": "extraction",
    "Normalizer": "concepts",
    "Parser": "text.parsing",
    "SitusError": "errors",
    "SpatialExtractor": "spatial",
    "Vocabulary": "concepts",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `situs --help` loads no model."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
