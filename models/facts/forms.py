"""Read the line of a form that asks for a variable by its name: "Nerve identified: Yes", "Position: Lateral"."""

from collections.abc import Iterator, Mapping

from .mentions import CaseTable, Mention
from .variables import YES, Role, Sense, Variable


def asked_by_name(cases: CaseTable, number: int, variables: Mapping[str, Variable]) -> Iterator[Mention]:
    """In one case. For a choice the last word of the name will do, since the answer must be one of its values."""
    case, base, begins = cases.cases[number], int(cases.bounds[number]), cases.table.begins
    by_last_word = {each.name.split("_")[-1]: each for each in case.variables if each.choices and not each.unit}
    for field in case.fields:
        name = "_".join(word for word in field.name if word != "-")
        if not field.value or not (variable := variables.get(name) or by_last_word.get(name)):
            continue
        if variable.choices and not variable.unit:
            value = "_".join(field.value.lower().rstrip(".").replace("-", " ").split())
            if value in variable.choices:
                sentence = base + field.body.sentence
                place = int(begins[sentence]) + field.body.word
                yield Mention(Sense(variable, Role.CHOICE, value), value, number, sentence, place, place)
        elif variable.unit or is_yes_or_no(field.value):
            sentence = base + field.first.sentence
            first = int(begins[sentence]) + field.first.word
            role = Role.TERM if variable.terms or variable.against else Role.SIGN
            sense = Sense(variable, role, None if variable.unit else YES)
            yield Mention(sense, name, number, sentence, first, first + len(field.name) - 1)


def is_yes_or_no(answer: str) -> bool:
    return answer.lower().rstrip(" .,;|") in ("yes", "no", "y", "n")
