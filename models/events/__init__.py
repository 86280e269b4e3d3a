"""Operative notes: find each event, place it in a step of the operation, and say which steps are missing."""

from ..event_types import TYPES
from .correction import Candidates, Correction
from .extractor import EventExtractor
from .model import STARTER
from .procedure import GENERIC, Procedure, Step, load_procedures, procedure_texts
from .recognition import Draft
from .records import Event, Finding, Note, NoteStep
from .training import adapt, blank_model, remember, train

__all__ = [
    "GENERIC",
    "STARTER",
    "TYPES",
    "Candidates",
    "Correction",
    "Draft",
    "Event",
    "EventExtractor",
    "Finding",
    "Note",
    "NoteStep",
    "Procedure",
    "Step",
    "adapt",
    "blank_model",
    "load_procedures",
    "procedure_texts",
    "remember",
    "train",
]
