"""Small static word vectors, which let a classifier carry what it learned of "stapled" over to "clipped"."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import SitusError
from ...fingerprints import fingerprint

_FILE = Path(__file__).with_name("vectors.npz")
_VERSION_1 = "2f12982bd2de50e3"
"""The vectors of the models whose card names none."""


class WordVectors:
    """Unit vectors for lower-case words. Row 0 is all zeros, and stands for every unknown word."""

    def __init__(self) -> None:
        with np.load(_FILE) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            table = np.pad(stored["vectors"], ((1, 0), (0, 0)))
        self.table: NDArray[np.float32] = np.divide(table, 127, dtype=np.float32)
        self.index = {word: row for row, word in enumerate(words, 1)}

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.index.get, words, repeat(0)), np.int64)


@cache
def word_vectors() -> WordVectors:
    return WordVectors()


@cache
def vectors_fingerprint() -> str:
    """What a model's card says of the vectors, which all models share and are too large to copy into each."""
    return fingerprint(_FILE.read_bytes())


def check_vectors(trained_with: str | None) -> None:
    if (trained_with or _VERSION_1) != vectors_fingerprint():
        raise SitusError("The model was trained with other word vectors than this Situs has. Train it again.")
