"""The search form. Each choice is a Selection of a few fields, and a search is all the chosen ones together."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...models.comparison.measures import SHARED_STEPS
from ...models.facts.variables import NOT_YES, YES
from ..pages.page import words
from ..pages.selection import ANY, NONE, Selection
from .addresses import as_query
from .naming import COMPLAINT_STATUSES, ROLES, STEP_STATUSES, conditions, fact_name
from .note_index import NoteIndex
from .question_index import QuestionIndex

_MOST_CHOICES = 1000
_QUANTILES = (0.25, 0.5, 0.75, 0.9, 0.99)


class Choice(NamedTuple):
    text: str
    selection: Selection
    group: str = ""


class Menu(NamedTuple):
    title: str
    fields: tuple[str, ...]
    choices: list[Choice]


class ShownMenu(NamedTuple):
    title: str
    groups: dict[str, list[tuple[str, str]]]
    """By heading, each choice's text and query."""
    chosen: str


class Form:
    def __init__(self, index: NoteIndex | QuestionIndex) -> None:
        self._index = index
        self.menus = list(_note_menus(index) if isinstance(index, NoteIndex) else _question_menus(index))

    def shown(self, selection: Selection) -> tuple[list[ShownMenu], str]:
        """The menus as the selection sets them, and the query of what neither they nor the words can show."""
        rest, menus = selection.where(words=None).fields(), []
        for menu in self.menus:
            chosen = Selection().where(**{name: rest.pop(name) for name in menu.fields if name in rest})
            choices = [each for each in menu.choices if _fits(each, selection) or each.selection == chosen]
            if chosen.fields() and all(each.selection != chosen for each in choices):
                said = (each.text.split(": ", 1)[-1] for each in conditions(chosen, self._index))
                choices.insert(0, Choice(", ".join(said), chosen))
            groups: dict[str, list[tuple[str, str]]] = {}
            for each in choices:
                groups.setdefault(each.group, []).append((each.text, as_query(each.selection)))
            if groups:
                menus.append(ShownMenu(menu.title, groups, as_query(chosen)))
        return menus, as_query(Selection().where(**rest))


def _fits(choice: Choice, selection: Selection) -> bool:
    """Once an operation is chosen, the steps of the others are not offered."""
    return not choice.selection.step or selection.procedure in (None, ANY) or choice.group == words(selection.procedure)


def _menu(title: str, field: str, names: dict[str, str]) -> Menu:
    return Menu(title, (field,), [Choice(text, Selection().where(**{field: value})) for value, text in names.items()])


def _values(column: Any) -> dict[str, str]:
    """The commonest, in alphabetical order."""
    counts = column.value_counts()
    return {value: words(value) for value in sorted(counts.index[counts > 0][:_MOST_CHOICES], key=str.casefold)}


def _note_menus(index: NoteIndex) -> Iterator[Menu]:
    notes, procedures = index.notes, index.source.procedures
    further = set(index.steps["further"].dropna().unique())
    pairs = set(notes[["procedure", "operation"]].dropna().value_counts().loc[lambda n: n > 0].index[:_MOST_CHOICES])
    if not index.source.settings.cohort_column:
        pairs |= {(name, name) for name in further}
    operations = [
        Choice(
            words(name) if procedure in (name, "generic") else f"{name} ({words(procedure)})",
            Selection(procedure=procedure, operation=name),
            "With steps of their own" if procedure == name else "Other operations",
        )
        for procedure, name in sorted(pairs, key=lambda pair: (pair[0] != pair[1], pair[1], pair[0]))
    ]
    yield Menu(
        "Operation", ("procedure", "operation"), [Choice("every operation", Selection(procedure=ANY)), *operations]
    )
    yield _menu("Approach", "approach", _values(notes["approach"]))
    surgeons = {id_: id_ for id_ in _values(notes["surgeon_id"])}
    yield _menu("Surgeon", "surgeon", surgeons and surgeons | {NONE: "no surgeon named"})
    yield _menu("From", "since", _values(notes["month"]))
    yield _menu("Before", "before", _values(notes["month"]))
    steps = [Choice(name, Selection(kind=kind), "any operation") for kind, name in SHARED_STEPS.items()]
    for name in sorted({*_values(notes["procedure"]), *further} & procedures.keys()):
        steps += [Choice(step.name, Selection(step=step.id), words(name)) for step in procedures[name].steps]
    yield Menu("Step", ("step", "kind"), steps)
    yield _menu("The step is", "status", STEP_STATUSES)
    yield _menu("Instrument", "instrument", _values(index.events["instrument"]))
    yield _menu("Structure", "structure", _values(index.events["anatomy"]))
    yield Menu("Fact", ("variable", "value"), list(_facts(index)))
    yield _menu("Finding", "finding", _values(index.findings["finding"]))


def _facts(index: NoteIndex) -> Iterator[Choice]:
    for variable, own in sorted(index.facts.groupby("variable", observed=True), key=lambda pair: str(pair[0])):
        name, numbers = str(variable), own["number"].dropna()
        values: Iterable[str] = list(_values(own["value"][own["number"].isna()]))
        limits = np.unique(np.quantile(numbers, _QUANTILES, method="lower")) if len(numbers) else []
        silent = NOT_YES if YES in values else NONE
        for value in (*values, *(f">{limit:g}" for limit in limits), ANY, silent) if name != "approach" else ():
            yield Choice(fact_name(name, value), Selection(variable=name, value=value), words(name))


def _question_menus(index: QuestionIndex) -> Iterator[Menu]:
    concepts = sorted(_values(index.complaints["head_id"]), key=lambda id_: index.concept_names[id_].casefold())
    yield _menu("Complaint", "complaint", {id_: index.concept_names[id_] for id_ in concepts})
    yield _menu("Whose, and when", "status", COMPLAINT_STATUSES)
    yield _menu("Within", "part", {part: words(part) for part in sorted(index.parents)})
    yield _menu("The complaint", "role", ROLES)
