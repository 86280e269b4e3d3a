"""A trained relations model: a lexicon, one of the two methods, and the classifiers of status."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from ..errors import SitusError
from ..learning import memory
from ..learning.card import Card
from ..learning.storage import STARTERS, StoredModel
from ..text.vectors import check_vectors, vectors_fingerprint
from . import version_1
from .joint import JointMethod
from .lexicon import Lexicon
from .paper import PaperMethod
from .remembered import SentenceMemory
from .status import StatusModel

STARTER = STARTERS["relations"]
FEATURE_VERSION = 2

Method = JointMethod | PaperMethod
METHODS: dict[str, type[Method]] = {"situs": JointMethod, "paper": PaperMethod}


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    method: Method
    status: StatusModel
    remembered: SentenceMemory = field(default_factory=SentenceMemory)

    @classmethod
    def read(cls, folder: Path | str | None = None) -> Self:
        """A folder that `situs train` wrote, or the starter."""
        return cls.of(StoredModel.read(folder or STARTER, "relations"))

    @classmethod
    def of(cls, stored: StoredModel) -> Self:
        if stored.card.feature_version not in (1, FEATURE_VERSION):
            raise SitusError("The relations model was trained by another version of Situs. Train it again.")
        check_vectors(stored.card.word_vectors)
        try:
            arrays = stored.arrays()
            if stored.card.feature_version == 1:
                starter = cls.read()
                arrays = version_1.upgraded(arrays, starter.lexicon, starter.status)
            method = METHODS[stored.card.features or ""].from_arrays(arrays)
            remembered = memory.from_arrays(arrays, "remembered", SentenceMemory)
            return cls(Lexicon(arrays), method, StatusModel.from_arrays(arrays), remembered)
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise SitusError("The relations model is incomplete. Train or copy it again.") from error

    def store(self, card: Card) -> StoredModel:
        features = next(name for name, method in METHODS.items() if isinstance(self.method, method))
        card = replace(card, features=features, feature_version=FEATURE_VERSION, word_vectors=vectors_fingerprint())
        return StoredModel.of(
            "relations",
            card,
            self.lexicon.arrays
            | self.method.to_arrays()
            | self.status.to_arrays()
            | memory.to_arrays("remembered", self.remembered),
        )
