"""Score the default vocabulary on the half of PsyTAR's phrases that no list or model has seen."""

import argparse
import hashlib
import re
from pathlib import Path

import pyarrow.parquet as pq

from situs.models.concepts import Normalizer
from situs.models.concepts.evaluation import score_cuis


def is_development(phrase: str) -> bool:
    """Half of the phrases, whatever their case and punctuation. The other half is the test split."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", phrase.lower())).encode()).digest()[0] % 2 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="psytar.parquet")
    rows = [row for row in pq.read_table(parser.parse_args().labels).to_pylist() if not is_development(row["text"])]
    items, scores = score_cuis(Normalizer(), [row["text"] for row in rows], [row["cui"] for row in rows], "default")
    print(f"PsyTAR, {items:,} test phrases: accuracy {scores.accuracy:.1f}, precision {scores.precision:.1f}")


if __name__ == "__main__":
    main()
