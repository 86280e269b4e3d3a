"""Settle a variable's one value, where a note states it several times or contradicts itself."""

from collections import Counter
from collections.abc import Sequence

from .records import Fact, Part, Statement
from .variables import NO, YES, Variable

_SIDE_FROM = ((Part.NAME, Part.FIELD), (Part.DIAGNOSIS,), tuple(Part))
_FEWEST_TO_OVERRULE = 2
"""A narrative that names only the other side, this often, overrules the operation's name."""


def settle(variable: Variable, statements: Sequence[Statement]) -> Fact | None:
    """The statements are in the note's order."""
    if variable.unit:
        return _number(statements)
    if variable.is_yes_or_no:
        return _yes_or_no(statements)
    standing = _not_struck_out(statements)
    if not standing:
        return None
    return _side(standing) if variable.name == "laterality" else _choice(variable, standing)


def _weightiest(statements: Sequence[Statement]) -> list[Statement]:
    authority = max(each.part.authority for each in statements)
    return [each for each in statements if each.part.authority == authority]


def _surest(statements: Sequence[Statement], value: str) -> Fact:
    return max((each for each in statements if each.fact.value == value), key=lambda each: each.score).fact


def _number(statements: Sequence[Statement]) -> Fact:
    """A number beats a word such as "minimal". The last one is the total, or the correction."""
    latest = _weightiest(statements)
    numbers = [each for each in statements if each.fact.number]
    if latest[0].part == Part.ADDENDUM:
        numbers = [each for each in latest if each.fact.number]
    return (_weightiest(numbers) if numbers else latest)[-1].fact


def _yes_or_no(statements: Sequence[Statement]) -> Fact:
    """A denial is often of one place or moment ("no drain on the left"), so it yields to what was done or tried."""
    statements = _weightiest(statements)
    decisive = [each for each in statements if not each.is_denial or each.part == Part.ADDENDUM]
    return _surest(statements, (decisive or statements)[-1].fact.value)


def _not_struck_out(statements: Sequence[Statement]) -> list[Statement]:
    """The affirmed choices, less those that a weightier part of the note denies."""
    denials = [each for each in statements if each.is_denial]
    return [
        each
        for each in statements
        if not each.is_denial
        and not any(d.fact.value == each.fact.value and d.part.authority > each.part.authority for d in denials)
    ]


def _choice(variable: Variable, statements: Sequence[Statement]) -> Fact:
    """The first listed. Ranked choices can hold together, so only an addendum overrules the rest of the note."""
    weightiest = _weightiest(statements)
    if not variable.ranked or weightiest[0].part == Part.ADDENDUM:
        statements = weightiest
    return min((each.fact for each in statements), key=lambda fact: variable.values.index(fact.value))


def _side(statements: Sequence[Statement]) -> Fact:
    """A narrative names both sides of most bodies, so the operation's name is asked first, and then the diagnosis."""
    if added := [each for each in statements if each.part == Part.ADDENDUM]:
        return max(added, key=lambda each: each.score).fact
    told = [each for each in statements if each.part == Part.NARRATIVE]
    sources = (
        [each for each in statements if each.names_main_operation],
        *([each for each in statements if each.part in parts] for parts in _SIDE_FROM),
    )
    named = next(filter(None, sources))
    # "1. Repair of the left ear. 2. Repair of the right ear."
    named += [each for each in statements if each not in named and each.paired_parts & named[0].paired_parts]
    sides, told_sides = Counter(each.fact.value for each in named), {each.fact.value for each in told}
    if len(sides) == len(told_sides) == 1 and {*sides, *told_sides} == {"left", "right"}:
        return (told if len(told) >= _FEWEST_TO_OVERRULE else named)[0].fact
    side = sides.most_common(1)[0][0]
    if 2 * sides["both"] >= sides[side]:
        return _surest(named, "both")
    is_even = 2 * min(sides["left"], sides["right"]) > sides[side] * (named[0].part != Part.NAME)
    return _surest(named, side)._replace(value="both" if is_even else side)


def implied(variable: Variable, facts: dict[str, Fact]) -> Fact | None:
    """A narrated injury is a complication, even under "Complications: none"."""
    if not variable.implied_by:
        return facts.get(variable.name)
    causes = (facts[name] for name in variable.implied_by if name in facts and facts[name].value == YES)
    cause, stated = next(causes, None), facts.get(variable.name)
    return cause._replace(variable=variable.name) if cause and (not stated or stated.value == NO) else stated
