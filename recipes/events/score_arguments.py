"""Score instruments and findings against instruments.tsv and findings.tsv: python score_arguments.py DATA

Both come from rules and word lists, so no training is involved. An instrument is scored on the labelled actions that
the model finds, and is right if it is any of those labelled. A finding counts once a note, as present or as denied.
"""

import csv
import sys
from pathlib import Path

import pyarrow.parquet as pq

from situs.models.events import EventExtractor
from situs.models.learning.scores import Score, score_table


def read(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(name).read_text().splitlines(), delimiter="\t"))


def show(name: str, score: Score) -> None:
    print(score_table(name.title(), [("all", score)]), end="")


def main(data: Path) -> None:
    corpus = {row["note_id"]: row["text"] for row in pq.read_table(data / "corpora/notes.parquet").to_pylist()}
    labelled = {row["note_id"]: row for row in read("findings.tsv")}
    notes = dict(zip(labelled, EventExtractor()([corpus[note_id] for note_id in labelled])))

    events = {(note_id, event.start): event for note_id, note in notes.items() for event in note.events}
    pairs = [
        (event.instrument, row["instruments"].split())
        for row in read("instruments.tsv")
        if (event := events.get((row["note_id"], int(row["start"]))))
    ]
    right = sum(found in wanted for found, wanted in pairs)
    show("instruments", Score(right, sum(bool(found) for found, _ in pairs), sum(bool(wanted) for _, wanted in pairs)))
    right += sum(not found and not wanted for found, wanted in pairs)
    print(f"instrument, or rightly none: {100 * right / len(pairs):.1f}% of {len(pairs)} actions")

    found, wanted = set(), set()
    for note_id, note in notes.items():
        present = {each.finding for each in note.findings if not each.negated}
        found |= {(note_id, each.finding, "present" if each.finding in present else "absent") for each in note.findings}
        wanted |= {
            (note_id, name, state) for state in ("present", "absent") for name in labelled[note_id][state].split()
        }
    show("findings", Score.of(found, wanted))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
