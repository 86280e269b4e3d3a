"""Decide, before any parse, whether a note describes an operation, which one, and by which approach."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from ..extraction import Document
from ..text.assertion import has_cue
from ..text.fields import Field, find_fields
from ..text.parsing import Words
from ..text.parsing.tokens import tokenize
from ..text.phrases import Phrases, lower
from .cancellation import never_began
from .conversion import CONVERSION, conversion_terms, named_as_converted
from .findings import Term, find_terms
from .lexicon import CUES, TERMS
from .narrative import NarrativeFinder, Outline, Stretch
from .procedure import GENERIC, Procedures
from .records import Finding, Reason
from .sections import Kind, Section, find_sections, naming_sentences
from .trimming import narrative_sentences

APPROACHES = Phrases(TERMS["approaches"])
_OPERATION_ENDINGS = tuple(sorted(CUES["operation_endings"]))
_NAMING_ENDINGS = tuple(sorted(ending.removesuffix("s") for ending in CUES["naming_endings"]))
_LIST_NUMBER = re.compile(r"^\(?\d\d?[.)]\s*")
_LONGEST_NAME = 300
_EVIDENCE_IF_NAMED, _EVIDENCE, _EVIDENCE_IF_CLINICAL = 1.5, 6.0, 15.0
"""What makes a note operative, in log odds. A plainly operative sentence gives 3."""
_WORDS_A_LANDMARK, _SCRAP = 150, 60


@dataclass(frozen=True, slots=True)
class Draft:
    """What is known of a note before the parse. `narrative` indexes the document's sentences."""

    document: Document
    procedure: str | None = None
    operation: str | None = None
    approach: str | None = None
    converted: bool = False
    narrative: Sequence[int] = ()
    terms: Sequence[Term] = ()
    findings: Sequence[Finding] = ()
    """What is said of the terms, once they are parsed."""
    conversions: Sequence[Finding] = ()
    sections: Sequence[Section] = ()
    naming: Sequence[int] = ()
    """The sentences that name the operation."""
    fields: Sequence[Field] = ()
    reason: Reason | None = None
    """Why there is no procedure."""

    @property
    def to_parse(self) -> list[Words]:
        sentences = self.document.sentences
        with_terms = (sentences[term.span.number].words for term in self.terms)
        return [*(sentences[index].words for index in self.narrative), *filter(has_cue, with_terms)]

    def with_findings(self, findings: Sequence[Finding], *, reports_conversion: bool) -> Self:
        """An operation that was converted ends as an open one."""
        converted = self.converted or any(each.finding == CONVERSION and not each.negated for each in findings)
        reported = [each for each in findings if reports_conversion or each.finding != CONVERSION]
        reported.sort(key=lambda each: each.start)
        conversions = [each for each in findings if each.finding == CONVERSION]
        approach = "open" if converted else self.approach
        return replace(self, findings=reported, conversions=conversions, converted=converted, approach=approach)


