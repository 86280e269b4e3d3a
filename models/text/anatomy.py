"""The lists of the parts of the body."""

from pathlib import Path

from .wordlists import phrase_lists

FILE = Path(__file__).with_name("anatomy.toml")
_LISTS = phrase_lists(FILE)

REGIONS = _LISTS["regions"]
"""The parts that anchor each region."""
OPERATIVE_PARTS = {part: [part] for part in _LISTS["lists"]["operative"]} | _LISTS["synonyms"]
"""The parts that operative notes name, each with the phrases that stand for it."""
PART_WORDS, PART_NAMES = _LISTS["lists"]["words"], _LISTS["lists"]["names"]
"""The parts that questions name, in one word and in several."""
