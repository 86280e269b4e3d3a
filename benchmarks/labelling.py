"""Accuracy against decisions for each sampler, with label files in place of the labeller.

    python benchmarks/labelling.py DATA [--seeds 4] [--plot docs/labelling.svg]

DATA holds corpora/notes.parquet and labels/. Each seed holds out one fold of the generic notes, and labels words of the
others. It starts from nothing, since the starter model has learned from all the folds. At each checkpoint, a model is
trained on the labels so far, and scored on the raw text of the held-out notes.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from situs.models.events import GENERIC, EventExtractor, adapt, blank_model
from situs.models.events.evaluation import Evaluation
from situs.models.labels.note_files import read_notes
from situs.models.labels.records import EventLabel, LabelledNote, LabelledWord
from situs.models.learning.folds import FOLDS
from situs.models.learning.storage import StoredModel
from situs.models.text.parsing import Parser
from situs.review.labelling.event_task import EventTask
from situs.review.labelling.pool import Source
from situs.review.labelling.samplers import SAMPLERS, State

CHECKPOINTS = (50, 100, 200, 300, 400, 600, 1000)
MEASURES = ("type", "step")
NAMES = {"random": "Random", "paper": "The paper's sampler", "situs": "Situs"}
# The page refits after every label. This is all that a benchmark of minutes can afford.
REFIT_EVERY, CROSS_VALIDATE_EVERY = 20, 200

Notes = dict[str, LabelledNote]


def generic_notes(data: Path) -> Notes:
    texts = {row["note_id"]: row["text"] for row in pq.read_table(data / "corpora/notes.parquet").to_pylist()}
    return {note.id: note for note in read_notes(data / "labels", lambda _: texts) if note.procedure == GENERIC}


class Trial:
    """Notes to label, and notes to score on."""

    def __init__(self, notes: Notes, held_out: Notes, parser: Parser) -> None:
        self.held_out, self.parser = list(held_out.values()), parser
        task = EventTask(EventExtractor(blank_model(), parser=parser), GENERIC)
        self.learner = task.study([Source(id_, note.text, GENERIC) for id_, note in notes.items()])
        self.pool = self.learner.pool
        given = {(id_, word.start): word.label for id_, note in notes.items() for word in note.words}
        places = ((self.pool.anchors[item.document].id, item.start) for item in self.pool.items)
        self.truth = [given.get(place, EventLabel("NOT_EVENT")) for place in places]

    def curve(self, name: str, seed: int) -> Iterator[list[float]]:
        """The scores at each checkpoint. Being asked about a word again costs a decision too."""
        sampler = SAMPLERS[name](self.learner, np.random.default_rng(seed))
        training_labels: dict[int, EventLabel] = {}
        state = State(self.learner.fit({}), np.ones(len(self.truth), bool), training_labels)
        for decision in range(1, CHECKPOINTS[-1] + 1):
            item, _ = sampler.draw(state)
            training_labels[item], state.free[item] = self.truth[item], False
            if decision in CHECKPOINTS:
                yield self.score(self.trained_on(training_labels))
            if name != "random" and decision % REFIT_EVERY == 0:
                state = replace(state, predictions=self.learner.fit(training_labels))
            if name == "paper" and decision % CROSS_VALIDATE_EVERY == REFIT_EVERY:
                state = replace(state, misclassified=self.learner.misclassified(training_labels))

    def trained_on(self, training_labels: dict[int, EventLabel]) -> StoredModel:
        labels, pool = defaultdict(list), self.pool
        for place, answer in training_labels.items():
            item = pool.items[place]
            labels[pool.anchors[item.document]].append(LabelledWord(item.start, item.end, answer))
        notes = [
            LabelledNote(id=anchor.id, text=anchor.text, words=words, procedure=GENERIC, narrative=anchor.narrative)
            for anchor, words in labels.items()
        ]
        return adapt(None, notes, parser=self.parser)

    def score(self, model: StoredModel) -> list[float]:
        evaluation = Evaluation()
        evaluation.test(EventExtractor(model, parser=self.parser), self.held_out)
        return [evaluation.score(measure).f1 for measure in MEASURES]


def folds(notes: Notes, seed: int, *offsets: int) -> Notes:
    return {id_: note for id_, note in notes.items() if (note.fold - seed) % FOLDS in offsets}


def from_nothing(notes: Notes, seed: int, parser: Parser) -> dict[str, list[list[float]]]:
    trial = Trial(folds(notes, seed, 1, 2, 3), folds(notes, seed, 0), parser)
    return {name: list(trial.curve(name, seed)) for name in NAMES}


def decisions_to_reach(curve: np.ndarray, target: float) -> str:
    """Where the mean curve first gets there, between two checkpoints."""
    best = np.maximum.accumulate(curve)
    return f"{np.interp(target, best, CHECKPOINTS):.0f}" if best[-1] >= target else f"over {CHECKPOINTS[-1]}"


def plot(curves: dict[str, np.ndarray], file: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((9, 3.6), layout="constrained")
    for column, (measure, axes) in enumerate(zip(MEASURES, figure.subplots(1, 2))):
        for (name, scores), colour in zip(curves.items(), ("#7b8a90", "#d9903d", "#0f6b73")):
            own = scores[:, :, column]
            axes.plot(CHECKPOINTS, own.mean(0), "o-", color=colour, markersize=3, label=NAMES[name])
            axes.fill_between(CHECKPOINTS, own.min(0), own.max(0), color=colour, alpha=0.12, linewidth=0)
        axes.axhline(curves["random"][:, -1, column].mean(), color="#7b8a90", linestyle=":", linewidth=1)
        axes.set(xlabel="Decisions", ylabel=f"{measure.title()} F1 on held-out notes", xlim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "situs"}):
        figure.savefig(file, metadata={"Date": None})


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--seeds", type=int, default=FOLDS)
    arguments.add_argument("--plot", type=Path)
    args = arguments.parse_args()
    notes, parser = generic_notes(args.data), Parser()
    runs = [from_nothing(notes, seed, parser) for seed in range(args.seeds)]
    curves = {name: np.array([run[name] for run in runs]) for name in NAMES}
    print(f"{len(notes)} notes, {args.seeds} seeds, {time.process_time():.0f} s of CPU")
    for column, measure in enumerate(MEASURES):
        print(f"\n| {measure.title()} F1 | {' | '.join(map(str, CHECKPOINTS))} | Decisions to equal random's last |")
        for name, scores in curves.items():
            mean, target = scores[:, :, column].mean(0), curves["random"][:, -1, column].mean()
            print(f"| {NAMES[name]} | {' | '.join(f'{f1:.1f}' for f1 in mean)} | {decisions_to_reach(mean, target)} |")
        pairs = zip(curves["situs"][:, :, column], curves["random"][:, -1, column])
        print(f"Situs, seed by seed: {', '.join(decisions_to_reach(*pair) for pair in pairs)}")
    if args.plot:
        plot(curves, args.plot)


if __name__ == "__main__":
    main()
