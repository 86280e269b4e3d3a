"""Labelling the sentences of questions: their mentions, the relations between those, and their concepts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...models.concepts import Normalizer
from ...models.extraction import Document
from ...models.spatial import Question, SpatialExtractor, labels
from ...models.spatial.training import adapt
from ...models.text.parsing import Sentence
from .labels import Anchor, Label, MentionLabel, QuestionLabels, RelationLabel, SentenceLabel
from .learning import Predictions, TrainingLabels, distinct, margin
from .pool import Found, Pool, Source

_MOST_LABELS = 1000
# Only a relation has a probability. A sentence without one is ranked by how likely it is that one was missed.
_NOTHING_FOUND, _UNRELATED_MENTIONS, _UNRELATED_SITE = 0.99, 0.85, 0.6


@dataclass(frozen=True)
class QuestionTask:
    extractor: SpatialExtractor
    normalizer: Normalizer
    procedure: None = None
    budget: int = 200_000

    def allows(self, label: Label, length: int) -> bool:
        return isinstance(label, SentenceLabel) and all(0 <= start < end <= length for start, end in label.spans)

    def study(self, sources: Sequence[Source]) -> "QuestionLearner | None":
        pool = Pool(
            (
                Anchor(source.id, source.text),
                document,
                [
                    (
                        index,
                        each.start,
                        each.end,
                        source.text[each.start : each.end],
                        source.found.get(each.start) or Found(),
                    )
                    for index, each in enumerate(document.sentences)
                ],
            )
            for source in sources
            for document in [Document.of(source.text)]
        )
        return QuestionLearner(pool, self) if pool.items else None


class QuestionLearner:
    def __init__(self, pool: Pool, task: QuestionTask) -> None:
        self.pool, self.kin, self._task = pool, pool.cluster, task
        self._start = task.extractor(pool.documents)

    def fit(self, training_labels: TrainingLabels) -> Predictions:
        pool, base, results = self.pool, self._task.extractor, self._start
        examples, chosen = self._examples(distinct(pool, training_labels, _MOST_LABELS))
        if examples:
            results = SpatialExtractor(adapt(examples, base.model, base.parser), parser=base.parser)(pool.documents)
        firsts = list(map(pool.first, range(len(pool.members))))
        sureness = [_confidences(question) for question in results]
        confidence = np.array([sureness[item.document].get(item.sentence, _NOTHING_FOUND) for item in firsts])
        return Predictions(
            lambda wording: self._label(results, pool.members[wording][0], chosen),
            confidence=confidence,
            margins=(margin(confidence),),
            label_value=(1 - confidence) ** 2 * np.sqrt(pool.cluster_sizes),
            matters=np.array([item.sentence in sureness[item.document] for item in firsts], float),
            trained_on=frozenset(training_labels),
        )

    def misclassified(self, training_labels: TrainingLabels) -> list[list[int]]:
        """By the starting model, which has learned from none of them."""
        return [
            [item for item, label in training_labels.items() if self._label(self._start, item, {}).name != label.name]
        ]

    def _examples(self, training_labels: TrainingLabels) -> tuple[list[labels.Example], dict[str, MentionLabel]]:
        """What the model trains on, and the mention last labelled for each term, whose concept is suggested again."""
        by_document, chosen = defaultdict(list), {}
        for place, label in training_labels.items():
            assert isinstance(label, SentenceLabel)
            item = self.pool.items[place]
            by_document[item.document].append((item.start, item.end, label))
            text = self.pool.anchors[item.document].text[item.start : item.end]
            chosen |= {text[each.start : each.end].lower(): each for each in label.mentions}
        examples = [
            _example(QuestionLabels.of(self.pool.anchors[document], sentences), self.pool.documents[document])
            for document, sentences in by_document.items()
        ]
        return examples, chosen

    def _label(self, results: Sequence[Question], place: int, chosen: dict[str, MentionLabel]) -> SentenceLabel:
        item = self.pool.items[place]
        question, sentence = results[item.document], self.pool.sentence(item)
        rows = {row: each for row, each in enumerate(question.mentions) if each.sentence == item.sentence}
        mentions = []
        for each in rows.values():
            if earlier := chosen.get(each.text.lower()):
                concept = earlier.concept_id, earlier.concept_name
            else:
                coded = self._task.normalizer.code(each.node, " ".join(sentence.words)).concept
                concept = (coded.id, coded.name) if coded else (None, None)
            flags = each.negated, each.hypothetical, each.experiencer
            mentions.append(MentionLabel(each.start, each.end, each.kind, *flags, *concept))
        whole = SentenceLabel(tuple(mentions), _relations(question, list(rows), sentence))
        return SentenceLabel.join([(-item.start, whole)])


def _relations(question: Question, rows: list[int], sentence: Sentence) -> tuple[RelationLabel, ...]:
    return tuple(
        RelationLabel(
            rows.index(each.trajector),
            rows.index(each.landmark),
            None if each.indicator_start is None else (each.indicator_start, each.indicator_end or sentence.end),
        )
        for each in question.relations
        if each.trajector in rows and each.landmark in rows
    )


def _confidences(question: Question) -> dict[int | None, float]:
    """Of each sentence that holds a mention: that of its weakest relation."""
    related = {row for each in question.relations for row in (each.trajector, each.landmark)}
    complaints = {each.sentence for each in question.mentions if each.kind != "anatomy"}
    found = [(question.mentions[each.trajector].sentence, each.confidence) for each in question.relations]
    for row, mention in enumerate(question.mentions):
        if row not in related:
            is_site = mention.kind == "anatomy" and mention.sentence in complaints
            found.append((mention.sentence, _UNRELATED_SITE if is_site else _UNRELATED_MENTIONS))
    return dict(sorted(found, key=lambda each: -each[1]))


def _example(question: QuestionLabels, document: Document) -> labels.Example:
    mentions = [
        labels.MentionLabel(
            each.start, each.end, each.kind, each.negated, each.hypothetical, each.experiencer == "other"
        )
        for each in question.label.mentions
    ]
    relations = [
        labels.RelationLabel(each.trajector, each.landmark, each.indicator) for each in question.label.relations
    ]
    return labels.Example(question.id, document, question.regions, mentions, relations, marks_predicates=True)
