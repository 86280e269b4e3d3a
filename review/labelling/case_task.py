"""Labelling whole notes: the operation and the facts, each with its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...models.events import EventExtractor
from ...models.events.case_labels import is_value, questions_of
from ...models.extraction import Document
from ...models.labels.records import CaseLabel, Label
from .anchor import Anchor
from .learning import Predictions, TrainingLabels
from .pool import Found, Pool, Source


@dataclass(frozen=True)
class CaseTask:
    """`procedure` is that of the run, and None for the notes in which it found none."""

    extractor: EventExtractor
    procedure: str | None
    budget: int = 100_000

    @property
    def name(self) -> str:
        return f"facts of {self.procedure or 'other notes'}"

    def allows(self, label: Label, length: int) -> bool:
        if not isinstance(label, CaseLabel):
            return False
        questions = questions_of(self.extractor.procedures, label.procedure)
        return all(
            fact.variable in questions
            and is_value(fact.value, questions[fact.variable])
            and (not fact.evidence or 0 <= fact.evidence[0] < fact.evidence[1] <= length)
            for fact in label.facts
        )

    def study(self, sources: Sequence[Source]) -> "CaseLearner | None":
        documents = {source.id: Document.of(source.text, procedure=source.procedure) for source in sources}
        pool = Pool(
            (Anchor(id_, document.text), document, [(0, 0, len(document.text), id_, Found())])
            for id_, document in documents.items()
            if document.sentences
        )
        return CaseLearner(pool, self.extractor) if pool.items else None


class CaseLearner:
    """Every note is worth as much as another, so that the labelled ones are a fair sample to evaluate on."""

    def __init__(self, pool: Pool, extractor: EventExtractor) -> None:
        self.pool, self.kin, self._extractor = pool, pool.cluster, extractor

    def fit(self, training_labels: TrainingLabels) -> Predictions:
        ones = np.ones(len(self.pool.items))
        return Predictions(
            self._read, ones, margins=[ones * 0], label_value=ones, matters=ones, trained_on=frozenset(training_labels)
        )

    def misclassified(self, training_labels: TrainingLabels) -> list[list[int]]:
        return []

    def _read(self, note: int) -> CaseLabel:
        return self._extractor.cases([self.pool.documents[note]])[0]
