"""The project's word lists. A line is `heading: item, item, ...`, and a heading may have several lines."""

import gzip
import hashlib
from functools import cache
from itertools import count
from pathlib import Path

from ...text import anatomy

FOLDER = Path(__file__).parent
ENGLISH = FOLDER / "english.txt.gz"
_LAY_FILES = {"disorder": ("lay_disorder", "lay_sayings"), "anatomy": ("lay_anatomy",)}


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
def lay_lists(space: str) -> dict[str, list[str]]:
    """The lay wordings of each meaning, for "disorder" or "anatomy"."""
    lists: dict[str, list[str]] = {}
    for name in _LAY_FILES[space]:
        for heading, wordings in word_lists(name).items():
            lists.setdefault(heading, []).extend(wordings)
    return lists


def single_terms(kind: str) -> list[str]:
    """The terms that name "sites" or "complaints" by themselves. The recipe lists them, to serve every vocabulary."""
    return gzip.decompress((FOLDER / f"{kind}.txt.gz").read_bytes()).decode().split()


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(word_lists("grammar")[name])


@cache
def english() -> dict[str, int]:
    """Ordinary words, each with its rank by frequency."""
    return dict(zip(gzip.decompress(ENGLISH.read_bytes()).decode().split(), count(1)))


@cache
def digest() -> str:
    files = [*sorted(FOLDER.glob("*.txt*")), anatomy.FILE]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
