"""An event model: classifiers, the corrections that users' labels added, and its stored form."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from msgspec.structs import replace

from ..arrays import Indices
from ..errors import SitusError
from ..event_types import STEPLESS
from ..learning.card import Card
from ..learning.features import Keys
from ..learning.linear import Linear
from ..learning.storage import STARTERS, StoredModel
from ..text.vectors import check_vectors, vectors_fingerprint
from .classifiers import Classifiers
from .correction import Correction, correction_features
from .features import argument_vectors, note_features
from .lexicon import Lexicon
from .mentions import Mentions
from .order import decode
from .paper import PaperClassifiers
from .procedure import GENERIC, Procedure, Procedures, built_in_procedures, was_generic
from .remembered import Remembered
from .scores import normalize
from .steps.model import StepModel
from .word_scores import WordScores

STARTER = STARTERS["events"]
_LEAST = 1e-7
_SURELY_NOTHING = np.log(0.95)


@dataclass(frozen=True)
class EventModel:
    """With no classifiers it knows nothing, and every type is as likely as another."""

    classifiers: Classifiers | PaperClassifiers | None = None
    steps: StepModel | None = None
    """If it has one, the classifiers give only types and phases. It takes some hundreds of labelled sentences."""
    corrections: tuple[Correction, ...] = ()
    known: Keys = field(default_factory=lambda: np.zeros(0, np.uint32))
    """The hashes of words that are candidates however they are parsed."""
    lexicon: Lexicon = field(default_factory=Lexicon.current)
    remembered: Remembered = field(default_factory=Remembered)

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.classifiers, PaperClassifiers)

    def knows(self, procedure: Procedure) -> bool:
        """Whether labels taught it the procedure's steps."""
        if self.steps:
            return self.steps.wording.knows(procedure)
        return self.classifiers is not None and self.classifiers.knows(procedure)

    def read(self, procedures: Procedures, mentions: Mentions) -> Iterator[WordScores]:
        """The scores in the notes of each procedure in a batch."""
        if not len(mentions):
            return
        corrects_generic = any(each.procedure == GENERIC for each in self.corrections)
        groups = list(_by_procedure(procedures, mentions))
        phases = self.read_phases(mentions) if self.steps or corrects_generic else None
        corrected = self._corrected(mentions, phases) if phases and corrects_generic else None
        if self.steps and phases:
            all_scored = self.steps.read(procedures, mentions, phases, groups)
        else:
            all_scored = (self._classify(procedure, mentions, occurrences) for procedure, occurrences in groups)
        for scored in all_scored:
            if phases and corrected and was_generic(scored.procedure):
                scored = scored.changed_like(phases, corrected)
            # Last, so that a correction meets the scores that it was fitted on.
            yield self._corrected(mentions, scored)

    def read_phases(self, mentions: Mentions) -> WordScores:
        """All the notes as if they were generic, whose steps are the phases."""
        return self._classify(built_in_procedures()[GENERIC], mentions, np.arange(len(mentions)))

    def _classify(self, procedure: Procedure, mentions: Mentions, occurrences: Indices) -> WordScores:
        if self.classifiers:
            scores = self.classifiers.scores(procedure, mentions, occurrences)
        else:
            scores = np.zeros((len(occurrences), len(procedure.labels)), np.float32)
            scores[:, len(STEPLESS) :] -= np.log(len(procedure.steps))
        scores = normalize(scores)
        if not self.is_baseline:
            likely = np.flatnonzero(scores[:, 0] < _SURELY_NOTHING)
            alone = np.exp(scores[likely], dtype=np.float64) + _LEAST
            scores[likely] = np.log(decode(procedure, alone, mentions.note[occurrences[likely]]))
        negation = mentions.assertions.negation[mentions.word[occurrences]]
        return WordScores(procedure, occurrences, scores, negation)

    def _corrected(self, mentions: Mentions, scored: WordScores) -> WordScores:
        procedure, occurrences, scores, negation, _ = scored
        if corrections := [each for each in self.corrections if each.procedure == procedure.name]:
            keys = note_features(procedure.name, mentions, occurrences)
            features = correction_features(keys, argument_vectors(mentions, mentions.word[occurrences]))
            for correction in corrections:
                scores, negation = correction.correct(procedure, features, scores, negation)
        return scored._replace(scores=scores, negation=negation)

    def store(self, card: Card) -> StoredModel:
        arrays = {"known": self.known} | self.lexicon.to_arrays() | self.remembered.to_arrays()
        for part in (self.classifiers, self.steps):
            arrays |= part.to_arrays() if part else {}
        for index, correction in enumerate(self.corrections):
            arrays |= correction.linear.to_arrays(f"correction{index}")
        card = replace(
            card,
            features=self.classifiers.name if self.classifiers else None,
            corrections=tuple(correction.procedure for correction in self.corrections),
            word_vectors=vectors_fingerprint(),
        )
        return StoredModel.of("events", card, arrays)

    @classmethod
    def load(cls, stored: StoredModel) -> Self:
        check_vectors(stored.card.word_vectors)
        try:
            arrays = stored.arrays()
            kind = {None: None, "situs": Classifiers, "paper": PaperClassifiers}[stored.card.features]
            corrections = tuple(
                Correction(procedure, Linear.from_arrays(arrays, f"correction{index}"))
                for index, procedure in enumerate(stored.card.corrections)
            )
            return cls(
                classifiers=kind and kind.from_arrays(arrays),
                steps=StepModel.from_arrays(arrays),
                corrections=corrections,
                known=arrays["known"],
                remembered=Remembered.from_arrays(arrays),
                lexicon=Lexicon.from_arrays(arrays),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise SitusError("The events model is not one that this Situs can read. Train it again.") from error


def _by_procedure(procedures: Procedures, mentions: Mentions) -> Iterator[tuple[Procedure, Indices]]:
    names = np.array([draft.procedure or "" for draft in mentions.drafts])
    for name in dict.fromkeys(names.tolist()):
        if len(occurrences := np.flatnonzero((names == name)[mentions.note])):
            yield procedures[name], occurrences
