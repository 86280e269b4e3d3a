"""Read a search in plain words, such as "cholecystectomies where the cystic duct was stapled", as a Selection.

Only the names that the run has are recognized. Other words are searched for in the text, and the page shows the
conditions, so that a reader sees how they were understood.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...models.comparison.measures import CONVERTED, SHARED_STEPS
from ...models.errors import SitusError
from ...models.events.lexicon import TERMS
from ...models.events.procedure import Procedures, Step
from ...models.facts.variables import NO, NOT_YES, YES, common_variables
from ...models.text.plurals import singular
from ..pages.selection import ANY, NONE, Selection
from .form import Form
from .note_index import NoteIndex
from .question_index import QuestionIndex
from .words import words_of

_LONGEST_REQUEST, _SHORTEST_SURNAME = 300, 2
_QUOTED = re.compile(r'-?["“”][^"“”]*["“”]|(?<!\S)-[^\W\d]\S*|\S+\*')
_TIME = re.compile(r"(?i)\b(?:(in|during|since|from|before|after)\s+)((?:19|20)\d\d)(?:-(\d\d))?\b(?!-)")
_AMOUNT = re.compile(
    r"(?i)(?:(\bover|\babove|\bmore than|\bgreater than|>)|\bunder|\bbelow|\bless than|<)"
    r"\s*(\d[\d,]*(?:\.\d+)?)\s*(?:ml|cc|minutes|min)?\b"
)
_FILLERS = frozenset(
    words_of("""a all an and any are at be been by case cases did do done dr find for had has have in is it list me
    message messages note notes of on operation operations patient patients performed placed question questions about
    show step that the their there to under used using was were when where which who whose with""")
)
_DENIALS = ("no", "not", "without", "never")
_STEP_STATUSES = {
    "missing": "missing, left out, omitted, not documented",
    "not_done": "not done, not performed",
    "out_of_order": "out of order",
}
_COMPLAINT_STATUSES = {"current": "current", "past": "past", "denied": "denied", "hypothetical": "feared"}
_SHORTHAND = {
    "lap": Selection(approach="laparoscopic"),
    **{
        name: Selection(variable="laterality", value=side)
        for side in ("left", "right")
        for name in (side, f"{side} side")
    },
    "ebl": Selection(variable="blood_loss", value=ANY),
    **dict.fromkeys(("conversion", "converted", "converted to open"), Selection(variable=CONVERTED, value=YES)),
}

Stems = tuple[str, ...]


class _Named(NamedTuple):
    words: list[str]
    fields: dict[str, Any]
    """Those of a Selection. A word that names nothing has none."""
    is_denied: bool

    @property
    def stems(self) -> set[str]:
        return set(_stems(" ".join(self.words)))


class RequestReader:
    def __init__(self, index: NoteIndex | QuestionIndex, form: Form) -> None:
        self._index, names = index, list(_names(index, form))[::-1]
        self._as_written = {tuple(words_of(name)): selection for name, selection in names}
        self._by_stem = {_stems(name): selection for name, selection in names}

    def read(self, request: str) -> Selection:
        if len(request) > _LONGEST_REQUEST:
            raise SitusError(f"A search may have up to {_LONGEST_REQUEST} characters. Shorten it.")
        wanted, rest, fields = _QUOTED.findall(request), _QUOTED.sub(" ", request), dict[str, Any]()
        amount = None
        if isinstance(self._index, NoteIndex):
            for time in _TIME.finditer(rest):
                fields |= _months(time[1].lower(), int(time[2]), int(time[3] or 0))
            amount, rest = _AMOUNT.search(rest), _AMOUNT.sub(" ", _TIME.sub(" ", rest))
        if "or" in (words := words_of(rest)):
            raise SitusError("All of a search’s conditions must hold, so it cannot have “or”. Search for each apart.")
        named = list(self._named(words))
        if isinstance(self._index, NoteIndex):
            named = _with_step(named, self._index.source.procedures)
        has_instrument = any("instrument" in each.fields and not each.is_denied for each in named)
        for each in named:
            # With no instrument, a structure is just words, as in "bile duct injury".
            own = each.fields if has_instrument or "structure" not in each.fields else {}
            if each.is_denied and own.get("value") in (YES, ANY) and "variable" not in fields:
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
        place, is_denied = 0, False
        while place < len(words):
            phrases = (words[place:stop] for stop in range(len(words), place, -1))
            phrase = next(filter(self._meaning, phrases), words[place : place + 1])
            if (meaning := self._meaning(phrase)) or phrase[0] not in (*_FILLERS, *_DENIALS):
                yield _Named(phrase, meaning.fields() if meaning else {}, is_denied)
                is_denied = False
            is_denied |= not meaning and phrase[0] in _DENIALS
            place += len(phrase)
        if is_denied:
            raise SitusError("Situs cannot tell what is denied here. Put “no” or “without” before it, or use the form.")

    def _meaning(self, words: list[str]) -> Selection | None:
        """As written first, since "stapled" tells of a stapler, and "staples" does not."""
        return self._as_written.get(tuple(words)) or self._by_stem.get(_stems(" ".join(words)))


def _with_step(named: list[_Named], procedures: Procedures) -> list[_Named]:
    """Puts a step in place of the words that name it: all those of its name, in any order.

    Where a status is asked for, the structure that it acts on will do, as in "the mesoappendix was not divided".
    """
    own = next((procedures[each.fields["procedure"]].steps for each in named if "procedure" in each.fields), ())
    steps = [(name, {"kind": kind}) for kind, name in SHARED_STEPS.items()] + [(s.name, {"step": s.id}) for s in own]
    is_asked = any("status" in each.fields for each in named)
    # A fact's name, such as "cholangiogram", is the step's only where a status is asked for.
    usable = [each for each in named if not each.fields.keys() & {"procedure", "status", "surgeon"}]
    usable = [each for each in usable if is_asked or "variable" not in each.fields]
    said = {stem for each in usable for stem in each.stems}
    fitting = [(key, step) for name, step in steps if (key := {*_stems(name)} - _FILLERS) and key <= said]
    verbs = {stem for each in usable if each.is_denied and not each.fields for stem in each.stems}
    structure = next((each for each in usable if "structure" in each.fields), None)
    if not fitting and structure and (is_asked or verbs):
        fitting = [(structure.stems | verbs, {"step": _step_on(structure.fields["structure"], said, own)})]
    if not fitting:
        return named
    key, step = max(fitting, key=lambda pair: len(pair[0]))
    used = [each for each in usable if each.stems <= key]
    status = {"status": "not_done"} if any(each.is_denied for each in used) and not is_asked else {}
    return [_Named([], step | status, is_denied=False), *(each for each in named if each not in used)]


def _step_on(structure: str, said: set[str], steps: Sequence[Step]) -> str:
    """Of the steps that act on it, the one whose name has most of what was said, or else the one that is critical."""
    ranks = {
        step.id: (len(said.intersection(_stems(step.name))), step.critical)
        for step in steps
        if structure in step.anatomy or structure in step.name
    }
    best = [step for step, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) != 1:
        raise SitusError("Situs cannot tell which step that is. Name the operation, or choose the step in Search.")
    return best[0]


def _stems(text: str) -> Stems:
    """The same for divide, divided and dividing, and for prep and prepped."""
    stems = (re.sub(r"(?<=\w{3})(ed|ing|e)$", "", singular(word)) for word in words_of(text))
    return tuple(re.sub(r"(?<=\w\w)([^\W\d])\1$", r"\1", stem) for stem in stems)


def _months(word: str, year: int, month: int) -> dict[str, str]:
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
    facts = [each.selection for each in choices if each.selection.variable and each.selection.value != NO]
    whole = [(str(fact.variable), fact) for fact in facts if fact.value in (YES, ANY)]
    yield from (pair for pair in whole if pair[0] in common_variables())
    yield from ((f"{fact.value} {fact.variable}", fact) for fact in facts if str(fact.value).isalpha())
    yield from named("finding", "structure", "instrument")
    for instrument, names in TERMS["instruments"].items():
        yield from ((name, Selection(instrument=instrument)) for name in names)
    yield from whole
    yield from _parts_of_names(named("surgeon"))


def _parts_of_names(surgeons: Sequence[tuple[str, Selection]]) -> Iterator[tuple[str, Selection]]:
    """Each word that only one surgeon's name has, so that "Chen" finds "Chen, W". An initial or a number is none."""
    owners = Counter(word for name, _ in surgeons for word in set(words_of(name)))
    for name, selection in surgeons:
        words = (word for word in words_of(name) if word.isalpha() and len(word) >= _SHORTEST_SURNAME)
        yield from ((word, selection) for word in words if owners[word] == 1 and word not in _FILLERS)
