"""Clean and split text, keeping offsets, and parse its sentences with Stanza."""

from .cleaning import BLANK
from .language import is_english
from .parse import ROOT, Parse, Parses, Trees
from .parser import Parser
from .sentences import UNFILLED, Sentence, Words, segment, segment_all

__all__ = [
    "BLANK",
    "ROOT",
    "UNFILLED",
    "Parse",
    "Parser",
    "Parses",
    "Sentence",
    "Trees",
    "Words",
    "is_english",
    "segment",
    "segment_all",
]
