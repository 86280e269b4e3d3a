"""Small static word vectors, which let a classifier carry what it learned of "stapled" over to "clipped"."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class WordVectors:
    """Unit vectors for lower-case words. Row 0 is all zeros, and stands for every unknown word."""

    def __init__(self) -> None:
        with np.load(Path(__file__).with_name("vectors.npz")) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            table = np.pad(stored["vectors"], ((1, 0), (0, 0)))
        self.table: NDArray[np.float32] = np.divide(table, 127, dtype=np.float32)
        self.index = {word: row for row, word in enumerate(words, 1)}

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.index.get, words, repeat(0)), np.int64)


@cache
def word_vectors() -> WordVectors:
    return WordVectors()
