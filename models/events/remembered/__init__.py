"""The labels that an event model keeps, so that a correction comes out whatever its classifiers have learned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from ...extraction import Document
from ...facts.records import Fact
from ...facts.variables import YES
from ...labels.records import CaseLabel
from ...learning.memory import from_arrays, to_arrays
from ..case_labels import corrected_facts, fact_labels, operation_label, questions_of
from ..conversion import CONVERSION
from ..procedure import GENERIC, Procedure, Procedures
from ..recognition import Draft
from ..records import Event, Finding
from .cases import CaseMemory
from .words import WordMemory, as_labelled

_Recognize = Callable[[Sequence[Document]], list[Draft]]


@dataclass(frozen=True)
class Remembered:
    words: WordMemory = field(default_factory=WordMemory)
    cases: CaseMemory = field(default_factory=CaseMemory)

    def operation(self, draft: Draft, procedures: Procedures, recognize: _Recognize) -> Draft:
        """The draft, or that of the labelled operation. A user who asks for the generic steps still gets them."""
        if not self.cases or (draft.document.procedure or "").strip().lower() == GENERIC:
            return draft
        label = self.cases.corrections(draft.document, {CaseLabel.OPERATION: operation_label(draft)})
        name = label[CaseLabel.OPERATION].value if label else draft.procedure
        if name == draft.procedure or name not in (None, *procedures):
            return draft
        if name is None:
            return Draft(draft.document, fields=draft.fields, reason="no operation named or told")
        return recognize([replace(draft.document, procedure=name)])[0]

    def events(self, draft: Draft, events: list[Event], procedure: Procedure) -> list[Event]:
        return as_labelled(events, draft.document, procedure, self.words)

    def case(
        self, draft: Draft, facts: dict[str, Fact], findings: list[Finding], procedures: Procedures
    ) -> tuple[Draft, dict[str, Fact], list[Finding]]:
        """The facts as they were labelled, with a draft and findings that do not contradict them."""
        if not self.cases or not draft.document.sentences:
            return draft, facts, findings
        questions = questions_of(procedures, draft.procedure)
        labels = self.cases.corrections(draft.document, fact_labels(facts, questions))
        name = draft.document.sentences[draft.naming[0] if draft.naming else 0]
        corrected = corrected_facts(facts, labels, questions, otherwise=(name.start, name.end))
        values = {variable: fact.value for variable, fact in corrected.items()}
        withdrawn = {variable for variable, fact in facts.items() if fact.value == YES != values.get(variable)}
        withdrawn |= {CONVERSION} if "converted" in withdrawn else set()
        return (
            replace(draft, approach=values.get("approach"), converted=values.get("converted") == YES),
            corrected,
            [each for each in findings if each.negated or each.finding not in withdrawn],
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return to_arrays("remembered.words", self.words) | to_arrays("remembered.cases", self.cases)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(
            words=from_arrays(arrays, "remembered.words", WordMemory),
            cases=from_arrays(arrays, "remembered.cases", CaseMemory),
        )
