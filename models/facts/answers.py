"""Read an abstractor's spreadsheet cells as values of variables: "Y", "1", "Lt", "<25 cc"."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ..text.parsing.tokens import split_words
from ..text.phrases import Phrases
from .numbers import quantity_of, written
from .variables import NO, YES, Variable

YES_OR_NO = {
    **dict.fromkeys(("y", "yes", "1", "1.0", "true", "t", "x", "+", "✓", "✔", "present", "done", "positive"), YES),
    **dict.fromkeys(("n", "no", "0", "0.0", "false", "f", "none", "nil", "absent", "not done", "negative"), NO),
}
NOT_STATED = re.compile(
    r"n/?[ad]|nan|null|[-–—?.]+|unk(?:nown)?|not (?:applicable|stated|documented|recorded|mentioned|reported)"
)
_HEADINGS = {
    "side": "laterality",
    "anaesthesia": "anesthesia",
    "anesthesia_type": "anesthesia",
    "estimated_blood_loss": "blood_loss",
    "conversion": "converted",
    "converted_to_open": "converted",
    "counts": "counts_correct",
    "bdi": "bile_duct_injury",
    "cbd_injury": "bile_duct_injury",
}
_ASKING = frozenset((
    "was", "were", "a", "an", "any", "the", "y", "n", "yes", "no", "intraoperative", "intraop", "surgical", "operative",
    "placed", "left", "used", "done", "performed", "given", "sent", "obtained", "achieved", "documented", "recorded",
    "stated", "noted", "present", "type", "of",
))  # fmt: skip
"""A heading may have these beside its variable's name."""


def variables_of(columns: Sequence[str], variables: Mapping[str, Sequence[Variable]]) -> dict[str, str]:
    """The variable of each heading that has one: "EBL (mL)", "CVS?" and, if no heading is plainer, "Drain placed"."""
    headings = {column: re.findall(r"[a-z0-9]+", re.sub(r"\(.*?\)", "", column.lower())) for column in columns}
    plain = {column: _variable_of(words, variables) for column, words in headings.items()}
    asked = {
        column: _variable_of([word for word in words if word not in _ASKING], variables)
        for column, words in headings.items()
    }
    counts = Counter(plain[column] or asked[column] for column in columns)
    unrivalled = {column: name for column, name in asked.items() if counts[name] == 1}
    return {column: name for column in columns if (name := plain[column] or unrivalled.get(column))}


def _variable_of(words: Sequence[str], variables: Mapping[str, Sequence[Variable]]) -> str | None:
    """By its name, or by one of its terms."""
    name = _HEADINGS.get("_".join(words), "_".join(words))
    if named := [each for each in variables if each.replace("_", "") in _with_plural(name.replace("_", ""))]:
        return named[0]
    termed = {each.name for alike in variables.values() for each in alike if " ".join(words) in each.terms}
    return termed.pop() if len(termed) == 1 else None


def _with_plural(name: str) -> tuple[str, ...]:
    return name, name + "s", name.removesuffix("s")


def value_of(cell: str, variable: Variable) -> str | None:
    """None if the cell says that the note does not state it. ValueError if it is no value of the variable."""
    text = " ".join(cell.lower().split())
    if not text or NOT_STATED.fullmatch(text):
        return None
    words = list(split_words(text))
    if variable.is_yes_or_no:
        if answer := YES_OR_NO.get(text) or YES_OR_NO.get(words[0] if words[0].isalpha() else ""):
            return answer
        raise ValueError("Y or N")
    choices = Phrases({value: [value, value.replace("_", " "), *terms] for value, terms in variable.choices.items()})
    if variable.unit:
        if found := quantity_of([variable.name, *words], 0, 0, variable.unit, choices):
            return found.value if isinstance(found.value, str) else written(found.value)
        raise ValueError(" or ".join([f"a number of {variable.unit}", *filter(str.isalpha, variable.choices)]))
    opening = [value for value in variable.choices if value.lower().startswith(text) and YES_OR_NO.get(text) != NO]
    if named := choices.names(words) or (opening if len(opening) == 1 else []):
        return min(named, key=variable.values.index)
    if YES_OR_NO.get(text) == NO:
        return None
    raise ValueError(f"one of {', '.join(variable.choices)}")
