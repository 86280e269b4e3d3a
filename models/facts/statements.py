"""From mentions to what they state, by the reading of their assertion."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..text.assertion import Assertion
from ..text.parsing import Parses
from ..text.phrases import Phrases
from .cues import SIDE_CUES
from .mentions import NO_SENTENCE, CaseTable, Mention
from .numbers import quantity_of, written
from .records import Fact, Part, Statement
from .variables import NO, YES, Role, common_variables

_ABSENT = (Assertion.DENIED, Assertion.FAILED)
_NEW_STATEMENT = frozenset((",", ";", "and", "but", "so", "except", "other", "further", "apart", "until", "then"))
_HEADS_NO_LIST = ("time_out",)
"""What follows such a heading is a result, as in "Time-out: no discrepancies"."""
_LONGEST_ANSWER = 12
"""In words. The evidence of a heading runs to the end of an answer that is no longer."""


def make_statements(
    cases: CaseTable, scored: Sequence[tuple[Mention, float]], parses: Parses
) -> Iterator[tuple[int, Statement]]:
    """Each with the number of its case."""
    mentions = [mention for mention, _ in scored]
    assertions = cases.assertions([each.first for each in mentions], [each.last for each in mentions], parses)
    assertions = [_of_variable(cases, *each) for each in zip(mentions, assertions)]
    denials: dict[tuple[str, int], int] = {}
    for mention, assertion in zip(mentions, assertions):
        if (assertion in _ABSENT) != (mention.sense.role == Role.AGAINST) and mention.sense.variable.is_yes_or_no:
            denials.setdefault((mention.sense.variable.name, mention.sentence), mention.last)
    for (mention, score), assertion in zip(scored, assertions):
        variable = mention.sense.variable
        if assertion not in _ABSENT and (assertion != Assertion.AFFIRMED or _goes_with_denial(cases, mention, denials)):
            continue
        if fact := _number(cases, mention) if variable.unit else _named(cases, mention, assertion):
            is_denial = assertion in _ABSENT if variable.choices else assertion == Assertion.DENIED
            part = cases.parts[mention.sentence]
            paired = (
                SIDE_CUES["paired"].intersection(cases.words(mention.sentence)) if part == Part.NAME else frozenset()
            )
            statement = Statement(
                fact=fact,
                term=cases.table.offsets(mention.first, mention.last),
                part=part,
                paired_parts=paired,
                is_denial=is_denial and not variable.unit,
                score=score,
                names_main_operation=mention.sentence == cases.main_names[mention.case],
            )
            yield mention.case, statement


def _of_variable(cases: CaseTable, mention: Mention, assertion: Assertion) -> Assertion:
    """What is said of a term is not always said of its variable: a leak test that was negative was done."""
    if assertion == Assertion.AFFIRMED:
        return Assertion.DENIED if _has_none(cases, mention) else assertion
    if assertion == Assertion.DENIED and mention.sense.variable.is_test:
        words = {*cases.words(mention.sentence), *cases.words(cases.answers[mention.sentence])}
        if words & {"negative", "neg"} and "not" not in words:
            return Assertion.AFFIRMED
    return assertion


def _has_none(cases: CaseTable, mention: Mention) -> bool:
    """A common variable heads a list, so "Drains: no tubes" is none. "Cholangiogram: no stones" is a result."""
    variable = mention.sense.variable
    if cases.answers[mention.sentence] == NO_SENTENCE:
        return False
    if variable is not common_variables().get(variable.name) or variable.name in _HEADS_NO_LIST:
        return False
    answer = [word for word in cases.words(cases.answers[mention.sentence]) if word != "*"]
    is_size = len(answer) > 1 and answer[1][0].isdigit()
    return answer[:1] == [NO] and variable.is_yes_or_no and not is_size and _NEW_STATEMENT.isdisjoint(answer[:-1])


def _goes_with_denial(cases: CaseTable, mention: Mention, denials: dict[tuple[str, int], int]) -> bool:
    """As in "no specimen went to *pathology*" and "*Complications*: There were no complications"."""
    name, answer = mention.sense.variable.name, cases.answers[mention.sentence]
    if (name, answer) in denials:
        between = cases.table.lowered[cases.table.begins[answer] : denials[name, answer]]
    elif denials.get((name, mention.sentence), mention.first) < mention.first:
        between = cases.table.lowered[denials[name, mention.sentence] : mention.first]
    else:
        return False
    return _NEW_STATEMENT.isdisjoint(between)


def _named(cases: CaseTable, mention: Mention, assertion: Assertion) -> Fact | None:
    variable, role, value = mention.sense
    if assertion in _ABSENT and role == Role.SIGN:
        return None
    if assertion in _ABSENT and variable.is_yes_or_no:
        value = NO if value == YES else YES
    return Fact(variable.name, value or "", None, None, *evidence(cases, mention.sentence))


def _number(cases: CaseTable, mention: Mention) -> Fact | None:
    variable, begin = mention.sense.variable, int(cases.table.begins[mention.sentence])
    words = cases.words(mention.sentence) + cases.words(cases.answers[mention.sentence])
    choices = _choice_phrases(tuple(variable.choices.items()))
    found = quantity_of(words, mention.first - begin, mention.last - begin, variable.unit or "", choices)
    if not found:
        return None
    span = evidence(cases, mention.sentence)
    if isinstance(found.value, str) and not found.value.isdecimal():
        return Fact(variable.name, found.value, None, None, *span)
    value = written(float(found.value))
    return Fact(variable.name, value, float(value), variable.unit, *span)


def evidence(cases: CaseTable, sentence: int) -> tuple[int, int]:
    """A sentence's offsets. A heading is given with its answer, and a short answer with its heading."""
    sentences, first, last = cases.table.sentences, sentence, sentence
    if cases.answers[sentence] != NO_SENTENCE:
        last = cases.answers[sentence]
    elif cases.headings[sentence] == sentence - 1 >= 0 and len(sentences[sentence].words) <= _LONGEST_ANSWER:
        first = sentence - 1
    return sentences[first].starts[0], sentences[last].ends[-1]


@lru_cache(256)
def _choice_phrases(choices: tuple[tuple[str, tuple[str, ...]], ...]) -> Phrases:
    return Phrases(dict(choices))
