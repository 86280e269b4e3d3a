"""report.html: one file, with no script and no link to anything outside it."""

from .notes import notes_report
from .page import SIGNATURE, Contents
from .questions import questions_report

__all__ = ["SIGNATURE", "Contents", "notes_report", "questions_report"]
