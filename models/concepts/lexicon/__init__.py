"""The project's word lists. A line is `heading: item, item, ...`, and a heading may have several lines."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from ...text import anatomy

FOLDER = Path(__file__).parent
ENGLISH = FOLDER / "english.txt.gz"


def read_lists(path: Path) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            heading, items = line.split(": ")
            lists.setdefault(heading, []).extend(items.split(", "))
    return lists


@cache
def word_lists(name: str) -> dict[str, list[str]]:
    return read_lists(FOLDER / f"{name}.txt")


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(word_lists("grammar")[name])


@cache
def english() -> dict[str, int]:
    """Ordinary words, each with its rank by frequency."""
    return {word: rank for rank, word in enumerate(gzip.decompress(ENGLISH.read_bytes()).decode().split(), 1)}


@cache
def digest() -> str:
    files = [*sorted(FOLDER.glob("*.txt*")), anatomy.FILE]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
