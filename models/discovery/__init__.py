"""Draft a procedure file from notes of one operation, with no labels."""

from .drafting import draft_procedure
from .files import Discovery

__all__ = ["Discovery", "draft_procedure"]
