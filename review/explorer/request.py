"""Read a search in plain words, such as "cholecystectomies where the cystic duct was stapled", as a Selection.

Only the names that the run has are recognized. Other words are searched for in the text, and the page shows the
conditions, so that a reader sees how they were understood.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...models.comparison.measures import CONVERTED, SHARED_STEPS
from ...models.errors import SitusError
from ...models.events.lexicon import TERMS
from ...models.facts.variables import NOT_YES, YES
from ...models.text.plurals import singular
from ..pages.selection import ANY, NONE, Selection
from .form import Form
from .note_index import NoteIndex
from .question_index import QuestionIndex
from .words import words_of

_LONGEST_REQUEST = 300
_QUOTED = re.compile(r'-?["“”][^"“”]*["“”]|(?<!\S)-[^\W\d]\S*|\S+\*')
_TIME = re.compile(r"(?i)\b(?:(in|during|since|from|before|after)\s+)((?:19|20)\d\d)(?:-(\d\d))?\b(?!-)")
_AMOUNT = re.compile(
    r"(?i)(?:(\bover|\babove|\bmore than|\bgreater than|>)|\bunder|\bbelow|\bless than|<)"
    r"\s*(\d[\d,]*(?:\.\d+)?)\s*(?:ml|cc|minutes|min)?\b"
)
_FILLERS = frozenset(
    words_of("""a all an and any are at be been by case cases did do done dr find for had has have in is it list me
    message messages note notes of on operation operations patient patients performed placed question questions about
    show step that the their there to used using was were when where which who whose with""")
)
_DENIALS = ("no", "not", "without", "never")
_STEP_STATUSES = {"missing": "missing, left out, omitted, not documented", "out_of_order": "out of order"}
_COMPLAINT_STATUSES = {"current": "current", "past": "past", "denied": "denied", "hypothetical": "feared"}
_SHORTHAND = {
    "lap": Selection(approach="laparoscopic"),
    "ebl": Selection(variable="blood_loss", value=ANY),
    **dict.fromkeys(("conversion", "converted", "converted to open"), Selection(variable=CONVERTED, value=YES)),
}

Stems = tuple[str, ...]


class _Named(NamedTuple):
    words: list[str]
    selection: Selection | None
    is_denied: bool


class RequestReader:
    def __init__(self, index: NoteIndex | QuestionIndex, form: Form) -> None:
        self._index = index
        self._names = {_stems(name): selection for name, selection in reversed(list(_names(index, form)))}

    def read(self, request: str) -> Selection:
        if len(request) > _LONGEST_REQUEST:
            raise SitusError(f"A search may have up to {_LONGEST_REQUEST} characters. Shorten it.")
        wanted, rest, fields = _QUOTED.findall(request), _QUOTED.sub(" ", request), dict[str, Any]()
        amount = None
        if isinstance(self._index, NoteIndex):
            for time in _TIME.finditer(rest):
                fields |= _months(time[1].lower(), int(time[2]), time[3] and int(time[3]))
            amount, rest = _AMOUNT.search(rest), _AMOUNT.sub(" ", _TIME.sub(" ", rest))
        if "or" in (words := words_of(rest)):
            raise SitusError("All of a search’s conditions must hold, so it cannot have “or”. Search for each apart.")
        words = self._take_step(words, fields)
        for each in self._named(words):
            own = each.selection.fields() if each.selection else {}
            if each.is_denied and own.get("value") in (YES, ANY):
                fields |= own | {"value": NOT_YES if own["value"] == YES else NONE}
            elif own and not each.is_denied and not own.keys() & fields.keys():
                fields |= own
            else:
                wanted.append("-" * each.is_denied + "-".join(each.words))
        if amount:
            if fields.get("value") != ANY:
                raise SitusError("Say what the number is of, as in “blood loss over 500”.")
            fields["value"] = (">" if amount[1] else "<") + amount[2].replace(",", "")
        return Selection(**fields, words=" ".join(wanted) or None)

    def _named(self, words: list[str]) -> Iterator[_Named]:
        """The longest name at each place, or else the word."""
        stems, place, is_denied = _stems(" ".join(words)), 0, False
        while place < len(words):
            stop = next((stop for stop in range(len(words), place, -1) if stems[place:stop] in self._names), None)
            if stop is None and words[place] in _DENIALS:
                is_denied = True
            elif stop or words[place] not in _FILLERS:
                yield _Named(
                    words[place : stop or place + 1], (stop and self._names[stems[place:stop]]) or None, is_denied
                )
                is_denied = False
            place = stop or place + 1
        if is_denied:
            raise SitusError("Situs cannot tell what is denied here. Put “no” or “without” before it, or use the form.")

    def _take_step(self, words: list[str], fields: dict[str, Any]) -> list[str]:
        """A step is named by all the words of its name, in any order. Gives the words that are left."""
        if not isinstance(self._index, NoteIndex):
            return words
        named = [each.selection for each in self._named([w for w in words if w not in _DENIALS]) if each.selection]
        procedure = next((each.procedure for each in named if each.procedure), None)
        steps = [(kind, Selection(kind=kind)) for kind in ("prep", "drape")]
        steps += [(name, Selection(kind=kind)) for kind, name in SHARED_STEPS.items()]
        if procedure in self._index.source.procedures:
            steps += [(step.name, Selection(step=step.id)) for step in self._index.source.procedures[procedure].steps]
        stems, has_status = _stems(" ".join(words)), any(each.status for each in named)
        keys = [({*_stems(name)} - _FILLERS, name, selection) for name, selection in steps]
        # A name that is also a fact's, such as "cholangiogram", is the step's only where its status is asked for.
        keys = [each for each in keys if each[0] <= set(stems) and (has_status or _stems(each[1]) not in self._names)]
        if not keys:
            return words
        key, _, step = max(keys, key=lambda each: len(each[0]))
        is_denied = not has_status and "not" in words
        fields |= step.fields() | ({"status": "not_done"} if is_denied else {})
        if not has_status and {*words} & {"no", "without", "never"}:
            raise SitusError("Say whether that step was “left out” of the note or “not done”.")
        return [word for word, stem in zip(words, stems) if stem not in key and not (is_denied and word == "not")]


def _stems(text: str) -> Stems:
    """The same for divide, divided and dividing, and for prep and prepped."""
    stems = (re.sub(r"(?<=\w{3})(ed|ing|e)$", "", singular(word)) for word in words_of(text))
    return tuple(re.sub(r"(?<=\w\w)([^\W\d])\1$", r"\1", stem) for stem in stems)


def _months(word: str, year: int, month: int | None) -> dict[str, str]:
    first = f"{year}-{month or 1:02}"
    following = f"{year}-{month + 1:02}" if month and month < 12 else f"{year + 1}-01"
    if word in ("in", "during"):
        return {"since": first, "before": following}
    return {"before": first} if word == "before" else {"since": following if word == "after" else first}


def _names_of_complaints(index: QuestionIndex) -> Iterator[tuple[str, Selection]]:
    """A name such as "knee pain" is read as pain within the knee, which finds it however it is written."""
    yield from ((name, Selection(status=status)) for status, name in _COMPLAINT_STATUSES.items())
    yield from ((name, Selection(role="radiates_to")) for name in ("radiates", "radiates to", "spreads to"))
    yield from ((part, Selection(part=part)) for part in index.parents)
    concepts = {name.lower(): id_ for id_, name in index.concept_names.items()} | index.wordings()
    for name, id_ in concepts.items():
        first, _, rest = name.partition(" ")
        if not (first in index.parents and rest in concepts) and not {*words_of(name)} <= {*_FILLERS, *_DENIALS}:
            yield name, Selection(complaint=id_)


def _names(index: NoteIndex | QuestionIndex, form: Form) -> Iterator[tuple[str, Selection]]:
    """Where two things have one name, the first wins."""
    choices = [choice for menu in form.menus for choice in menu.choices]

    def named(*fields: str) -> list[tuple[str, Selection]]:
        own = [
            each for field in fields for each in choices if each.selection.fields().get(field) not in (None, ANY, NONE)
        ]
        return [(each.text, each.selection) for each in own]

    if isinstance(index, QuestionIndex):
        yield from _names_of_complaints(index)
        return
    for status, names in _STEP_STATUSES.items():
        yield from ((name, Selection(status=status)) for name in names.split(", "))
    yield from _SHORTHAND.items()
    for name, procedure in index.source.procedures.items():
        operation = None if index.source.settings.cohort_column else name
        own = Selection(procedure=name, operation=operation, further=True)
        yield from ((each, own) for each in (name, *procedure.synonyms))
    yield from named("operation", "approach", "surgeon")
    for fact in (each.selection for each in choices if each.selection.variable):
        if fact.value in (YES, ANY):
            yield str(fact.variable), fact
        elif fact.value and fact.value.isalpha():
            yield f"{fact.value} {fact.variable}", fact
    yield from named("finding", "structure", "instrument")
    for instrument, names in TERMS["instruments"].items():
        yield from ((name, Selection(instrument=instrument)) for name in names)
