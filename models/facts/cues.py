"""The word lists of this folder."""

from pathlib import Path

from ..text.wordlists import word_lists

_FILE = Path(__file__).with_name("cues.toml")
NUMBER_CUES, CLASSES, INJURY_CUES, SIDE_CUES = (
    word_lists(_FILE, table) for table in ("numbers", "classes", "injuries", "sides")
)
