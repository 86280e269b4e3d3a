"""Find the terms of a procedure's findings before the parse, and read what is said of them after it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..text.assertion import Assertion, Span, read_spans
from ..text.fields import Field
from ..text.parsing import Parses, Sentence
from ..text.phrases import Match
from ..text.plain_table import PlainTable
from .lexicon import CUES
from .records import Finding
from .sections import Kind, Section, findings_sentences

_LONGEST_ENTRY = 10
"""In words. More under a heading of no known kind is prose about something else."""
_NEGATIVE_WORD = re.compile(r"(?i)non|un(?:inflamed|ruptured|perforated|injured|damaged)")


class Term(NamedTuple):
    """A finding's name, and the words that stand for it."""

    finding: str
    span: Span


def finding_terms(
    matches: Sequence[tuple[int, Match]],
    sentences: Sequence[Sentence],
    sections: Sequence[Section],
    fields: Sequence[Field],
    narrative: Sequence[int],
) -> list[Term]:
    """Those of a note's matches that are in its narrative, its findings, or a field that tells of the operation."""
    telling = set(narrative)
    if not telling.issuperset(number for number, _ in matches):
        telling.update(findings_sentences(sections), _field_sentences(fields, sections))
    return [Term(each.name, Span(sentences, n, each.first, each.last)) for n, each in matches if n in telling]


def read_findings(notes: Sequence[Sequence[Term]], parses: Parses, source: PlainTable | None) -> list[list[Finding]]:
    """A row for each term that is affirmed or denied. What is only feared, looked for or history is no finding."""
    said = iter(read_spans([term.span for term in chain.from_iterable(notes)], parses, source))
    stated = (Assertion.AFFIRMED, Assertion.DENIED)
    return [[_finding(term, each) for term, each in zip(terms, said) if each in stated] for terms in notes]


def _finding(term: Term, said: Assertion) -> Finding:
    sentences, number, first, last = term.span
    sentence = sentences[number]
    # "Nonperforated" is a term of "perforated". A finding such as "nonunion" is no denial of itself.
    denies_itself = bool(_NEGATIVE_WORD.match(sentence.words[first])) and not _NEGATIVE_WORD.match(term.finding)
    negated = said == Assertion.DENIED or denies_itself
    return Finding(finding=term.finding, negated=negated, start=sentence.starts[first], end=sentence.ends[last])


def _field_sentences(fields: Sequence[Field], sections: Sequence[Section]) -> Iterator[int]:
    """Those of the diagnosis, the complications and a form's lines."""
    kinds = {number: section.kind for section in sections for number in section.sentences[:1]}
    diagnoses = [field for field in fields if kinds.get(field.first.sentence) == Kind.DIAGNOSIS]
    for field in _final(diagnoses):
        yield from _sentences(field)
    for field in fields:
        kind = kinds.get(field.first.sentence, Kind.OTHER)
        if kind in (Kind.FIELD, Kind.OTHER) and CUES["beforehand"].isdisjoint(field.name):
            is_entry = len(field.value.split()) <= _LONGEST_ENTRY
            if is_entry or not CUES["mishaps"].isdisjoint(field.name):
                yield from _sentences(field)


def _final(diagnoses: Sequence[Field]) -> Sequence[Field]:
    """What was expected beforehand is a finding only where the diagnosis afterwards is "the same"."""
    afterwards = [
        field
        for field in diagnoses
        if CUES["beforehand"].isdisjoint(field.name) or any(word.startswith("post") for word in field.name)
    ]
    is_same = any(re.match(r"(?i)(?:the )?(?:same|as above|unchanged)\b", field.value) for field in afterwards)
    return diagnoses if is_same else afterwards


def _sentences(field: Field) -> range:
    return range(field.first.sentence, field.stop.sentence + bool(field.stop.word))
