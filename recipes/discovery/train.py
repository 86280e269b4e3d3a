"""Fit the networks of `situs discover`: `python -m recipes.discovery.train DATA`.

With `--files DIR` it fits nothing for shipping. It drafts a file for each operation of `--labels` with networks that
never saw that operation, so that `situs notes --procedures` can be scored on it.
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from situs.models.arrays import Flags
from situs.models.discovery import Discovery, draft_procedure
from situs.models.discovery.likeness import FOLDER, MOST_SENTENCES, LikenessModel
from situs.models.discovery.measures import Measures
from situs.models.discovery.sentences import Sentences, read_lines
from situs.models.events import EventExtractor
from situs.models.labels.note_files import read_notes
from situs.models.labels.records import LabelledNote
from situs.models.learning.card import Card

EVENTS = Path(__file__).parents[1] / "events"
FEWEST_NOTES, FOLDS = 4, 3


def by_operation(labels: Path, texts: Mapping[str, str]) -> dict[str, list[LabelledNote]]:
    """The largest first."""
    notes = defaultdict(list)
    for note in read_notes(labels, lambda _: texts):
        notes[note.procedure].append(note)
    return dict(sorted(notes.items(), key=lambda item: (-len(item[1]), item[0])))


def labelled_measures(notes: Sequence[LabelledNote], extractor: EventExtractor) -> tuple[Measures, Flags]:
    lines = read_lines([note.text for note in notes], extractor)
    assert lines is not None
    sentences, story = Sentences.of(lines).first(MOST_SENTENCES), lines.story
    steps, told = sorted({step for note in notes for step in note.steps}), []
    for note, index in zip(story.note[sentences.rows], story.sentence[sentences.rows]):
        sentence = notes[note].document.sentences[index]
        told.append([step in (notes[note].steps_between(sentence.start, sentence.end) or ()) for step in steps])
    return Measures(sentences), np.array(told)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=Path)
    parser.add_argument("--labels", type=Path, default=EVENTS / "labels/sentence_steps.parquet")
    args = parser.parse_args()
    corpus = pq.read_table(args.data / "corpora/notes.parquet", columns=["note_id", "text"]).to_pylist()
    texts, test_notes = (
        {row["note_id"]: row["text"] for row in corpus},
        {*(EVENTS / "test_notes.txt").read_text().split()},
    )
    training = by_operation(
        EVENTS / "labels/sentence_steps.parquet", {k: v for k, v in texts.items() if k not in test_notes}
    )
    training = {name: notes for name, notes in training.items() if len(notes) >= FEWEST_NOTES}
    extractor = EventExtractor()
    operations = {name: labelled_measures(notes, extractor) for name, notes in training.items()}
    if not args.files:
        card = Card(trained_on={"operations": len(training), "notes": sum(map(len, training.values()))})
        LikenessModel.fit(list(operations.values())).store(card).write(FOLDER, overwrite=True)
        return
    tested = by_operation(args.labels, texts)
    args.files.mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        left_out = list(tested)[fold::FOLDS]
        likeness = LikenessModel.fit([each for name, each in operations.items() if name not in left_out])
        for name in left_out:
            procedure = draft_procedure(f"drafted_{name}", [note.text for note in tested[name]], extractor, likeness)
            if procedure.steps:
                found = Discovery(procedure=procedure, notes=procedure.notes, recognition={})
                (args.files / found.file_name).write_text(found.file)


if __name__ == "__main__":
    main()
