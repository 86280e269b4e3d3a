"""The pages about an analysis. report.html is one of them, with no script and no link to anything outside it."""

from .documents import shown_note, shown_question
from .notes import cohort_page, notes_report, surgeon_page
from .page import SIGNATURE, Contents, render
from .questions import questions_report
from .selection import Selection

__all__ = [
    "SIGNATURE",
    "Contents",
    "Selection",
    "cohort_page",
    "notes_report",
    "questions_report",
    "render",
    "shown_note",
    "shown_question",
    "surgeon_page",
]
