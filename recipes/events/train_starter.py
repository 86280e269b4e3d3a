"""Train the starter events model on everything but the test split: `python recipes/events/train_starter.py DATA`."""

import sys
from pathlib import Path

import pyarrow.parquet as pq

from situs.models.events import STARTER, train
from situs.models.labels.markup import read_marked_notes
from situs.models.labels.note_files import read_notes

HERE = Path(__file__).parent


def main(data: Path) -> None:
    test_notes = set((HERE / "test_notes.txt").read_text().split())
    corpus = pq.read_table(data / "corpora/notes.parquet", columns=["note_id", "text"]).to_pylist()
    texts = {row["note_id"]: row["text"] for row in corpus if row["note_id"] not in test_notes}
    real = data / "labels", HERE / "labels", HERE / "labels/sentence_steps.parquet"
    notes = [note for path in real for note in read_notes(path, lambda _: texts)]
    notes += [note for path in (HERE / "synthetic", HERE / "synthetic/steps") for note in read_marked_notes(path)]
    train(notes).write(STARTER, overwrite=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
