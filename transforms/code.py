"""Fingerprints of Situs's own code and word lists, by what they decide.

The version number would miss a patched install, and would redo everything for a change to the help text.
"""

from functools import cache
from pathlib import Path

from ..models.fingerprints import fingerprint

ROOT = Path(__file__).parents[1]
_SUFFIXES = (".py", ".toml", ".txt", ".tsv", ".gz", ".json", ".npz", ".npy", ".arrow", ".onnx", ".html", ".css", ".js")
# A model, a parser and a vocabulary each have a fingerprint of their own, which counts only where they are used.
OWN_FINGERPRINT = {"starter", "weights", "default"}
_IN_NO_MODEL = {"facts.json", "ranker.json"}
"""Weights that no such fingerprint covers. The facts' card holds the digest of its arrays."""
_ONLY_IN_ANALYSIS = {"comparison", "discovery", "similarity"}


def parsing_code() -> str:
    """What decides a stored parse, besides the parser's weights."""
    return _fingerprint("models/text/parsing", "transforms/extract/stored_parses.py")


def row_code() -> str:
    """What decides the rows of a document, once it has been read."""
    models = (path.name for path in (ROOT / "models").iterdir() if path.name not in _ONLY_IN_ANALYSIS)
    return _fingerprint(*(f"models/{name}" for name in models), "transforms/extract", "transforms/io/tables.py")


def reading_code() -> str:
    """What decides which documents a run has."""
    return _fingerprint("transforms/io", "pipelines/launch")


def analysis_code() -> str:
    return _fingerprint("models", "transforms/io", "transforms/analysis", "transforms/jobs.py", "review/pages")


def discovery_code() -> str:
    return _fingerprint("models", "transforms/io", "transforms/discovery", "review/discovery")


def export_code() -> str:
    return _fingerprint(
        "models", "transforms/io", "transforms/exports", "transforms/jobs.py", "pipelines/cli/export.py"
    )


def running_files(name: str) -> list[Path]:
    """The files at or under a path of the package that are code or its data, and not notes about them."""
    paths = (path.relative_to(ROOT) for path in (ROOT / name, *(ROOT / name).rglob("*")))
    return [
        path
        for path in paths
        if path.suffix in _SUFFIXES
        and not path.name.upper().startswith((".", "README", "LICENSE", "NOTICE"))
        and (OWN_FINGERPRINT.isdisjoint(path.parts) or path.name in _IN_NO_MODEL)
    ]


@cache
def _fingerprint(*names: str) -> str:
    paths = sorted(path for name in names for path in running_files(name))
    return fingerprint(*(fingerprint(path.as_posix(), (ROOT / path).read_bytes()) for path in paths))
