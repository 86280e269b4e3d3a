"""Read the word lists that sit beside the logic."""

import tomllib
from pathlib import Path


def word_lists(path: Path) -> dict[str, frozenset[str]]:
    """A TOML file whose values are strings of words, as sets."""
    return {name: frozenset(words.split()) for name, words in tomllib.loads(path.read_text("utf-8")).items()}
