"""A store's labels by document, as `situs train` and the exports take them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ...models.labels.records import CaseLabel, EventLabel, LabelledNote, LabelledQuestion, LabelledWord, SentenceLabel
from .anchor import Anchor
from .store import Recorded, Store

_DOCUMENTS_AT_ONCE = 20_000
_CHANGED, _ABSENT = "whose text has changed", "not among these documents"
_OTHER_PROCEDURE = "since labelled as another procedure"


@dataclass(frozen=True)
class StoredLabels:
    documents: Sequence[LabelledNote | LabelledQuestion]
    set_aside: Mapping[str, Counter[str]]
    """The number of labels that no longer hold, by cause and then by document id."""

    @classmethod
    def of(cls, store: Store, texts: Mapping[str, str] | None = None) -> Self:
        """`texts` are the documents as they are now. By default, each is as it was when it was last labelled."""
        job, anchors, labels = store.job, list(store.anchors()), defaultdict(list)
        for first in range(0, len(anchors), _DOCUMENTS_AT_ONCE):
            for recorded in store.standing([anchor.key for anchor in anchors[first : first + _DOCUMENTS_AT_ONCE]]):
                labels[recorded.document].append(recorded)
        texts = {anchor.id: anchor.text for anchor in anchors} if texts is None else texts
        documents, set_aside = [], {cause: Counter[str]() for cause in (_CHANGED, _ABSENT, _OTHER_PROCEDURE)}
        for anchor in sorted(anchors, key=lambda anchor: anchor.id):
            cases = [each.label for each in labels[anchor.key] if isinstance(each.label, CaseLabel)]
            parts = [each for each in labels[anchor.key] if not isinstance(each.label, CaseLabel)]
            latest = _latest(parts)
            if texts.get(anchor.id) != anchor.text:
                set_aside[_CHANGED if anchor.id in texts else _ABSENT][anchor.id] += len(latest) + bool(cases)
            elif job == "questions":
                documents.append(_question(anchor, latest))
            else:
                note = _note(anchor, latest, parts[-1].procedure if parts else None)
                documents.append(replace(note, case=cases[-1] if cases else None))
                if len(note.words) < len(latest):
                    set_aside[_OTHER_PROCEDURE][anchor.id] = len(latest) - len(note.words)
        return cls(documents, set_aside)

    def notices(self) -> list[str]:
        return [_notice(counts, cause) for cause, counts in self.set_aside.items() if counts]


def _notice(counts: Counter[str], cause: str) -> str:
    """It names no document, since an id may be a record number."""
    labels, documents = counted(counts.total(), "label"), counted(len(counts), "document")
    return f"Set aside: {labels} on {documents} {cause}. The store keeps them."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _latest(labels: Sequence[Recorded]) -> list[Recorded]:
    """In reading order, without those that a later one overlaps: releases may cut words or sentences otherwise."""
    kept: list[Recorded] = []
    for label in sorted(labels, key=lambda each: each.start):
        if not kept or kept[-1].end <= label.start:
            kept.append(label)
        elif kept[-1].decision < label.decision:
            kept[-1] = label
    return kept


def _note(anchor: Anchor, labels: Sequence[Recorded], procedure: str | None) -> LabelledNote:
    words = [
        LabelledWord(each.start, each.end, each.label)
        for each in labels
        if isinstance(each.label, EventLabel) and (each.procedure == procedure or not each.label.steps)
    ]
    narrative = anchor.narrative or ((0, len(anchor.text)) if words else None)
    return LabelledNote(id=anchor.id, text=anchor.text, words=words, procedure=procedure, narrative=narrative)


def _question(anchor: Anchor, labels: Sequence[Recorded]) -> LabelledQuestion:
    sentences = [(each.start, each.end, each.label) for each in labels if isinstance(each.label, SentenceLabel)]
    return LabelledQuestion.of_sentences(anchor.id, anchor.text, sentences)
