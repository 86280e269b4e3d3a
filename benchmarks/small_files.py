"""20,000 small text files, against the same rows in one Parquet file."""

import statistics
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from measuring import job

from situs.pipelines.synthetic import sample_questions

FILES, RUNS = 20_000, 3


def compare(folder: Path) -> None:
    samples = sample_questions()["text"].to_pylist()
    texts = {f"{number:05}": f"{samples[number % len(samples)]} Message {number}." for number in range(FILES)}
    pq.write_table(pa.table({"id": list(texts), "text": list(texts.values())}), folder / "rows.parquet")
    (folder / "files").mkdir()
    for id_, text in texts.items():
        (folder / "files" / f"{id_}.txt").write_text(text, "utf-8")

    # `notes` finds no operation in these texts and so does the least with each, which shows the reading most.
    for name in ("questions", "notes"):
        table, files = (
            statistics.median(job(name, folder / source, folder / name).cpu for _ in range(RUNS))
            for source in ("rows.parquet", "files")
        )
        print(f"situs {name}: Parquet {table:.1f} CPU s, {FILES:,} files {files:.1f} CPU s: {files / table:.2f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch))
