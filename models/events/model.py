"""An event model: classifiers, the corrections that users' labels added, and its stored form."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace

from ..arrays import Indices
from ..errors import SitusError
from ..event_types import STEPLESS
from ..learning.card import Card
from ..learning.features import Keys
from ..learning.linear import Linear, Scores
from ..learning.storage import StoredModel
from ..text.vectors import check_vectors, vectors_fingerprint
from .classifiers import Classifiers
from .correction import Correction, correction_features
from .features import argument_vectors, note_features
from .lexicon import Lexicon
from .mentions import Mentions
from .order import decode
from .paper import PaperClassifiers
from .procedure import Procedure
from .scores import normalize

STARTER = Path(__file__).with_name("starter")
_LEAST = 1e-7
_SURELY_NOTHING = np.log(0.95)


@dataclass(frozen=True)
class EventModel:
    """With no classifiers it knows nothing, and every type is as likely as another."""

    classifiers: Classifiers | PaperClassifiers | None = None
    corrections: tuple[Correction, ...] = ()
    known: Keys = field(default_factory=lambda: np.zeros(0, np.uint32))
    """The hashes of words that are candidates however they are parsed."""
    lexicon: Lexicon = field(default_factory=Lexicon.current)

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.classifiers, PaperClassifiers)

    def scores(self, procedure: Procedure, mentions: Mentions, occurrences: Indices) -> tuple[Scores, Scores]:
        """Log probabilities over `procedure.labels`, and the log odds of negation, in notes of one procedure."""
        if self.classifiers:
            scores = self.classifiers.scores(procedure, mentions, occurrences)
        else:
            scores = np.zeros((len(occurrences), len(procedure.labels)), np.float32)
            scores[:, len(STEPLESS) :] -= np.log(len(procedure.steps))
        negation = mentions.assertions.negation[mentions.word[occurrences]]
        scores = normalize(scores)
        if not self.is_baseline:
            likely = np.flatnonzero(scores[:, 0] < _SURELY_NOTHING)
            alone = np.exp(scores[likely], dtype=np.float64) + _LEAST
            scores[likely] = np.log(decode(procedure, alone, mentions.note[occurrences[likely]]))
        # After the decoding, so that a correction meets the scores that it was fitted on.
        if corrections := [each for each in self.corrections if each.procedure == procedure.name]:
            features = correction_features(
                note_features(procedure, mentions, occurrences), argument_vectors(mentions, mentions.word[occurrences])
            )
            for correction in corrections:
                scores, negation = correction.correct(procedure, features, scores, negation)
        return scores, negation

    def store(self, card: Card) -> StoredModel:
        arrays = {"known": self.known} | self.lexicon.to_arrays()
        arrays |= self.classifiers.to_arrays() if self.classifiers else {}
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
            return cls(kind and kind.from_arrays(arrays), corrections, arrays["known"], Lexicon.from_arrays(arrays))
        except (KeyError, TypeError, ValueError) as error:
            raise SitusError("The events model is not one that this Situs can read. Train it again.") from error
