"""Train the narrative finder: python train_finder.py DATA [--evaluate]

It learns from the narratives of this folder and from the corpus's notes that describe no operation. It never
sees a note of DATA/labels, so figures on those hold for it. --evaluate cross-validates on the notes that describe no
operation, and writes nothing.
"""

import argparse
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.linear_model import LogisticRegression

from situs.models.events import load_procedures
from situs.models.events.narrative import FINDER, NarrativeFinder, Outline, context
from situs.models.events.recognition import Recognizer
from situs.models.events.sections import find_sections
from situs.models.labels.markup import read_marked_notes
from situs.models.labels.note_files import read_notes
from situs.models.labels.records import LabelledNote
from situs.models.learning.card import Card
from situs.models.learning.features import Features
from situs.models.learning.folds import splits
from situs.models.learning.linear import Linear
from situs.models.learning.storage import StoredModel
from situs.models.text.documents import BatchWords
from situs.models.text.parsing import Sentence, segment

HERE = Path(__file__).parent
INNER_FOLDS = 3
LAYOUT_COPIES = 4
"""A word must occur four times to be learned."""

Notes = list[tuple[Sequence[Sentence], tuple[int, int]]]
"""Each note's sentences, and the span of its narrative."""


def spans(notes: Sequence[LabelledNote]) -> Notes:
    return [(note.document.sentences, note.narrative or (0, 0)) for note in notes]


def layouts() -> Notes:
    """Shorthand, synoptic blocks and templates, which the corpus of dictation lacks."""
    notes = []
    for marked in (HERE / "layouts.txt").read_text().split("\n=====\n")[1:]:
        span = (marked.index("«"), marked.index("»") - 1) if "«" in marked else (0, 0)
        notes.append((segment(marked.replace("«", "").replace("»", "")), span))
    return notes


def outline(notes: Notes) -> Outline:
    sentences = [sentences for sentences, _ in notes]
    return Outline.of(BatchWords(sentences), [find_sections(each) for each in sentences])


def inside(notes: Notes) -> np.ndarray:
    return np.array([start < s.end and s.start < end for sentences, (start, end) in notes for s in sentences])


def fit_wording(notes: Notes) -> Linear:
    """A sentence that is repeated counts once, and as a narrative's if it ever is."""
    distinct = {sentence.words: sentence for sentences, _ in notes for sentence in sentences}
    told = set(compress((sentence.words for sentences, _ in notes for sentence in sentences), inside(notes)))
    lines, labels = outline([(list(distinct.values()), (0, 0))]), [words in told for words in distinct]
    return Linear.fit(
        LogisticRegression(C=0.3, solver="liblinear", dual=True, random_state=0), lines.wording, labels, least=4
    )


def fit(operative: Notes, others: Notes) -> NarrativeFinder:
    """The second classifier learns from held-out odds, of operative notes with their headings and without."""
    parts, labels = [], []
    for fold in range(INNER_FOLDS):
        wording = fit_wording([note for index, note in enumerate(operative) if index % INNER_FOLDS != fold] + others)
        held_out = operative[fold::INNER_FOLDS]
        held_out += [([s for s in sentences if not s.is_heading], span) for sentences, span in held_out]
        lines = outline(held_out)
        parts.append(context(lines, wording.log_odds(lines.wording)))
        labels.append(inside(held_out))
    keys, dense = np.concatenate([part.keys for part in parts]), np.vstack([part.dense for part in parts])
    features = Features.of_columns([keys.reshape(len(dense), -1)], dense)
    in_context = Linear.fit(LogisticRegression(C=1, max_iter=500), features, np.concatenate(labels))
    return NarrativeFinder(fit_wording(operative + others), in_context)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--evaluate", action="store_true")
    args = parser.parse_args()
    corpus = pq.read_table(args.data / "corpora/notes.parquet").to_pylist()
    texts = {row["note_id"]: row["text"] for row in corpus}
    tested = set((HERE / "test_notes.txt").read_text().split())
    real = [note for note in read_notes(HERE / "labels", lambda _: texts) if note.id not in tested]
    operative = spans([*real, *read_marked_notes(HERE / "synthetic")])
    operative += layouts() * LAYOUT_COPIES
    others = [
        LabelledNote(id=row["note_id"], text=row["text"], words=[])
        for row in corpus
        if row["category"] == "not_operative"
    ]
    if args.evaluate:
        recognizer, right = Recognizer(load_procedures()), 0
        for training, tested in splits(others):
            drafts = recognizer([note.document for note in tested], fit(operative, spans(training)))
            right += sum(draft.procedure is None for draft in drafts)
        print(f"{right} of {len(others)} notes that describe no operation get no procedure")
        return
    finder = fit(operative, spans(others))
    card = Card(trained_on={"narratives": len(operative), "other_notes": len(others)})
    arrays = finder.by_wording.to_arrays("by_wording") | finder.in_context.to_arrays("in_context")
    StoredModel.of("events", card, arrays).write(FINDER, overwrite=True)


if __name__ == "__main__":
    main()
