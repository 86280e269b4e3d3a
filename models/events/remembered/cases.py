"""A note's labelled operation and facts hold for that note, and a correction holds wherever its evidence recurs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import msgspec

from ...extraction import Document
from ...fingerprints import fingerprint
from ...labels.records import CaseLabel, FactLabel, Span
from ...learning.memory import sentence_key


class Change(NamedTuple):
    """What the model read, and what is right. None is "not stated"."""

    wrong: str | None
    right: str | None


class CaseMemory(msgspec.Struct, frozen=True):
    notes: dict[str, CaseLabel] = {}
    """By the hash of the text."""
    sentences: dict[str, dict[str, Change]] = {}
    """By the hash of the evidence, and then by variable."""

    def __bool__(self) -> bool:
        return bool(self.notes)

    def corrections(self, document: Document, read: Mapping[str, FactLabel]) -> dict[str, FactLabel]:
        """For the variables that were `read`. Another note is corrected only where it was misread in the same way."""
        found = {}
        for index, sentence in enumerate(document.sentences):
            for name, change in self.sentences.get(sentence_key(document, index), {}).items():
                if name not in read or read[name].value != change.wrong:
                    continue
                if change.right:
                    found[name] = FactLabel(name, change.right, (sentence.start, sentence.end))
                elif _sentence_of(document, read[name].evidence) == index:
                    found.setdefault(name, FactLabel(name))
        own = self.notes.get(fingerprint(document.text), CaseLabel())
        return found | {fact.variable: fact for fact in own.facts if fact.variable in read}

    def with_labels(self, labelled: Sequence[tuple[Document, CaseLabel, Mapping[str, FactLabel]]]) -> Self:
        """Each note comes with its label, and with what the model reads in it."""
        said: defaultdict[tuple[str, str], set[str | None]] = defaultdict(set)
        for document, label, _ in labelled:
            for key in {sentence_key(document, index) for index in range(len(document.sentences))}:
                for fact in label.facts:
                    said[key, fact.variable].add(fact.value)
        sentences = {key: dict(changes) for key, changes in self.sentences.items()}
        for key, name, change in (each for note in labelled for each in _changes(*note)):
            sentences.setdefault(key, {})[name] = change
        # A sentence that stands in a note with another value does not decide the value.
        for key, changes in sentences.items():
            sentences[key] = {name: each for name, each in changes.items() if said[key, name] <= {each.right}}
        notes = {fingerprint(document.text): label for document, label, _ in labelled}
        return type(self)(self.notes | notes, {key: changes for key, changes in sentences.items() if changes})


def _changes(document: Document, label: CaseLabel, read: Mapping[str, FactLabel]) -> Iterator[tuple[str, str, Change]]:
    for fact in label.facts:
        wrong = read.get(fact.variable)
        if wrong and wrong.value != fact.value and (fact.value or fact.variable != label.OPERATION):
            index = _sentence_of(document, fact.evidence if fact.value else wrong.evidence)
            if index is not None:
                yield sentence_key(document, index), fact.variable, Change(wrong.value, fact.value)


def _sentence_of(document: Document, evidence: Span | None) -> int | None:
    """Of a heading and its answer, the answer."""
    if not evidence or not document.sentences:
        return None
    return max(bisect_right(document.sentences, evidence[1] - 1, key=lambda sentence: sentence.start) - 1, 0)
