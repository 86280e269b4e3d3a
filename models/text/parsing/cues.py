"""The word lists of cues.toml."""

from pathlib import Path

from ..wordlists import word_lists

CUES = word_lists(Path(__file__).with_name("cues.toml"))
