"""From mentions to what they state, by the reading of their assertion."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..text.assertion import Assertion
from ..text.parsing import Parses
from ..text.phrases import Phrases
from .mentions import NO_SENTENCE, CaseTable, Mention
from .numbers import quantity_of, written
from .records import Fact, Part, Statement
from .variables import NO, YES, Role

_ABSENT = (Assertion.DENIED, Assertion.FAILED)
_LONGEST_ANSWER = 12
"""In words. The evidence of a heading runs to the end of an answer that is no longer."""


def make_statements(
    cases: CaseTable, mentions: Sequence[Mention], scores: Sequence[float], parses: Parses
) -> Iterator[tuple[int, Statement]]:
    """Each with the number of its case."""
    assertions = cases.assertions([(each.sentence, each.first, each.last) for each in mentions], parses)
    denied = {
        (each.sense.variable.name, each.sentence)
        for each, assertion in zip(mentions, assertions)
        if (assertion in _ABSENT) != (each.sense.role == Role.AGAINST) and _opens_sentence(cases, each)
    }
    for mention, assertion, score in zip(mentions, assertions, scores):
        variable = mention.sense.variable
        if assertion != Assertion.AFFIRMED and assertion not in _ABSENT:
            continue
        # "Complications: There were no complications" is answered by its sentence, and not by being filled in.
        if (variable.name, cases.answer[mention.sentence]) in denied and assertion == Assertion.AFFIRMED:
            continue
        if fact := _number(cases, mention) if variable.unit else _named(cases, mention, assertion):
            term, part = cases.table.offsets(mention.first, mention.last), Part(cases.part[mention.sentence])
            is_denial = assertion in _ABSENT if variable.choices else assertion == Assertion.DENIED
            yield mention.case, Statement(fact, term, part, is_denial and not variable.unit, score)


def _opens_sentence(cases: CaseTable, mention: Mention) -> bool:
    return {",", ";", "other", "further"}.isdisjoint(
        cases.table.lowered[cases.table.begins[mention.sentence] : mention.first]
    )


def _named(cases: CaseTable, mention: Mention, assertion: Assertion) -> Fact | None:
    variable, role, value = mention.sense
    if assertion in _ABSENT and role == Role.SIGN:
        return None
    if assertion in _ABSENT and variable.is_yes_or_no:
        value = NO if value == YES else YES
    return Fact(variable.name, value or "", None, None, *evidence(cases, mention.sentence))


def _number(cases: CaseTable, mention: Mention) -> Fact | None:
    variable, begin = mention.sense.variable, int(cases.table.begins[mention.sentence])
    words = cases.words(mention.sentence) + cases.words(cases.answer[mention.sentence])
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
    if cases.answer[sentence] != NO_SENTENCE:
        last = cases.answer[sentence]
    elif cases.heading[sentence] == sentence - 1 >= 0 and len(sentences[sentence].words) <= _LONGEST_ANSWER:
        first = sentence - 1
    return sentences[first].start, sentences[last].end


@lru_cache(256)
def _choice_phrases(choices: tuple[tuple[str, tuple[str, ...]], ...]) -> Phrases:
    return Phrases(dict(choices))
