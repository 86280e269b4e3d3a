"""Labels laid over a batch, as the answers to the classifiers' questions."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, totals
from ..labels.records import LabelledQuestion, Marks, MentionLabel, Span
from .batch import ANATOMY, KINDS, PREDICATE, Batch, Spans
from .lexicon import Lexicon
from .links import Pairs


class Gold:
    def __init__(self, examples: Sequence[LabelledQuestion], lexicon: Lexicon) -> None:
        self.batch = batch = Batch([example.document for example in examples], lexicon)
        self.labelled = np.zeros(len(batch.places), bool)
        """Whether the labels cover each place."""
        self._marks = np.zeros(len(batch.places), np.uint8)
        self.direct: set[tuple[int, int]] = set()
        self.trajectors: set[tuple[int, int]] = set()
        self.landmarks: set[tuple[int, int]] = set()
        """Pairs of places: the last of a mention, after any place of an indicator or the last of a trajector."""
        found: list[tuple[int, int, MentionLabel]] = []
        for number, example in enumerate(examples):
            self._cover(number, example)
            places = self._locate(number, [mention.span for mention in example.mentions])
            found += [(first, last, label) for (first, last), label in zip(places, example.mentions) if first]
            indicators = self._locate(number, [relation.indicator or (0, 0) for relation in example.relations])
            for relation, (first, last) in zip(example.relations, indicators):
                trajector, landmark = places[relation.trajector][1], places[relation.landmark][1]
                if relation.indicator is None or example.mentions[relation.trajector].kind == "predicate":
                    self.direct.add((trajector, landmark))
                elif first:
                    self.trajectors.update((place, trajector) for place in range(first, last + 1))
                    self.landmarks.update((place, landmark) for place in range(first, last + 1))
        found.sort(key=lambda item: item[:2])
        self.labels = [label for _, _, label in found]
        table = [(first, last, KINDS.index(label.kind)) for first, last, label in found]
        self.spans = Spans(*np.array(table, np.intp).reshape(-1, 3).T)
        self.mentions = self.spans[self.spans.kind != PREDICATE]
        """Disorders and anatomy alone."""

    def marks(self, what: Marks) -> Flags:
        """Whether the labels mark this at each place."""
        return self._marks & what.value != 0

    def with_sites(self, found: Spans) -> Spans:
        """The labelled spans, and the sites that a model found wherever the labels mark none."""
        is_free = self.labelled & ~self.marks(Marks.SITES) & (self.spans.kinds_by_place(self.batch) == 0)
        taken = totals(~is_free)
        return self.spans.merge(found[(found.kind == ANATOMY) & (taken[found.last + 1] == taken[found.first])])

    def answers(self, known: set[tuple[int, int]], left: Spans, right: Spans, pairs: Pairs) -> Flags:
        """Whether each pair is known, at either end of its left span."""
        lefts = left[pairs.left]
        ends = zip(lefts.first.tolist(), lefts.last.tolist(), right.last[pairs.right].tolist())
        return np.array([(first, to) in known or (last, to) in known for first, last, to in ends], bool)

    def _locate(self, document: int, spans: Sequence[Span]) -> list[Span]:
        first, last = self.batch.locate(document, [start for start, _ in spans], [end for _, end in spans])
        return list(zip(first.tolist(), last.tolist()))

    def _cover(self, document: int, example: LabelledQuestion) -> None:
        for number, sentence in enumerate(example.document.sentences, self.batch.first_sentences[document]):
            for start, end in example.regions:
                if start < sentence.end and sentence.start < end:
                    first, stop = self.batch.begins[number] + np.searchsorted(sentence.starts, [start, end])
                    self.labelled[first:stop] = True
                    self._marks[first:stop] = example.marks.value