class Recognizer:
    def __init__(self, procedures: Procedures) -> None:
        self.procedures = procedures
        self._names = Phrases(
            {name: [name, name.replace("_", " "), *each.synonyms] for name, each in procedures.items()}
        )
        self._landmarks = {
            name: Phrases({part: [part] for step in each.steps if step.critical for part in step.anatomy[:1]})
            for name, each in procedures.items()
        }

    def __call__(self, documents: Sequence[Document], finder: NarrativeFinder) -> list[Draft]:
        sections = [find_sections(document.sentences) for document in documents]
        stretches = finder(Outline.of([document.sentences for document in documents], sections))
        return [self._draft(*note) for note in zip(documents, sections, stretches)]

    def names_operation(self, value: str) -> bool:
        """Whether a `procedure` value is a name, with a file or without. A code or "N/A" says nothing of the note."""
        words = lower(tokenize(value).words)
        is_known = value in self.procedures or bool(self._names.names(words))
        return is_known or any(word.removesuffix("s").endswith(_NAMING_ENDINGS) for word in words)

    def _draft(self, document: Document, sections: Sequence[Section], stretch: Stretch) -> Draft:
        given, sentences = (document.procedure or "").strip(), document.sentences
        given = given if self.names_operation(given) else ""
        naming, fields = naming_sentences(sentences, sections), find_fields(document.text, sentences)
        told, written = lower(tokenize(given).words), _words(document, naming)
        procedure = (given if given in self.procedures else self._named(told)) if given else self._named(written)
        if not given and not _is_operative(sections, stretch, named=bool(naming), known=procedure != GENERIC):
            return Draft(document, fields=fields, reason=_why_not_operative(document, sections))

        narrative = narrative_sentences(document, sections, stretch.sentences, naming)
        if not given and never_began(sentences, sections, naming, narrative):
            return Draft(document, fields=fields, reason="cancelled or still to come")

        story = _words(document, narrative)
        if not given and procedure == GENERIC and not any(word.endswith(_OPERATION_ENDINGS) for word in written):
            procedure = self._described(_words(document, range(len(sentences))), story, named=bool(naming))

        terms = find_terms(self.procedures[procedure].finding_phrases, document, sections, fields, narrative)
        terms += conversion_terms(sentences, sections, naming, narrative)
        operation = given if given and given not in self.procedures else _name(document, naming)
        converted = named_as_converted(given) or named_as_converted(_name(document, naming) or "")
        return Draft(
            document,
            procedure=procedure,
            operation=operation,
            approach="open" if converted else _approach(told + written, story),
            converted=converted,
            narrative=narrative,
            terms=terms,
            sections=sections,
            naming=naming,
            fields=fields,
        )

    def _named(self, name: list[str]) -> str:
        """The first procedure in an operation's name, unless it is past, or incidental to a larger one."""
        match = next(self._names.find(name), None)
        before = name[: match.first] if match else []
        is_aside = any(word.endswith(_OPERATION_ENDINGS) for word in before) or CUES["asides"] & {*before[-3:]}
        return match.name if match and not is_aside else GENERIC

    def _described(self, note: list[str], story: list[str], *, named: bool) -> str:
        """Where the name is no help: the procedure whose critical steps' anatomy the narrative keeps naming."""
        mentioned, is_scrap = set(self._names.names(note)), len(story) < _SCRAP and not named
        best, most = GENERIC, len(story) // _WORDS_A_LANDMARK
        for name, landmarks in self._landmarks.items():
            parts = landmarks.names(story)
            clues = len(set(parts)) + (name in mentioned and not named) + is_scrap
            if len(parts) > most and clues >= 2:
                best, most = name, len(parts)
        return best


def _words(document: Document, indices: Iterable[int]) -> list[str]:
    return lower([*chain.from_iterable(document.sentences[index].words for index in indices)])


def _name(document: Document, naming: Sequence[int]) -> str | None:
    items = (document.text[document.sentences[index].start : document.sentences[index].end] for index in naming)
    names = (_LIST_NUMBER.sub("", " ".join(item.split())).rstrip(". ,") for item in items)
    return "; ".join(filter(None, names))[:_LONGEST_NAME] or None


def _is_operative(sections: Sequence[Section], stretch: Stretch, *, named: bool, known: bool) -> bool:
    headings = frozenset[str]().union(*(section.heading for section in sections))
    if headings & CUES["heading_clinical"]:
        return stretch.evidence >= _EVIDENCE_IF_CLINICAL
    if known or (named and headings & CUES["heading_operative"]):
        return True
    is_headed = any(section.kind == Kind.PROCEDURE for section in sections)
    sentences = sum(len(section.body) for section in sections)
    return stretch.evidence > min(_EVIDENCE_IF_NAMED if is_headed else _EVIDENCE, sentences / 2)


def _why_not_operative(document: Document, sections: Sequence[Section]) -> Reason:
    if not document.sentences:
        return "not in English" if any(map(str.isalpha, document.text)) else "no text"
    is_clinical = any(section.heading & CUES["heading_clinical"] for section in sections)
    return "another kind of note" if is_clinical else "no operation named or told"


def _approach(name: list[str], story: list[str]) -> str | None:
    """The one in the operation's name; else the one whose instruments the narrative uses; else open, if it cuts."""
    named = APPROACHES.names(name)
    if named:
        return "robotic" if "robotic" in named else named[0]
    used = Counter(approach for approach in APPROACHES.names(story) if approach != "open")
    cuts = not CUES["incisions"].isdisjoint(story)
    if used and (used.total() > 1 or not cuts):
        return "robotic" if "robotic" in used else used.most_common(1)[0][0]
    if not CUES["ports"].isdisjoint(story) and not CUES["belly"].isdisjoint(story):
        return "laparoscopic"
    return "open" if cuts else None
