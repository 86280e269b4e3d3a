"""Labelling the words of one procedure's notes, with a correction that is refitted on top of the starting model."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...models import events
from ...models.event_types import ACTION, STEPLESS
from ...models.events import Candidates, Correction, EventExtractor
from ...models.events.procedure import GENERIC, was_generic
from ...models.extraction import Document
from ...models.labels.records import EventLabel, Label
from .anchor import Anchor
from .label_value import LabelValue
from .learning import Predictions, TrainingLabels, distinct, margin
from .pool import Found, Pool, Source, number

_NOTES_AT_ONCE = 400
_MOST_LABELS = 3000
_FOLDS = 3


@dataclass(frozen=True)
class EventTask:
    extractor: EventExtractor
    procedure: str
    from_scratch: bool = False
    budget: int = 1_000_000

    @property
    def name(self) -> str:
        return self.procedure

    def allows(self, label: Label, length: int) -> bool:
        steps = self.extractor.procedures[self.procedure].step_ids
        return isinstance(label, EventLabel) and all(step in steps for step in label.steps)

    def study(self, sources: Sequence[Source]) -> "EventLearner | None":
        parts: list[Candidates] = []
        pool = Pool(self._read(sources, parts))
        if not parts:
            return None
        arrays = [name for name, value in vars(parts[0]).items() if isinstance(value, np.ndarray)]
        whole = replace(parts[0], **{name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays})
        steps = [() if self.from_scratch else found.steps for found in pool.found]
        return EventLearner(pool, whole.take([members[0] for members in pool.members]), steps)

    def _read(
        self, sources: Sequence[Source], parts: list[Candidates]
    ) -> Iterator[tuple[Anchor, Document, list[tuple[int, int, int, Hashable, Found]]]]:
        """Each note with its candidate words, whose features are added to `parts` in the same order."""
        for first in range(0, len(sources), _NOTES_AT_ONCE):
            some = sources[first : first + _NOTES_AT_ONCE]
            drafts = self.extractor.select([Document.of(each.text, procedure=each.procedure) for each in some])
            if self.procedure == GENERIC:
                # The run read these as generic, and so they were labelled.
                newer = {name for name, each in self.extractor.procedures.items() if was_generic(each)}
                drafts = [replace(each, procedure=GENERIC) if each.procedure in newer else each for each in drafts]
            notes = [each for each in zip(some, drafts) if each[1].procedure == self.procedure and each[1].narrative]
            candidates = self.extractor.candidates([draft for _, draft in notes]).get(self.procedure) if notes else None
            if not candidates:
                continue
            parts.append(candidates)
            words = np.column_stack([candidates.sentence, candidates.start, candidates.end])
            for (source, draft), own in zip(notes, np.split(words, candidates.note.searchsorted(range(1, len(notes))))):
                sentences, items = draft.document.sentences, []
                for index, start, end in own.tolist():
                    identity = sentences[index].words, sentences[index].starts.index(start)
                    items.append((index, start, end, identity, source.found.get(start) or Found()))
                narrative = sentences[draft.narrative[0]].start, sentences[draft.narrative[-1]].end
                yield Anchor(source.id, source.text, narrative), draft.document, items


class EventLearner:
    def __init__(self, pool: Pool, candidates: Candidates, run_steps: Sequence[tuple[str, ...]]) -> None:
        """`candidates` and `run_steps` have a row a wording."""
        self.pool, self._run_steps = pool, run_steps
        firsts = map(pool.first, range(len(pool.members)))
        self.kin = number(pool.anchors[item.document].text[item.start : item.end].lower() for item in firsts)
        self._candidates, self._label_value = candidates, LabelValue(candidates.keys, pool)

    def fit(self, training_labels: TrainingLabels) -> Predictions:
        few = distinct(self.pool, training_labels, _MOST_LABELS)
        scored = self._correction(few)(self._candidates) if few else self._candidates
        probabilities, types = np.exp(scored.scores), np.exp(scored.type_scores)
        steps, names, step_ids = np.exp(scored.step_scores), scored.procedure.labels, scored.procedure.step_ids
        is_action = types.argmax(1) == len(STEPLESS)
        chosen = types.argmax(1) + is_action * steps.argmax(1)

        def suggest(wording: int) -> EventLabel:
            name, negated = names[chosen[wording]], bool(chosen[wording] and scored.negation[wording] > 0)
            if name in STEPLESS:
                return EventLabel(name, (), negated)
            # The run has read "the mesoappendix and appendix were stapled" as two steps, which scores cannot say.
            joined = self._run_steps[wording] if name in self._run_steps[wording] else (name,)
            return EventLabel(ACTION, tuple(step for step in step_ids if step in joined), negated)

        return Predictions(
            suggest,
            confidence=probabilities[np.arange(len(chosen)), chosen],
            margins=(margin(types.max(1)), np.where(is_action, margin(steps.max(1)), np.inf)),
            label_value=self._label_value(probabilities, self.pool.wording[list(few)]),
            matters=(chosen > 0).astype(float),
            trained_on=frozenset(training_labels),
        )

    def misclassified(self, training_labels: TrainingLabels) -> tuple[list[int], list[int]]:
        few = list(distinct(self.pool, training_labels, _MOST_LABELS).items())
        wrong_types, wrong_steps = [], []
        for fold in range(_FOLDS if len(few) >= _FOLDS else 0):
            held = dict(few[fold::_FOLDS])
            correction = self._correction({item: label for item, label in few if item not in held})
            scored = correction(self._candidates.take(self.pool.wording[list(held)]))
            guesses = zip(scored.type_scores.argmax(1).tolist(), scored.step_scores.argmax(1).tolist())
            for (item, label), (event_type, step) in zip(held.items(), guesses):
                assert isinstance(label, EventLabel)
                if events.TYPES[event_type] != label.event_type:
                    wrong_types.append(item)
                if label.steps and scored.procedure.step_ids[step] not in label.steps:
                    wrong_steps.append(item)
        return wrong_types, wrong_steps

    def _correction(self, training_labels: TrainingLabels) -> Correction:
        labels = [label for label in training_labels.values() if isinstance(label, EventLabel)]
        return Correction.fit(self._candidates.take(self.pool.wording[list(training_labels)]), labels)
