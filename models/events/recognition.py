"""Decide, before any parse, whether a note describes an operation, which one, and by which approach."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ..extraction import Document
from ..text.assertion import has_cue
from ..text.documents import BatchWords, DocumentWords
from ..text.fields import Field, find_fields
from ..text.parsing import Sentence, Words
from ..text.plain_table import PlainTable
from .cancellation import never_began
from .conversion import CONVERSION, conversion_terms, named_as_converted
from .findings import Term, finding_terms
from .headed import with_their_parts
from .lexicon import CUES
from .narrative import NarrativeFinder, Outline, Stretch
from .operations import Identifier, headed_names, loose_names
from .parts import addendum_start
from .procedure import Procedures
from .records import Finding, Reason
from .sections import Kind, Section, find_sections
from .trimming import narrative_sentences

_EVIDENCE_IF_NAMED, _EVIDENCE, _EVIDENCE_IF_CLINICAL = 1.5, 6.0, 15.0
"""What makes a note operative, in log odds. A plainly operative sentence gives 3."""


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
    """The sentences that name the operations, the main one's first."""
    fields: Sequence[Field] = ()
    reason: Reason | None = None
    """Why there is no procedure."""
    others: tuple[str, ...] = ()
    """The further operations that have files, the largest first."""
    group: str | None = None
    addendum: int | None = None
    """The first sentence of what was added to the note later."""

    @property
    def story(self) -> list[Sentence]:
        """The narrative's sentences, as the events model reads them."""
        return with_their_parts(self.document.sentences, self.narrative)

    @property
    def to_parse(self) -> list[Words]:
        sentences = self.document.sentences
        with_terms = (sentences[term.span.number].words for term in self.terms)
        told = [sentences[index].words for index in self.narrative]
        told += [headed.words for headed, plain in zip(self.story, told) if headed.words is not plain]
        return [*told, *filter(has_cue, with_terms)]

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
        self._identifier = Identifier(procedures)

    def __call__(self, documents: Sequence[Document], finder: NarrativeFinder) -> list[Draft]:
        return self.with_table(documents, finder)[0]

    def with_table(self, documents: Sequence[Document], finder: NarrativeFinder) -> tuple[list[Draft], PlainTable]:
        """Also a table that has the sentences of the operative notes, as a source for later tables."""
        sections = [find_sections(document.sentences) for document in documents]
        words = BatchWords([document.sentences for document in documents])
        drafts = list(map(self._outlined, documents, sections, finder(Outline.of(words, sections))))
        if 2 * sum(len(draft.document.sentences) for draft in drafts if draft.reason) > len(words.table.sentences):
            # What follows works on every word of the table, so it gets one without the other kinds of note.
            words = BatchWords([() if draft.reason else draft.document.sentences for draft in drafts])
        drafts = [draft if draft.reason else self._identified(draft, own) for draft, own in zip(drafts, words)]
        return drafts, words.table

    def names_operation(self, value: str) -> bool:
        """Whether a `procedure` value says anything of the note. "N/A" does not, nor a code that no file lists."""
        return self._identifier.accepts(value)

    def _given(self, document: Document) -> str:
        given = (document.procedure or "").strip()
        return given if given and self.names_operation(given) else ""

    def _outlined(self, document: Document, sections: Sequence[Section], stretch: Stretch) -> Draft:
        """With where the note names and tells its operation, or with the reason why it has none."""
        given, sentences = self._given(document), document.sentences
        naming, fields = headed_names(document, sections, self._identifier.names), find_fields(document.text, sentences)
        known = (self._identifier.lists(sentences[index].words) for index in naming)
        title = [] if naming else loose_names(document, sections, self._identifier.lists)
        if not given and not _is_operative(sections, stretch, named=bool(naming), known=known, titled=bool(title)):
            return Draft(document, fields=fields, reason=_why_not_operative(document, sections))
        narrative = narrative_sentences(document, sections, stretch.sentences, naming or title)
        return Draft(document, narrative=narrative, sections=sections, naming=naming or title, fields=fields)

    def _identified(self, outlined: Draft, words: DocumentWords) -> Draft:
        document, sections, fields = outlined.document, outlined.sections, outlined.fields
        sentences, naming, narrative = document.sentences, outlined.naming, outlined.narrative
        given = self._given(document)
        if not given and never_began(sentences, words, sections, naming, narrative):
            return Draft(document, fields=fields, reason="cancelled or still to come")

        identity = self._identifier(document, words, given, sections, naming, narrative)
        matches = list(words.find(self.procedures[identity.procedure].finding_phrases))
        terms = finding_terms(matches, sentences, sections, fields, narrative)
        terms += conversion_terms(sentences, words, sections, naming, narrative)
        converted = named_as_converted(given) or named_as_converted(identity.written or "")
        return Draft(
            document,
            procedure=identity.procedure,
            others=identity.others,
            group=identity.group,
            operation=identity.operation,
            approach="open" if converted else identity.approach,
            converted=converted,
            narrative=narrative,
            terms=terms,
            sections=sections,
            naming=identity.naming,
            fields=fields,
            addendum=addendum_start(sentences, words),
        )


def _is_operative(
    sections: Sequence[Section], stretch: Stretch, *, named: bool, known: Iterable[bool], titled: bool
) -> bool:
    """`known` says of each name whether it is in a list. That is slow to tell, so it is asked last."""
    headings = frozenset[str]().union(*(section.heading for section in sections))
    if headings & CUES["heading_clinical"]:
        return stretch.evidence >= _EVIDENCE_IF_CLINICAL
    if (named and headings & CUES["heading_operative"]) or any(known):
        return True
    is_headed = titled or any(section.kind == Kind.PROCEDURE for section in sections)
    sentences = sum(len(section.body) for section in sections)
    return stretch.evidence > min(_EVIDENCE_IF_NAMED if is_headed else _EVIDENCE, sentences / 2)


def _why_not_operative(document: Document, sections: Sequence[Section]) -> Reason:
    if not document.sentences:
        return "not in English" if any(map(str.isalpha, document.text)) else "no text"
    is_clinical = any(section.heading & CUES["heading_clinical"] for section in sections)
    return "another kind of note" if is_clinical else "no operation named or told"
