"""Whole jobs against spaCy's parse, medspaCy and a plain Stanza DoFn, in one run, and the time to a first result."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from measuring import job, manifest, rate_of, situs

from situs.models import SpatialExtractor
from situs.pipelines.synthetic import PAPER_NOTES, generate_notes

REPEATS = 3
STAGES = ("segment", "select", "parse", "classify", "tabulate", "write")


def compare(
    title: str, name: str, documents: pa.Table, folder: Path, *, spacy_python: str, medspacy_python: str
) -> None:
    texts = documents["text"].to_pylist()
    words = sum(len(text.split()) for text in texts)
    pq.write_table(documents, folder / "all.parquet")
    pq.write_table(documents[:3], folder / "three.parquet")
    # The baselines cost the same for every word, so an even sample gives their rate.
    spacy = rate_of(spacy_python, "baseline_spacy.py", texts[:: words // 150_000 or 1])
    medspacy = rate_of(medspacy_python, "baseline_medspacy.py", texts[:: words // 50_000 or 1])
    stanza = rate_of(sys.executable, "baseline_stanza.py", texts[:: words // 20_000 or 1])
    small = [job(name, folder / "three.parquet", folder / "run") for _ in range(REPEATS)]
    whole = [job(name, folder / "all.parquet", folder / "run") for _ in range(REPEATS)]
    start_up, total = (statistics.median(cost.cpu for cost in costs) for costs in (small, whole))
    stages = manifest(folder / "run")["cpu_seconds"]

    print(f"\n{title}: {len(texts):,} documents, {words:,} words")
    rates = {
        "spaCy, parse alone": spacy,
        "medspaCy, with no parse": medspacy,
        "plain Stanza DoFn, parse alone": stanza,
        f"situs {name}, less start-up": words / (total - start_up),
        f"situs {name}, with start-up": words / total,
    }
    for label, rate in rates.items():
        print(f"  {label:<34}{rate:>9,.0f} words a CPU second {rate / spacy:5.1f}× spaCy")
    print("  µs a word: " + ", ".join(f"{stage} {1e6 * stages[stage] / words:.1f}" for stage in STAGES))
    wall = statistics.median(cost.wall for cost in small)
    print(f"  start-up (three documents): {start_up:.1f} CPU s, {wall:.1f} s; peak memory {whole[0].megabytes:.0f} MB")


def warm_calls(questions: list[str]) -> None:
    extract, seconds = SpatialExtractor(), []
    extract("I have pain in my left leg.")
    for question in questions:
        started = time.perf_counter()
        extract(question)
        seconds.append(time.perf_counter() - started)
    cuts = statistics.quantiles(seconds, n=20)
    print(f"a warm call on a new question: median {1e3 * cuts[9]:.1f} ms, 95th percentile {1e3 * cuts[18]:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with corpora/notes.parquet and corpora/questions.parquet")
    parser.add_argument("--spacy-python", default=sys.executable, help="a Python that has en_core_web_sm")
    parser.add_argument("--medspacy-python", default=sys.executable, help="a Python that has medspacy")
    args = parser.parse_args()
    notes, questions = (pq.read_table(args.data / "corpora" / f"{name}.parquet") for name in ("notes", "questions"))
    workloads = [
        ("Real operative notes", "notes", notes.filter(pc.field("category") != "not_operative")),
        ("Real questions", "questions", questions),
        ("Synthetic, repetitive notes", "notes", generate_notes(PAPER_NOTES, 0)),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for workload in workloads:
            compare(*workload, Path(folder), spacy_python=args.spacy_python, medspacy_python=args.medspacy_python)
    print(f"\nsitus --help: {statistics.median(situs('--help').wall for _ in range(5)):.2f} s")
    warm_calls(questions["text"].to_pylist()[::20])


if __name__ == "__main__":
    main()
