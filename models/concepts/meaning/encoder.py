"""A vector and a weight for any term. A name's vector is the weighted sum of those of its terms."""

import hashlib
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .guards import TermClass, term_classes

FOLDER = Path(__file__).with_name("weights")
DIMENSIONS = 128
NGRAM_BUCKETS = 1 << 14
UNIT = 127
"""The length of a stored vector. Sums of products of such integers are exact, so no result depends on its batch."""
WEIGHT_UNIT = 32
_SHORTEST_GUESS = 5


class Terms(NamedTuple):
    """Arrays with one entry a term. `classes` are bits of `guards.TermClass`."""

    vectors: NDArray[np.int8]
    weights: NDArray[np.uint8]
    classes: NDArray[np.uint16]

    def take(self, rows: NDArray[np.integer]) -> "Terms":
        return Terms(self.vectors.take(rows, axis=0), self.weights.take(rows), self.classes.take(rows))

    def sums(self) -> NDArray[np.float32]:
        """For terms that are laid out as a row for each name, the vector of each name."""
        return (self.weights[:, None, :].astype(np.float32) @ self.vectors.astype(np.float32))[:, 0]


def ngram_buckets(term: str) -> list[int]:
    marked = f"<{term}>".encode()
    return [zlib.crc32(marked[start : start + 4]) % NGRAM_BUCKETS for start in range(max(len(marked) - 3, 1))]


def to_unit(vectors: NDArray[np.floating]) -> NDArray[np.int8]:
    lengths = np.linalg.norm(vectors.astype(np.float64), axis=-1, keepdims=True)
    return np.rint(vectors * (UNIT / np.maximum(lengths, 1e-9))).astype(np.int8)


class Encoder:
    def __init__(self) -> None:
        terms = (FOLDER / "terms.txt").read_text(encoding="utf-8").split()
        self._rows = dict(zip(terms, range(len(terms))))
        self._vectors, self._weights, self._ngrams = (
            np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r")) for name in ("vectors", "weights", "ngrams")
        )
        self._unknown_weight = int(np.quantile(self._weights, 0.75))
        self.digest = hashlib.sha256(self._weights.tobytes()).hexdigest()[:16]

    def encode(self, terms: Sequence[str]) -> Terms:
        """A term that the encoder never saw takes its direction from its runs of four letters."""
        rows = np.array([self._rows.get(term, -1) for term in terms], np.intp)
        vectors, weights = self._vectors[rows], self._weights[rows]
        classes = np.array([term_classes(term) for term in terms], np.uint16)
        if len(unknown := np.flatnonzero(rows < 0)):
            sums = [self._ngrams[ngram_buckets(terms[i])].sum(0, dtype=np.float32) for i in unknown.tolist()]
            vectors[unknown], weights[unknown] = to_unit(np.array(sums)), self._unknown_weight
            # A short one is an abbreviation, whose letters say nothing. Like a number, it stands only for itself.
            is_short = np.array([len(terms[i]) < _SHORTEST_GUESS for i in unknown.tolist()])
            classes[unknown] |= np.where(is_short, TermClass.NUMBER, TermClass.UNKNOWN).astype(np.uint16)
        return Terms(vectors, weights, classes)


@cache
def encoder() -> Encoder:
    return Encoder()


@cache
def weights_digest() -> str:
    """Of the encoder and the ranker. Training changes every file, so the small ones stand for all."""
    return hashlib.sha256(b"".join((FOLDER / name).read_bytes() for name in ("weights.npy", "ranker.json"))).hexdigest()
