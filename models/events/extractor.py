"""Operative notes in; their events, steps, findings and facts out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from ..extraction import Document, Extractor
from ..facts.reader import FactReader
from ..facts.records import Case, Reading
from ..labels.records import CaseLabel
from ..learning.features import Keys
from ..learning.storage import StoredModel
from ..text.parsing import Parser, Parses
from ..text.plain_table import PlainTable
from .arguments import anatomy_phrases
from .case_labels import case_label
from .cases import case_of, operation_facts, with_events, with_injuries, without_mistaken_steps
from .checklist import Circumstances, check_steps
from .conversion import CONVERSION
from .correction import Candidates
from .decisions import make_events
from .features import argument_vectors, note_features
from .findings import read_findings
from .further import further_steps, with_further
from .mentions import Mentions
from .model import STARTER, EventModel
from .narrative import narrative_finder
from .procedure import GENERIC, OwnProcedures, Procedure, load_procedures
from .recognition import Draft, Recognizer
from .records import Event, Note
from .word_scores import WordScores

_SENTENCES_AT_ONCE = 20_000
"""More than an ordinary batch has. It bounds the memory that a long note of many operations takes."""


class EventExtractor(Extractor[Draft, Note]):
    """`EventExtractor()("The appendix was stapled and removed.").events`

    `models` is a model folder, by default the starter's. `procedures` is a folder of the user's procedure files.
    """

    def __init__(
        self,
        models: StoredModel | Path | str | None = None,
        *,
        procedures: OwnProcedures = None,
        parser: Parser | None = None,
    ) -> None:
        self.stored = models if isinstance(models, StoredModel) else StoredModel.read(models or STARTER, "events")
        self.model = EventModel.load(self.stored)
        self.procedures = load_procedures(procedures)
        self.parser = parser or Parser()
        self._recognizer = Recognizer(self.procedures)
        self._fact_reader = FactReader()
        self._anatomy = anatomy_phrases(self.procedures, self.model.lexicon.lists["parts"])
        self._selected: PlainTable | None = None
        """The words of the batch that was selected last. It saves work if that batch is the next to be extracted."""

    def select(self, documents: Sequence[Document]) -> list[Draft]:
        drafts, self._selected = self._recognizer.with_table(documents, narrative_finder())
        recognize = partial(self._recognizer, finder=narrative_finder())
        return [self.model.remembered.operation(draft, self.procedures, recognize) for draft in drafts]

    def extract(self, drafts: Sequence[Draft], parses: Parses) -> list[Note]:
        source, self._selected = self._selected, None
        drafts = self._with_findings(drafts, parses, source)
        events = self._events(drafts, parses, source)
        cases = [case_of(draft, *self._operations(draft)) for draft in drafts if draft.procedure]
        readings = zip(cases, self._fact_reader(cases, parses, source))
        return [
            self._note(draft, own, *next(readings))
            if draft.procedure
            else Note(fields=list(draft.fields), no_procedure_reason=draft.reason)
            for draft, own in zip(drafts, events)
        ]

    def candidates(self, notes: Sequence[Document | Draft]) -> dict[str, Candidates]:
        """Every word of the narratives that may be an event, with its features and scores, by procedure."""
        selected = iter(self.select([note for note in notes if isinstance(note, Document)]))
        drafts = [next(selected) if isinstance(note, Document) else note for note in notes]
        return self.examine(self.mentions(drafts))

    def mentions(self, drafts: Sequence[Draft], known: Keys | None = None) -> Mentions:
        """Parse the narratives, and find the words that may be events. `known` replaces the model's list of those."""
        parses = self.parser(chain.from_iterable(draft.to_parse for draft in drafts))
        return Mentions(drafts, parses, self.model.lexicon, self._anatomy, self.model.known if known is None else known)

    def cases(self, documents: Sequence[Document]) -> list[CaseLabel]:
        """Each note's operation and facts, with their evidence, in the form of a label."""
        drafts = self.select(documents)
        notes = self.extract(drafts, self.parser(chain.from_iterable(draft.to_parse for draft in drafts)))
        return [case_label(draft, note, self.procedures) for draft, note in zip(drafts, notes)]

    def examine(self, mentions: Mentions) -> dict[str, Candidates]:
        """The same for notes that are parsed already."""
        return {
            each.procedure.name: self._candidates(each, mentions) for each in self.model.read(self.procedures, mentions)
        }

    def _events(self, drafts: Sequence[Draft], parses: Parses, source: PlainTable | None) -> list[list[Event]]:
        """A note is read once for each of its operations."""
        further = [(note, replace(draft, procedure=name)) for note, draft in enumerate(drafts) for name in draft.others]
        events: list[list[Event]] = []
        for some in _in_groups([*drafts, *(draft for _, draft in further)]):
            mentions = Mentions(some, parses, self.model.lexicon, self._anatomy, self.model.known, source)
            found: list[list[Event]] = [[] for _ in some]
            for scored in self.model.read(self.procedures, mentions):
                for note, event in zip(*make_events(scored, mentions, baseline=self.model.is_baseline)):
                    found[note].append(event)
            events += found
        for (note, draft), its_events in zip(further, events[len(drafts) :]):
            earlier = [each for each in self._operations(drafts[note]) if each.name != draft.procedure]
            events[note] = with_further(events[note], earlier, its_events, self.procedures[draft.procedure or GENERIC])
        return events[: len(drafts)]

    def _with_findings(self, drafts: Sequence[Draft], parses: Parses, source: PlainTable | None) -> list[Draft]:
        reporting = {
            name for name, each in self.procedures.items() if CONVERSION in (*each.findings, *each.finding_terms)
        }
        return [
            draft.with_findings(findings, reports_conversion=draft.procedure in reporting)
            for draft, findings in zip(drafts, read_findings([draft.terms for draft in drafts], parses, source))
        ]

    def _candidates(self, scored: WordScores, mentions: Mentions) -> Candidates:
        procedure, occurrences, scores, negation, _ = scored
        familiar = self.model.knows(procedure)
        note, sentence = mentions.note[occurrences], mentions.sentence[occurrences]
        start, end = np.array(mentions.spans(occurrences)).T
        keys = note_features(procedure.name, mentions, occurrences)
        vectors = argument_vectors(mentions, mentions.word[occurrences])
        return Candidates(procedure, familiar, note, sentence, start, end, keys, vectors, scores, negation)

    def _note(self, draft: Draft, events: list[Event], case: Case, reading: Reading) -> Note:
        sentences, narrative = draft.document.sentences, draft.narrative
        main, *others = operations = self._operations(draft)
        events = without_mistaken_steps(events, operations, case, reading)
        findings = with_injuries(draft.findings, reading)
        facts = {fact.variable: fact for fact in operation_facts(draft, case)} | reading.facts
        events = self.model.remembered.events(draft, events, main)
        draft, facts, findings = self.model.remembered.case(draft, facts, findings, self.procedures)
        circumstances = Circumstances(
            facts=facts,
            findings={each.finding for each in findings if not each.negated},
            narrated=bool(events),
            narrative=[sentences[index] for index in narrative],
        )
        return Note(
            procedure=draft.procedure,
            others=draft.others,
            operation=draft.operation,
            operation_group=draft.group,
            approach=draft.approach,
            converted=draft.converted,
            # "See the dictated report" stands where a narrative would, and is none.
            narrative=(sentences[narrative[0]].start, sentences[narrative[-1]].end) if events and narrative else None,
            events=events,
            steps=[
                *check_steps(main, events, circumstances),
                *(row for each in others for row in further_steps(each, main, events, circumstances)),
            ],
            findings=findings,
            facts=facts,
            fields=list(draft.fields),
            materials=with_events(reading.materials, events),
        )

    def _operations(self, draft: Draft) -> list[Procedure]:
        return [self.procedures[name] for name in (draft.procedure or GENERIC, *draft.others)]


def _in_groups(drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
    group, sentences = [], 0
    for draft in drafts:
        if group and sentences + len(draft.narrative) > _SENTENCES_AT_ONCE:
            yield group
            group, sentences = [], 0
        group.append(draft)
        sentences += len(draft.narrative)
    yield group
