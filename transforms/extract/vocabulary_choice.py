"""The vocabulary that a job was told to use. Apart from choices.py, so that `situs notes` need not import it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from ...models.concepts import Normalizer, Vocabulary
from ..io import files
from .choices import check_same


@dataclass(frozen=True)
class VocabularyChoice:
    """Each worker maps the vocabulary into memory, and checks that it is the launcher's."""

    folder: str | None
    fingerprint: str

    @classmethod
    def of(cls, folder: str | Path | None) -> Self:
        folder = files.absolute(folder) if folder else None
        return cls(folder, _open(folder).fingerprint)

    def load(self) -> Normalizer:
        return _normalizer(self)


def _open(folder: str | None) -> Vocabulary:
    return Vocabulary.open(files.local_folder(folder) if folder else None)


@lru_cache(2)
def _normalizer(choice: VocabularyChoice) -> Normalizer:
    vocabulary = _open(choice.folder)
    check_same("vocabulary", choice.fingerprint, vocabulary.fingerprint)
    return Normalizer(vocabulary)
