"""By which approach the main operation was done. Whether it was converted to an open one is read later."""

from collections.abc import Sequence

from ...text.parsing import Words
from ..lexicon import TERMS
from .catalog import Operation, phrases
from .names import Named
from .words import LISTS, Passage, all_forms

_NAMED = {approach: phrases(terms) for approach, terms in TERMS["approaches"].items()}
_SIGNS = {approach: phrases(terms) for approach, terms in TERMS["approach_signs"].items()}
_SHOWING = {approach: (*_NAMED.get(approach, ()), *signs) for approach, signs in _SIGNS.items()}
_FIRST_FORMS = {approach: frozenset(each[0] for each in showing) for approach, showing in _SHOWING.items()}
_SCOPES = ("thoracoscopic", "arthroscopic", "laparoscopic")
_SIGNS_OF_A_SCOPE = 3
"""Where a scope is not the usual way. One or two may be a plan, or a trocar for a drain."""
_WITHOUT_INCISION = ("endoscopic", "percutaneous")
_ROBOT_GIVEN_UP = phrases(TERMS["approach_changes"]["robot_given_up"])
_CAVITY_OPENED = phrases(TERMS["approach_changes"]["cavity_opened"])


def read_approach(main: Operation | None, named: Sequence[Named], items: Sequence[Words], story: Passage) -> str:
    """The main operation's own name decides, then the rest of the name, then the narrative, then what is usual."""
    main, name = main or Operation(name="", size=0), _as_done(items)
    own = [each for each in named if each.operation is main]
    done = [each for each in own if not each.is_attempted] or own
    approach = _stated(main, _as_done([each.clause.words for each in done]) if done else name, name)
    approach = approach or _narrated(main, name, story)
    uses_robot = name.count(_NAMED["robotic"]) or story.count(_SIGNS["robotic"]) > 1
    if approach == "robotic" or (uses_robot and approach in ("laparoscopic", "thoracoscopic")):
        if not name.count(_ROBOT_GIVEN_UP) and not story.count(_ROBOT_GIVEN_UP):
            return "robotic"
        return "thoracoscopic" if approach == "thoracoscopic" else "laparoscopic"
    return approach


def _as_done(items: Sequence[Words]) -> Passage:
    """Without what follows "possible" or "without", up to the next comma."""
    kept = []
    for words in items:
        is_done = True
        for word in words:
            is_done = word in (",", ";", ")") or (is_done and word.lower() not in LISTS["not_today"])
            kept += [word] if is_done else []
    return Passage(all_forms(kept))


def _stated(main: Operation, own: Passage, name: Passage) -> str | None:
    for approach, terms in main.approach_terms:
        if name.count(terms):
            return approach
    stated = [approach for approach, terms in _NAMED.items() if own.count(terms)]
    if main.usual_approach in _WITHOUT_INCISION and not {"open", *_SCOPES}.intersection(stated):
        return main.usual_approach
    if stated == ["percutaneous"] or "endoscopic" not in stated or main.usual_approach != "laparoscopic":
        return next(iter(stated), None)
    return "laparoscopic"


def _narrated(main: Operation, name: Passage, story: Passage) -> str:
    particular = {approach: story.count(terms) for approach, terms in main.approach_terms}
    if any(particular.values()):
        return max(particular, key=particular.__getitem__)
    if name.count(_CAVITY_OPENED):
        return "open"
    usual, signs = main.usual_approach, {approach: story.count(terms) for approach, terms in _SIGNS.items()}
    for scope in _SCOPES:
        is_expected = scope == usual or (scope, usual) == ("laparoscopic", "robotic")
        if name.count(_NAMED[scope]) or signs[scope] >= (1 if is_expected else _SIGNS_OF_A_SCOPE):
            return scope
    if usual is None:
        without_incision = max((*_WITHOUT_INCISION, "vaginal"), key=signs.__getitem__)
        return without_incision if signs[without_incision] > signs["open"] else "open"
    return "open" if signs["open"] and usual in (*_SCOPES, "robotic") else usual


def shows_approach(approach: str, words: Words) -> bool:
    """Whether a sentence names the approach, or one of its instruments."""
    found = all_forms(words)
    return not _FIRST_FORMS[approach].isdisjoint(found) and Passage(found).count(_SHOWING[approach]) > 0
