"""What an audit asks of a case, as a file declares it."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from ..text.parsing.tokens import split_words
from ..text.phrases import Phrases

YES, NO = "yes", "no"
NOT_YES = "not yes"
"""As a `concern`: no, or silence."""
OF_THE_OPERATION = ("approach", "converted")
"""Facts that come with recognizing the operation, and have no terms."""

_Name = Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]*\Z", max_length=60)]
_Value = Annotated[str, msgspec.Meta(pattern=r"^\w([\w .+-]*[\w+])?\Z", max_length=60)]
_Phrases = tuple[Annotated[str, msgspec.Meta(pattern=r"\w", max_length=200)], ...]


class Variable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A number if it has a unit, else a choice if it has choices, else yes or no. docs/facts.md has the fields."""

    name: _Name
    description: str = ""
    terms: _Phrases = ()
    signs: _Phrases = ()
    against: _Phrases = ()
    choices: dict[_Value, _Phrases] = {}
    unit: Annotated[str, msgspec.Meta(pattern=r"\S", max_length=20)] | None = None
    beside: _Phrases = ()
    unless: _Phrases = ()
    ranked: bool = False
    is_test: bool = False
    implied_by: tuple[_Name, ...] = ()
    injury_to: _Phrases = ()
    concern: _Value | None = None
    case_mix: bool = False

    def __post_init__(self) -> None:
        if self.name in OF_THE_OPERATION:
            raise ValueError(f"{self.name} comes with the operation, and cannot be a variable. Choose another name")
        if not self.is_yes_or_no and (self.signs or self.against or self.implied_by or self.injury_to):
            fields = "`signs`, `against`, `implied_by` or `injury_to`"
            raise ValueError(f"Variable {self.name} is not yes or no, and takes no {fields}")
        if self.unit and not self.terms:
            raise ValueError(f"Variable {self.name} has a unit, and needs the `terms` that name its number")
        if self.choices and self.terms and not self.unit:
            raise ValueError(f"Variable {self.name} has both `terms` and `choices`. List each term under its choice")
        if self.concern not in (None, *self.values, NOT_YES if self.is_yes_or_no else None):
            raise ValueError(f"Variable {self.name} has a `concern` that is none of its values")
        if not (self.terms or self.signs or self.against or self.choices or self.implied_by or self.injury_to):
            raise ValueError(f"Variable {self.name} needs `terms` or `choices`")

    @property
    def is_yes_or_no(self) -> bool:
        return not self.unit and not self.choices

    @property
    def values(self) -> tuple[str, ...]:
        """Those that are not numbers."""
        return (YES, NO) if self.is_yes_or_no else tuple(self.choices)


class Role(IntEnum):
    """The list of its variable that a phrase stands in."""

    TERM = 0
    SIGN = 1
    AGAINST = 2
    CHOICE = 3


class Sense(NamedTuple):
    """What a phrase means when it is affirmed. A number's term has no value of its own."""

    variable: Variable
    role: Role
    value: str | None


class Terms:
    """The phrases of some variables. Where phrases overlap the longest wins, which is how `unless` works."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        senses: dict[str, list[Sense]] = defaultdict(list)
        for variable in variables:
            lists = [
                (variable.terms, Role.TERM, None if variable.unit else YES),
                (variable.signs, Role.SIGN, YES),
                (variable.against, Role.AGAINST, NO),
                *((phrases, Role.CHOICE, value) for value, phrases in variable.choices.items() if not variable.unit),
            ]
            for phrases, role, value in lists:
                for phrase in phrases:
                    senses[_spaced(phrase)].append(Sense(variable, role, value))
            for phrase in variable.unless:
                senses.setdefault(_spaced(phrase), [])
        self.senses = dict(senses)
        self.phrases = Phrases({phrase: _spellings(phrase) for phrase in senses})


def _spaced(phrase: str) -> str:
    return " ".join(phrase.lower().split())


def _spellings(phrase: str) -> list[str]:
    """Surgeons write "cross clamp" and "cross-clamp" alike."""
    is_pair = " " in phrase and len(split_words(phrase)) == 2
    return [*dict.fromkeys([phrase, phrase.replace("-", " "), phrase.replace(" ", "-") if is_pair else phrase])]


class _File(msgspec.Struct):
    variables: tuple[Variable, ...]


@cache
def common_variables() -> dict[str, Variable]:
    variables = msgspec.toml.decode(Path(__file__).with_name("common.toml").read_bytes(), type=_File).variables
    return {variable.name: variable for variable in variables}


def answers_of(own: Sequence[Variable]) -> dict[str, tuple[str, ...]]:
    """The values, other than numbers, of each variable of an operation that has these of its own."""
    return {"converted": (YES, NO)} | {each.name: each.values for each in (*common_variables().values(), *own)}


def check_variables(own: Sequence[Variable]) -> None:
    names, answers = [variable.name for variable in own], answers_of(own)
    for variable in own:
        if names.count(variable.name) > 1:
            raise ValueError(f"Two variables have the name {variable.name}")
        if unknown := [name for name in variable.implied_by if name in OF_THE_OPERATION or name not in answers]:
            raise ValueError(f"Variable {variable.name} is implied by {unknown[0]!r}, which is no variable with terms")
