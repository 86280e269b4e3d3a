"""Seeded synthetic corpora, for the demo, tests and benchmarks. No accuracy figure rests on them."""

from .corpus import PAPER_NOTES, generate_notes, sample_questions
from .hospital import OUTCOME, generate_hospital
from .surgeons import SURGEONS, Surgeon

__all__ = ["OUTCOME", "PAPER_NOTES", "SURGEONS", "Surgeon", "generate_hospital", "generate_notes", "sample_questions"]
