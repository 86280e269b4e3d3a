"""The words that may change what a sentence says of a thing."""

from pathlib import Path

from ..parsing import Words
from ..phrases import Phrases, lower
from ..wordlists import phrase_lists

CUES = Phrases(phrase_lists(Path(__file__).with_name("cues.toml"))["cues"])


def has_cue(words: Words) -> bool:
    """Whether a sentence is worth a parse. Without a cue it affirms all that it names."""
    return next(CUES.find(lower(words)), None) is not None
