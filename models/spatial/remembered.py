"""A sentence's label holds wherever the sentence recurs, whatever the classifiers say.

The labels here count words in place of characters, so that they fit any spacing, and they have no concepts.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from ..labels.records import LabelledQuestion, Marks, MentionLabel, SentenceLabel, Span
from ..learning.memory import Given, Memory
from ..phrase import Kind, Role
from ..text.parsing import Sentence
from .batch import KINDS, Batch, Spans
from .links import Links
from .records import Mention
from .sites import Edge

SentenceMemory = Memory[SentenceLabel]
"""In place of a part, each label is filed under the value of its `Marks`."""


def open_kinds(marks: Marks) -> list[Kind]:
    """Those that such labels do not mark in full, and that the model is left to find."""
    needs: dict[Kind, Marks] = {"anatomy": Marks.SITES, "predicate": Marks.ALL_PREDICATES}
    return [kind for kind, needed in needs.items() if needed not in marks]


def sentence_labels(question: LabelledQuestion) -> dict[int, SentenceLabel]:
    """By sentence, for those that are labelled from end to end. Labels that do not tell kinds apart give none."""
    if Marks.KINDS not in question.marks:
        return {}
    return {
        index: _in_words(question, sentence)
        for index, sentence in enumerate(question.document.sentences)
        if any(start <= sentence.start and sentence.end <= end for start, end in question.regions)
    }


def given_sentences(question: LabelledQuestion) -> Iterator[Given[SentenceLabel]]:
    for index, label in sentence_labels(question).items():
        if not label.is_circular and all(one.end <= other.start for one, other in pairwise(label.mentions)):
            yield Given(question.document, index, question.marks.value, label)


def _in_words(question: LabelledQuestion, sentence: Sentence) -> SentenceLabel:
    def words(span: Span) -> Span:
        return bisect_right(sentence.ends, span[0]), bisect_left(sentence.starts, span[1])

    spans = {row: words(each.span) for row, each in enumerate(question.mentions)}
    rows = sorted((row for row, (first, stop) in spans.items() if first < stop), key=spans.__getitem__)
    bare = {"concept_id": None, "concept_name": None, "coded": True, "laterality": UNSET}
    mentions = [replace(question.mentions[row], start=spans[row][0], end=spans[row][1], **bare) for row in rows]
    relations = []
    for each in question.relations:
        if each.trajector in rows and each.landmark in rows and each.trajector != each.landmark:
            first, stop = words(each.indicator or (0, 0))
            ends = {"trajector": rows.index(each.trajector), "landmark": rows.index(each.landmark)}
            relations.append(replace(each, indicator=(first, stop) if first < stop else None, **ends))
    return SentenceLabel(tuple(mentions), tuple(sorted(relations, key=lambda each: (each.trajector, each.landmark))))


class Recalled:
    """The labels that a model keeps for the sentences of one batch."""

    def __init__(self, batch: Batch, memory: SentenceMemory) -> None:
        self._batch = batch
        self._labels: dict[int, SentenceLabel] = {}
        self._open: dict[int, list[Kind]] = {}
        for first, document in zip(batch.first_sentences.tolist(), batch.documents if memory else ()):
            for index, by_marks in memory.recall(document).items():
                marks, self._labels[first + index] = list(by_marks.items())[-1]
                self._open[first + index] = open_kinds(Marks(marks))

    def mentions(self, found: Spans) -> Spans:
        if not self._labels:
            return found
        places = [place for number in self._labels for place in self._places(number)]
        labelled = Spans.of([np.array(places, np.intp).reshape(-1, 3)])
        is_taken = labelled.kinds_by_place(self._batch) > 0
        stays = [
            number not in self._labels or (KINDS[kind] in self._open[number] and not is_taken[first : last + 1].any())
            for number, (first, last, kind) in zip(self._batch.sentence[found.first].tolist(), found.table.tolist())
        ]
        return found[np.array(stays, bool)].merge(labelled)

    def among(self, spans: Spans) -> "Overruling":
        """A user's given mentions may differ from the labelled ones, and only those that are the same take labels."""
        rows = {tuple(place): row for row, place in enumerate(spans.table.tolist() if self._labels else ())}
        overruling = Overruling()
        for number, label in self._labels.items():
            overruling.add(label, [rows.get(place) for place in self._places(number)], int(self._batch.begins[number]))
        return overruling

    def _places(self, number: int) -> list[tuple[int, ...]]:
        begin = int(self._batch.begins[number])
        return [(begin + e.start, begin + e.end - 1, KINDS.index(e.kind)) for e in self._labels[number].mentions]


class Overruling:
    """What labels say of a batch's mentions and of the links between them, by the mentions' rows."""

    def __init__(self) -> None:
        self._mentions: dict[int, MentionLabel] = {}
        self._links: list[tuple[int, int, int, int]] = []
        self._roles: dict[tuple[int, int], Role] = {}

    def add(self, label: SentenceLabel, rows: Sequence[int | None], begin: int) -> None:
        """`begin` is the place of the sentence's first word."""
        self._mentions |= {row: each for row, each in zip(rows, label.mentions) if row is not None}
        for each in label.relations:
            trajector, landmark = rows[each.trajector], rows[each.landmark]
            if trajector is not None and landmark is not None:
                first, last = (begin + each.indicator[0], begin + each.indicator[1] - 1) if each.indicator else (0, 0)
                self._links.append((trajector, landmark, first, last))
                if label.has_roles:
                    self._roles[trajector, landmark] = each.role

    def links(self, found: Links) -> Links:
        if not self._mentions:
            return found
        rows = list(self._mentions)
        unlabelled = found[~(np.isin(found.trajector, rows) & np.isin(found.landmark, rows))]
        trajector, landmark, first, last = np.array(self._links, np.intp).reshape(-1, 4).T
        return unlabelled + Links(trajector, landmark, first, last, np.ones(len(first), np.float32))

    def question(self, base: int, mentions: list[Mention], edges: list[Edge]) -> tuple[list[Mention], list[Edge]]:
        """The statuses and roles of one question, whose first mention has the row `base`."""
        if not self._mentions:
            return mentions, edges
        return (
            [_with_status(each, self._mentions.get(row)) for row, each in enumerate(mentions, base)],
            [e._replace(role=self._roles.get((base + e.trajector, base + e.landmark), e.role)) for e in edges],
        )


def _with_status(mention: Mention, label: MentionLabel | None) -> Mention:
    """The model's reading stands where the label leaves a flag open."""
    if label is None:
        return mention
    flags = {name: getattr(label, name) for name in ("negated", "hypothetical", "experiencer", "past")}
    merged = replace(mention.label(), **{name: flag for name, flag in flags.items() if flag is not None})
    return mention._replace(
        negated=merged.status == "denied",
        hypothetical=merged.status == "hypothetical",
        experiencer=merged.experiencer,
        status=merged.status,
        status_confidence=1.0 if label.status else mention.status_confidence,
    )
