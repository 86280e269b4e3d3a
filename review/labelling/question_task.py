"""Labelling the sentences of questions: their mentions, the relations between those, and their concepts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from ...models.concepts import Normalizer
from ...models.extraction import Document
from ...models.labels.records import Label, LabelledQuestion, MentionLabel, RelationLabel, SentenceLabel
from ...models.spatial import Question, SpatialExtractor
from ...models.spatial.training import adapt
from .anchor import Anchor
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
    name: None = None
    budget: int = 200_000

    def allows(self, label: Label, length: int) -> bool:
        if not isinstance(label, SentenceLabel) or label.is_circular:
            return False
        return all(0 <= start < end <= length for start, end in label.spans)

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
        readings = {item: self._label(self._start, item, {}) for item in training_labels}
        return [[item for item, label in training_labels.items() if readings[item].meaning != label.meaning]]

    def _examples(self, training_labels: TrainingLabels) -> tuple[list[LabelledQuestion], dict[str, MentionLabel]]:
        """What the model trains on, and the mention last labelled for each term, whose concept is suggested again."""
        by_document, chosen = defaultdict(list), {}
        for place, label in training_labels.items():
            assert isinstance(label, SentenceLabel)
            item = self.pool.items[place]
            by_document[self.pool.anchors[item.document]].append((item.start, item.end, label))
            text = self.pool.anchors[item.document].text[item.start : item.end]
            chosen |= {text[each.start : each.end].lower(): each for each in label.mentions if each.coded}
        examples = [
            LabelledQuestion.of_sentences(anchor.id, anchor.text, sentences)
            for anchor, sentences in by_document.items()
        ]
        return examples, chosen

    def _label(self, results: Sequence[Question], place: int, chosen: dict[str, MentionLabel]) -> SentenceLabel:
        item = self.pool.items[place]
        question, sentence = results[item.document], self.pool.sentence(item)
        rows = {row: each for row, each in enumerate(question.mentions) if each.sentence == item.sentence}
        mentions = []
        for each in rows.values():
            if (earlier := chosen.get(each.text.lower())) and earlier.kind == each.kind:
                concept_id, concept_name = earlier.concept_id, earlier.concept_name
            else:
                coded = self._task.normalizer.code(each.node, " ".join(sentence.words)).concept
                concept_id, concept_name = (coded.id, coded.name) if coded else (None, None)
            # The page does not show sides, so it must not save them.
            mentions.append(replace(each.label(), concept_id=concept_id, concept_name=concept_name, laterality=UNSET))
        whole = SentenceLabel(tuple(mentions), _relations(question, list(rows)))
        return SentenceLabel.join([(-item.start, whole)])


def _relations(question: Question, rows: list[int]) -> tuple[RelationLabel, ...]:
    return tuple(
        replace(each.label(), trajector=rows.index(each.trajector), landmark=rows.index(each.landmark))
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
