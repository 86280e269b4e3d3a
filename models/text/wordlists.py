"""Read the word lists that sit beside the logic."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path


def word_lists(path: Path, table: str | None = None) -> dict[str, frozenset[str]]:
    """A TOML file, or one table of it, whose values are strings of words, as sets."""
    lists = tomllib.loads(path.read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in (lists[table] if table else lists).items()}


def phrase_lists(path: Path) -> dict[str, dict[str, list[str]]]:
    """A TOML file of tables whose values are phrases with commas between them, as lists."""
    return {
        table: {name: [phrase.strip() for phrase in phrases.split(",")] for name, phrases in lists.items()}
        for table, lists in tomllib.loads(path.read_text("utf-8")).items()
    }


def alternatives(words: Iterable[str]) -> str:
    """A regular expression for any one of the words."""
    return f"(?:{'|'.join(map(re.escape, sorted(words)))})"
