"""A word's label holds wherever its sentence recurs, whatever the classifiers say, and outside the narrative too."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from ...event_types import ACTION, NOT_EVENT, P_ACTION
from ...extraction import Document
from ...labels.records import EventLabel, LabelledNote, Span
from ...learning.memory import Given, Memory
from ..procedure import Procedure
from ..records import Event

WordMemory = Memory[EventLabel]
"""A part is a word's place in its sentence."""

_EVERY_OTHER_WORD = -1


def given_words(note: LabelledNote, procedure: str) -> Iterator[Given[EventLabel]]:
    """Steps belong to one procedure. Any other label holds in all."""
    document = note.document
    for start, end, label in note.words:
        if place := word_at(document, (start, end)):
            yield Given(document, *place, label, procedure, holds_in_any_scope=not label.steps)
    if note.complete and note.narrative:
        for index, sentence in enumerate(document.sentences):
            if note.narrative[0] <= sentence.start and sentence.end <= note.narrative[1]:
                yield Given(document, index, _EVERY_OTHER_WORD, EventLabel(NOT_EVENT), procedure, False)


def word_at(document: Document, span: Span) -> tuple[int, int] | None:
    """A sentence, and a word's place in it. Of several words, as in "re-examined", the last."""
    index = bisect_right(document.sentences, span[1] - 1, key=lambda sentence: sentence.start) - 1
    if index < 0:
        return None
    sentence = document.sentences[index]
    place = bisect_right(sentence.starts, span[1] - 1) - 1
    return (index, place) if span[0] < sentence.ends[place] else None


def as_labelled(events: list[Event], document: Document, procedure: Procedure, memory: WordMemory) -> list[Event]:
    if not (recalled := memory.recall(document, procedure.name)):
        return events
    by_place = {word_at(document, (event.start, event.end)): event for event in events}
    for index, labels in recalled.items():
        for place, label in _by_word(labels, document.sentences[index].words, procedure):
            event = by_place.pop((index, place), None)
            if label.event_type != NOT_EVENT:
                by_place[index, place] = _relabelled(event or _bare_event(document, index, place), label, procedure)
    return sorted(by_place.values(), key=lambda event: event.start)


def _by_word(
    labels: Mapping[int, EventLabel], words: Sequence[str], procedure: Procedure
) -> Iterator[tuple[int, EventLabel]]:
    for place in range(len(words)):
        label = labels.get(place) or labels.get(_EVERY_OTHER_WORD)
        # A step may have been taken out of the procedure's file since.
        if label and set(label.steps) <= set(procedure.step_ids):
            yield place, label


def _relabelled(event: Event, label: EventLabel, procedure: Procedure) -> Event:
    """An action keeps its steps in the note's further operations, of which the label says nothing."""
    is_action = label.event_type in (ACTION, P_ACTION)
    further = [step for step in event.steps if is_action and step not in procedure.step_ids]
    return event._replace(
        event_type=ACTION if further else label.event_type,
        steps=(*label.steps, *further),
        negated=label.negated,
        confidence=1.0,
        instrument=event.instrument if is_action else None,
    )


def _bare_event(document: Document, index: int, place: int) -> Event:
    """Its sentence may have no parse, so it has no arguments, and the word stands for its lemma."""
    sentence = document.sentences[index]
    start, end = sentence.starts[place], sentence.ends[place]
    return Event(
        sentence=index,
        start=start,
        end=end,
        text=document.text[start:end],
        lemma=sentence.words[place].lower(),
        event_type=NOT_EVENT,
        steps=(),
        negated=False,
        confidence=0.0,
        instrument=None,
        anatomy=None,
    )
