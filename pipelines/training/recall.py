"""Which of its own training labels a model gives back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...models.event_types import NOT_EVENT
from ...models.events import EventExtractor
from ...models.events.examples import procedure_of
from ...models.events.remembered.words import word_at
from ...models.labels.records import EventLabel, LabelledNote, LabelledQuestion, SentenceLabel, Span
from ...models.phrase import Kind
from ...models.spatial import SpatialExtractor
from ...models.spatial.remembered import open_kinds, sentence_labels
from ...models.text.parsing import Words
from ...review.labelling.stored_labels import counted
from ...transforms.exports.spreadsheets import csv_bytes

_NOTES_AT_ONCE = 500


class Mistake(NamedTuple):
    id: str
    kind: str
    start: int | None
    end: int | None
    text: str
    label: str
    model: str


@dataclass
class Recall:
    checked: Counter[str] = field(default_factory=Counter)
    """By kind of label."""
    mistakes: list[Mistake] = field(default_factory=list)

    def check(self, kind: str, id_: str, text: str, span: Span | None, label: str, model: str) -> None:
        self.checked[kind] += 1
        if label != model:
            start, end = span or (None, None)
            self.mistakes.append(Mistake(id_, kind, start, end, text[start:end] if span else "", label, model))

    def lines(self) -> Iterator[str]:
        """They name no document and quote no text."""
        wrong = Counter(each.kind for each in self.mistakes)
        for kind, count in self.checked.items():
            yield f"Of {counted(count, f'labelled {kind}')}, the model still gets {wrong[kind] or 'none'} wrong."

    def as_csv(self) -> bytes:
        return csv_bytes(Mistake._fields, self.mistakes)


def recall_of_notes(extractor: EventExtractor, notes: Sequence[LabelledNote]) -> Recall:
    """Words are read as the procedure that they were labelled as."""
    recall = Recall()
    for first in range(0, len(notes), _NOTES_AT_ONCE):
        _check_words(recall, extractor, [note for note in notes[first : first + _NOTES_AT_ONCE] if note.words])
        _check_cases(recall, extractor, [note for note in notes[first : first + _NOTES_AT_ONCE] if note.case])
    return recall


def recall_of_questions(extractor: SpatialExtractor, questions: Sequence[LabelledQuestion]) -> Recall:
    """A sentence is right if all its mentions, statuses, relations and roles are."""
    recall = Recall()
    for question, result in zip(questions, extractor(each.document for each in questions)):
        mentions, relations = [each.label() for each in result.mentions], [each.label() for each in result.relations]
        found = sentence_labels(replace(question, mentions=mentions, relations=relations))
        for index, label in sentence_labels(question).items():
            sentence = question.document.sentences[index]
            both = (_summary(each, label, sentence.words, open_kinds(question.marks)) for each in (label, found[index]))
            recall.check("sentence", question.id, question.text, (sentence.start, sentence.end), *both)
    return recall


def _check_words(recall: Recall, extractor: EventExtractor, notes: Sequence[LabelledNote]) -> None:
    documents = [replace(note.document, procedure=procedure_of(note, extractor.procedures)) for note in notes]
    for note, result in zip(notes, extractor(documents)):
        found = {
            word_at(note.document, (each.start, each.end)): EventLabel(each.event_type, each.steps, each.negated)
            for each in result.events
        }
        for start, end, label in note.words:
            given = found.get(word_at(note.document, (start, end)), EventLabel(NOT_EVENT))
            recall.check("word", note.id, note.text, (start, end), _described(label), _described(given))


def _check_cases(recall: Recall, extractor: EventExtractor, notes: Sequence[LabelledNote]) -> None:
    for note, found in zip(notes, extractor.cases([note.document for note in notes])):
        for fact in note.case.facts if note.case else ():
            values = fact.value, found.values.get(fact.variable)
            label, given = (f"{fact.variable} = {value or 'not stated'}" for value in values)
            recall.check("fact", note.id, note.text, fact.evidence, label, given)


def _described(label: EventLabel) -> str:
    return label.name + " negated" * label.negated


def _summary(reading: SentenceLabel, label: SentenceLabel, words: Words, unmarked: Sequence[Kind]) -> str:
    """Without the mentions, statuses and roles that the label leaves open."""
    labelled, texts, parts = {each.span: each for each in label.mentions}, {}, []
    for number, each in enumerate(reading.mentions):
        own = labelled.get(each.span)
        if own or each.kind not in unmarked:
            texts[number] = " ".join(words[each.start : each.end])
            is_open = own and not own.status and not (each.negated and own.negated is False)
            parts.append(
                f"{texts[number]} ({each.kind if is_open or not each.status else each.status + ' ' + each.kind})"
            )
    for each in reading.relations:
        if each.trajector in texts and each.landmark in texts:
            link = [*words[slice(*each.indicator or (0, 0))], *([f"[{each.role}]"] if label.has_roles else [])]
            parts.append(" ".join([texts[each.trajector], ">", *link, texts[each.landmark]]))
    return "; ".join(parts) or "no mentions"
