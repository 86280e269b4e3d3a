"""Finds, for a batch of texts, the concept that means the same and the one that the text is a kind of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..words import Words
from .encoder import Terms, encoder, to_unit
from .features import CANDIDATES, Comparison, compare, features
from .guards import TermClass
from .index import MeaningIndex, Standing
from .ranker import ranker

LONGEST_TEXT = 10
# A name is broader than a text that has each of its terms, or a term at this cosine from it.
_WITHIN = 0.85
# Texts are compared so many at a time, which keeps their arrays in the processor's cache.
_CHUNK = 96


class Nearest(NamedTuple):
    """`same` is the row of the likeliest concept. `broader` is one with a name of `broader_terms`, all in the text."""

    same: int | None = None
    probability: float = 0.0
    broader: int | None = None
    broader_terms: int = 0


def search(index: MeaningIndex, texts: Sequence[Words]) -> list[Nearest]:
    found = [Nearest()] * len(texts)
    for positions, terms in encoded(texts):
        pairs = compare(index, terms, index.nearest(to_unit(terms.sums()), CANDIDATES))
        for position, nearest in zip(positions, _choose(pairs)):
            found[position] = nearest
    return found


def encoded(texts: Sequence[Words]) -> Iterator[tuple[list[int], Terms]]:
    """Groups of texts with one number of distinct terms: their positions, and their terms with a row for each text."""
    numbers: dict[str, int] = {}
    by_length: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
    for position, text in enumerate(texts):
        distinct = [numbers.setdefault(term, len(numbers)) for term in dict.fromkeys(text)]
        if 0 < len(distinct) <= LONGEST_TEXT:
            by_length[len(distinct)][position] = distinct
    if not by_length:
        return
    terms = encoder().encode(list(numbers))
    for group in by_length.values():
        positions, rows = list(group), np.array(list(group.values()))
        for start in range(0, len(group), _CHUNK):
            yield positions[start : start + _CHUNK], terms.take(rows[start : start + _CHUNK])


def _choose(pairs: Comparison) -> Iterator[Nearest]:
    probabilities = np.zeros(pairs.rows.shape)
    if pairs.verdict.may_be_same.any():
        probabilities[pairs.verdict.may_be_same] = ranker().probabilities(features(pairs))
    lengths = (pairs.name.weights > 0).sum(0)
    is_within = pairs.verdict.may_be_broader & (pairs.name.nearest.min(0) >= _WITHIN) & (lengths > 1)
    # Swollen salivary glands are no "swollen glands".
    is_within &= pairs.verdict.lost & pairs.name.classes_of() & TermClass.SITE == 0
    closeness = pairs.cosines * (is_within & (pairs.standings & Standing.RELATED == 0))
    for text, (same, broader) in enumerate(zip(probabilities.argmax(1).tolist(), closeness.argmax(1).tolist())):
        yield Nearest(
            same=pairs.rows.item(text, same) if probabilities[text, same] else None,
            probability=probabilities.item(text, same),
            broader=pairs.rows.item(text, broader) if closeness[text, broader] > 0 else None,
            broader_terms=lengths.item(text, broader),
        )
