"""Say a Selection in words, a condition at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...models.comparison.measures import CONVERTED, SHARED_STEPS
from ...models.events.procedure import Procedures
from ..pages.page import words
from ..pages.selection import ANY, NONE, Selection
from .index import Index
from .question_index import QuestionIndex

STEP_STATUSES = {
    "documented": "documented",
    "missing": "left out",
    "not_done": "not done",
    "out_of_order": "told out of order",
    "not_applicable": "not applicable",
    "expected": "expected or told",
}
COMPLAINT_STATUSES = {
    "current": "own and current",
    "past": "own and past",
    "other": "someone else’s",
    "hypothetical": "feared or asked about",
    "denied": "denied",
}
ROLES = {"at": "is there", "radiates_to": "radiates there", "denied": "is said not to be there"}

_EITHER_WAY = {
    "further": ("Also as a further operation", "As the main operation"),
    "shared": ("An operation that several surgeons do", "An operation that no two surgeons do"),
    "narrated": ("With a narrative", "With no narrative"),
    "dated": ("With a date", "With no date"),
}
_TITLES = {
    "other_than": "Not by",
    "since": "From",
    "part": "Within",
    "wording": "Written as",
    "document": "Id",
    "outcome": "Known outcome",
}
_VALUES = {ANY: "stated", NONE: "not stated", "not yes": "no or not stated"}


class Condition(NamedTuple):
    text: str
    fields: tuple[str, ...]


def conditions(selection: Selection, index: Index) -> list[Condition]:
    return list(_conditions(selection, index))


def step_name(step: str, procedures: Procedures, procedure: str | None = None) -> str:
    likeliest = [procedures[procedure]] if procedure and procedure in procedures else []
    return next(
        (each.name for own in (*likeliest, *procedures.values()) for each in own.steps if each.id == step), step
    )


def fact_name(variable: str, value: str | None) -> str:
    if variable == CONVERTED and value == ANY:
        return "converted, or not open"
    value = ANY if value is None else value
    bound = {">": f"over {value[1:]}", "<": f"under {value[1:]}"}.get(value[:1])
    return f"{words(variable)}: {_VALUES.get(value) or bound or words(value)}"


def _conditions(selection: Selection, index: Index) -> Iterator[Condition]:
    fields = selection.fields()
    concepts = index.concept_names if isinstance(index, QuestionIndex) else {}
    names: dict[str, Callable[[str], str]] = {
        **dict.fromkeys(("procedure", "operation", "instrument", "finding", "region"), words),
        "step": lambda step: step_name(step, index.source.procedures, selection.procedure),
        "kind": lambda kind: SHARED_STEPS.get(kind, kind),
        "status": lambda status: (STEP_STATUSES | COMPLAINT_STATUSES).get(status, status),
        "role": lambda role: ROLES.get(role, role),
        **dict.fromkeys(("concept", "complaint"), lambda concept: concepts.get(concept, concept)),
    }
    titles = _TITLES | {"kind": "Step", "role": "The complaint", "procedure": "Steps of"}
    if selection.procedure == ANY:
        del fields["procedure"]
        yield Condition("Operative notes", ("procedure",))
    for name, value in fields.items():
        if isinstance(value, bool):
            yield Condition(_EITHER_WAY[name][not value], (name,))
        elif name == "variable":
            yield Condition(fact_name(value, selection.value).capitalize(), ("variable", "value"))
        elif name != "value" and not (name == "procedure" and selection.operation in (value, NONE)):
            said = {ANY: "any", NONE: "none"}.get(value) or names.get(name, str)(value)
            own = ("procedure", "operation") if name == "operation" else (name,)
            yield Condition(f"{titles.get(name, name.capitalize())}: {said}", own)
