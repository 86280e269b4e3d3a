"""A note's operation and facts as a label has them, and back."""

import re
from collections.abc import Mapping
from typing import NamedTuple, get_args

from ..facts.records import Fact
from ..facts.variables import NO, YES, common_variables
from ..labels.records import CaseLabel, FactLabel, Span
from .procedure import Approach, Procedures
from .recognition import Draft
from .records import Note

_NUMBER = re.compile(r"(0|[1-9][0-9]{0,8})(\.[0-9]{0,2}[1-9])?")


class Question(NamedTuple):
    """What is asked of a case. With a `unit`, any number is a value too."""

    description: str
    values: tuple[str, ...]
    unit: str | None = None


def questions_of(procedures: Procedures, name: str | None) -> dict[str, Question]:
    """By variable. Of a note with no operation, nothing else is asked."""
    questions = {CaseLabel.OPERATION: Question("The main operation.", tuple(procedures))}
    if name and name in procedures:
        questions["approach"] = Question("How the operation ended: a converted one is open.", get_args(Approach))
        questions["converted"] = Question("It began by another approach, and was converted to open.", (YES, NO))
        for variable in (*common_variables().values(), *procedures[name].variables):
            questions[variable.name] = Question(variable.description, variable.values, variable.unit)
    return questions


def is_value(value: str | None, question: Question) -> bool:
    return value is None or value in question.values or bool(question.unit and _NUMBER.fullmatch(value))


def case_label(draft: Draft, note: Note, procedures: Procedures) -> CaseLabel:
    found = fact_labels(note.facts, questions_of(procedures, note.procedure))
    return CaseLabel((operation_label(draft), *found.values()))


def operation_label(draft: Draft) -> FactLabel:
    name = draft.document.sentences[draft.naming[0]] if draft.naming else None
    return FactLabel(CaseLabel.OPERATION, draft.procedure, name and (name.start, name.end))


def fact_labels(facts: Mapping[str, Fact], questions: Mapping[str, Question]) -> dict[str, FactLabel]:
    """One for each question but the operation."""
    labels = {name: FactLabel(name) for name in questions if name != CaseLabel.OPERATION}
    stated = (fact for fact in facts.values() if fact.variable in labels)
    return labels | {fact.variable: FactLabel(fact.variable, fact.value, (fact.start, fact.end)) for fact in stated}


def corrected_facts(
    facts: Mapping[str, Fact], labels: Mapping[str, FactLabel], questions: Mapping[str, Question], otherwise: Span
) -> dict[str, Fact]:
    """`otherwise` stands for the evidence of a label that has none."""
    corrected = dict(facts)
    for name, label in labels.items():
        if label.value is None:
            corrected.pop(name, None)
        elif is_value(label.value, questions[name]):
            number = None if label.value in questions[name].values else float(label.value)
            unit = None if number is None else questions[name].unit
            corrected[name] = Fact(name, label.value, number, unit, *(label.evidence or otherwise))
    return corrected
