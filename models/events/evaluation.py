"""Score notes against their labels, and cross-validate by note."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import SitusError
from ..learning.scores import Score
from .extractor import EventExtractor
from .labels import Label, LabelledNote
from .records import NOT_EVENT, Event, Note

FOLDS = 4
_BINS = 10

Measure = tuple[str, ...]
"""("mention",), ("type", type), ("step", procedure, step), ("negated",) or ("missing",)."""


class Bin(NamedTuple):
    """A point of the reliability curve."""

    confidence: float
    accuracy: float
    events: int


@dataclass
class Evaluation:
    right: Counter[Measure] = field(default_factory=Counter)
    found: Counter[Measure] = field(default_factory=Counter)
    wanted: Counter[Measure] = field(default_factory=Counter)
    confidences: list[tuple[float, bool]] = field(default_factory=list)

    def add(self, extractor: EventExtractor, notes: Sequence[LabelledNote]) -> None:
        """From the raw text: the extractor is told neither the procedure nor where the narrative is."""
        for labelled, note in zip(notes, extractor([each.document for each in notes])):
            self._add_events(labelled, note)
            if labelled.complete:
                mentioned = {step for label in labelled.labels for step in label.steps}
                claims = [step for step in note.steps if step.status != "not_applicable"]
                missing = {step.step for step in claims if step.status == "missing"}
                absent = {step.step for step in claims} - mentioned
                for counter, steps in ((self.right, missing & absent), (self.found, missing), (self.wanted, absent)):
                    counter[("missing",)] += len(steps)

    def _add_events(self, labelled: LabelledNote, note: Note) -> None:
        procedure = labelled.procedure or note.procedure or ""
        unmatched = {label.start: label for label in labelled.labels}
        by_end = {label.end: label.start for label in labelled.labels}
        for event in note.events:
            label = unmatched.pop(event.start, None) or unmatched.pop(by_end.get(event.end, -1), None)
            if label or labelled.complete:
                found, wanted = _measures(event, procedure), _measures(label, procedure)
                self.found.update(found)
                self.wanted.update(wanted)
                self.right.update(found & wanted)
                is_right = label is not None and not {*label.targets}.isdisjoint(event.steps or [event.event_type])
                self.confidences.append((event.confidence, is_right))
        self.wanted.update(measure for label in unmatched.values() for measure in _measures(label, procedure))

    def score(self, *prefix: str) -> Score:
        """Over all the measures that start so: `score("step", "appendectomy")`."""
        counters = self.right, self.found, self.wanted
        return Score(*(sum(n for key, n in each.items() if key[: len(prefix)] == prefix) for each in counters))

    def reliability(self) -> list[Bin]:
        bins = [[] for _ in range(_BINS)]
        for confidence, is_right in self.confidences:
            bins[min(int(confidence * _BINS), _BINS - 1)].append((confidence, is_right))
        return [
            Bin(sum(c for c, _ in each) / len(each), sum(r for _, r in each) / len(each), len(each))
            for each in bins
            if each
        ]

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over the bins of the curve."""
        gaps = sum(abs(each.confidence - each.accuracy) * each.events for each in self.reliability())
        return gaps / max(len(self.confidences), 1)


def cross_validate(notes: Sequence[LabelledNote], fit: Callable[[list[LabelledNote]], EventExtractor]) -> Evaluation:
    """By the notes' own folds if all have one. Otherwise equal texts share a fold, so that none is tested on itself."""
    folds = [note.fold for note in notes]
    if None in folds:
        texts: dict[str, int] = {}
        folds = [texts.setdefault(note.document.text, len(texts) % FOLDS) for note in notes]
    if len(set(folds)) < 2:
        raise SitusError("Cross-validation needs labelled notes in two folds or more. Label more notes.")
    evaluation = Evaluation()
    for fold in dict.fromkeys(folds):
        extractor = fit([note for note, its in zip(notes, folds) if its != fold])
        evaluation.add(extractor, [note for note, its in zip(notes, folds) if its == fold])
    return evaluation


def _measures(word: Event | Label | None, procedure: str) -> set[Measure]:
    if word is None or word.event_type == NOT_EVENT:
        return set()
    steps = (("step", procedure, step) for step in word.steps)
    return {("mention",), ("type", word.event_type), *steps, *([("negated",)] if word.negated else [])}
