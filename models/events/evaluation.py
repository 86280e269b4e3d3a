"""Score an extractor's events and missing steps against labelled notes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from ..event_types import NOT_EVENT
from ..labels.records import EventLabel, LabelledNote
from ..learning.scores import Score, Tally
from .examples import procedure_of
from .extractor import EventExtractor
from .procedure import GENERIC, Procedures
from .records import Event, Note
from .steps.story import own_steps

_BINS = 10


class Bin(NamedTuple):
    """A point of the reliability curve."""

    confidence: float
    accuracy: float
    events: int


class Evaluation(Tally):
    """Its measures are ("mention",), ("type", type), ("step", procedure, step), ("negated",) and ("missing",).

    Labels on sentences give ("sentence", procedure, step), and ("told", procedure, step) for whole notes.
    """

    def __init__(self) -> None:
        super().__init__()
        self._confidences: list[tuple[float, bool]] = []

    def test(self, extractor: EventExtractor, notes: Sequence[LabelledNote]) -> None:
        """From the raw text: the extractor is told neither the procedure nor where the narrative is.

        The exception is a note labelled with the generic steps, which is read by those whatever its operation.
        """
        documents = [replace(each.document, procedure=GENERIC if each.procedure == GENERIC else None) for each in notes]
        for labelled, note in zip(notes, extractor(documents)):
            if labelled.steps_only:
                self._add_sentences(labelled, note, extractor.procedures)
                continue
            self._add_events(labelled, note)
            if labelled.complete:
                expected = {step.step for step in note.steps if step.status != "not_applicable"}
                missing = {step.step for step in note.steps if step.status == "missing"}
                self.add(Score.of(missing, expected - labelled.steps), "missing")

    def reliability(self) -> list[Bin]:
        bins = defaultdict(list)
        for confidence, is_right in self._confidences:
            bins[min(int(confidence * _BINS), _BINS - 1)].append((confidence, is_right))
        return [
            Bin(fmean(confidence for confidence, _ in events), fmean(right for _, right in events), len(events))
            for _, events in sorted(bins.items())
        ]

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over the bins of the curve."""
        gaps = sum(abs(each.confidence - each.accuracy) * each.events for each in self.reliability())
        return gaps / max(len(self._confidences), 1)

    def _add_sentences(self, labelled: LabelledNote, note: Note, procedures: Procedures) -> None:
        procedure = procedures[procedure_of(labelled, procedures) or GENERIC]
        sentences, told = labelled.document.sentences, labelled.steps
        wanted = [labelled.steps_between(each.start, each.end) or () for each in sentences]
        documented = {step.step for step in note.steps if step.status == "documented"}
        for step in (each.id for each in own_steps(procedure)):
            found = {event.sentence for event in note.events if step in event.steps and not event.negated}
            telling = {index for index, steps in enumerate(wanted) if step in steps}
            self.add(Score.of(found, telling), "sentence", procedure.name, step)
            self.add(Score.of(documented & {step}, told & {step}), "told", procedure.name, step)

    def _add_events(self, labelled: LabelledNote, note: Note) -> None:
        procedure = labelled.procedure or note.procedure or ""
        unmatched = {word.start: word.label for word in labelled.words}
        starts_by_end = {word.end: word.start for word in labelled.words}
        for event in note.events:
            label = unmatched.pop(event.start, None) or unmatched.pop(starts_by_end.get(event.end, -1), None)
            if label or labelled.complete:
                self._add_word(event, label, procedure)
                is_right = label is not None and not {*label.targets}.isdisjoint(event.steps or [event.event_type])
                self._confidences.append((event.confidence, is_right))
        for label in unmatched.values():
            self._add_word(None, label, procedure)

    def _add_word(self, event: Event | None, label: EventLabel | None, procedure: str) -> None:
        found, wanted = _measures(event, procedure), _measures(label, procedure)
        for measure in found | wanted:
            self.add(Score.of(found & {measure}, wanted & {measure}), *measure)


def _measures(word: Event | EventLabel | None, procedure: str) -> set[tuple[str, ...]]:
    if word is None or word.event_type == NOT_EVENT:
        return set()
    measures = {("mention",), ("type", word.event_type), *(("step", procedure, step) for step in word.steps)}
    return measures | {("negated",)} if word.negated else measures
