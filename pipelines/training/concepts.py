"""Read labelled terms, score the concepts found for them, and print the table."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...models.concepts import Normalizer
from ...models.concepts.evaluation import score
from ...models.errors import SitusError
from ...models.rows import Row
from ...transforms.io.inputs import read_rows

_MEASURES = {"accuracy": "Acc.", "precision": "P", "recall": "R", "f1": "F1"}


def read_pairs(path: Path, first: str, second: str) -> tuple[list[str], list[str]]:
    """Two columns, less the rows in which either is empty."""
    rows = [row for row in read_rows(path, [first, second], []) if len(row.cells) == 2]
    return [row.text(first) for row in rows], [row.text(second) for row in rows]


def read_labels(path: Path, folds: Sequence[int] | None) -> list[Row]:
    rows = read_rows(path, ["text", "concept_ids", *(["fold"] if folds else [])], ["kind"])
    rows = [row for row in rows if not folds or row.whole_number("fold") in folds]
    if not rows:
        raise SitusError(f"{path} has no rows to score. Check the file, and --folds.")
    return rows


def score_method(normalizer: Normalizer, method: str, rows: list[Row]) -> dict[str, float]:
    codings = normalizer.normalize([row.cells.get("text", "") for row in rows], method)
    found = [coding.concept and coding.concept.id for coding in codings]
    return asdict(score(found, [row.codes("concept_ids") for row in rows]))


def report_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"{'':<12}" + "".join(f"{f'{name} ({count:,})':^28}" for name, count in report["items"].items()).rstrip()
    yield f"{'method':<12}" + "".join(f"{heading:>7}" for heading in _MEASURES.values()) * len(report["items"])
    for method, groups in report["methods"].items():
        yield f"{method:<12}" + "".join(f"{group[name]:7.1f}" for group in groups.values() for name in _MEASURES)
    if cuis := report.get("cuis"):
        yield (
            f"CUIs ({cuis['method']}): accuracy {cuis['accuracy']:.1f}, precision {cuis['precision']:.1f}, "
            f"on the {cuis['items']:,} texts whose CUI the vocabulary has"
        )
    if spelling := report.get("misspellings"):
        yield f"Misspellings: {spelling['corrected']:.1f}% of {spelling['items']:,} corrected"
