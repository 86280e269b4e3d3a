"""The labels that an event model keeps, so that a correction comes out whatever its classifiers have learned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from ...extraction import Document
from ...facts.records import Fact
from ...labels.records import CaseLabel
from ...learning.memory import from_arrays, to_arrays
from ..case_labels import corrected_facts, fact_labels, operation_label, questions_of
from ..procedure import GENERIC, Procedures
from ..recognition import Draft
from .cases import CaseMemory
from .words import WordMemory, as_labelled

__all__ = ["Remembered", "as_labelled"]


@dataclass(frozen=True)
class Remembered:
    words: WordMemory = field(default_factory=WordMemory)
    cases: CaseMemory = field(default_factory=CaseMemory)

    def operation(self, draft: Draft, procedures: Procedures, recognize: Callable[[Document], Draft]) -> Draft:
        """The draft, or that of the labelled operation. A user who asks for the generic steps still gets them."""
        if not self.cases or (draft.document.procedure or "").strip().lower() == GENERIC:
            return draft
        label = self.cases.corrections(draft.document, {CaseLabel.OPERATION: operation_label(draft)})
        name = label[CaseLabel.OPERATION].value if label else draft.procedure
        if name == draft.procedure or name not in (None, *procedures):
            return draft
        if name is None:
            return Draft(draft.document, fields=draft.fields, reason="no operation named or told")
        return recognize(replace(draft.document, procedure=name))

    def facts(self, draft: Draft, facts: dict[str, Fact], procedures: Procedures) -> dict[str, Fact]:
        if not self.cases or not draft.document.sentences:
            return facts
        questions = questions_of(procedures, draft.procedure)
        labels = self.cases.corrections(draft.document, fact_labels(facts, questions))
        name = draft.document.sentences[draft.naming[0] if draft.naming else 0]
        return corrected_facts(facts, labels, questions, otherwise=(name.start, name.end))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return to_arrays("remembered.words", self.words) | to_arrays("remembered.cases", self.cases)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(
            words=from_arrays(arrays, "remembered.words", WordMemory),
            cases=from_arrays(arrays, "remembered.cases", CaseMemory),
        )
