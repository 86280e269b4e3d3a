"""Gather contexts round representatives. A context is only ever compared with those, so no chain can form."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from .contexts import shingles
from .minhash import band_keys, jaccard

THRESHOLD = 0.6
_CHUNK = 1024
_FULL_BAND = 16
"""A band that this many representatives share says little, and to verify them all would take quadratic time."""


class Assignment(NamedTuple):
    representative: int
    """The place of the representative among the contexts; for a representative, its own."""
    similarity: float


def cluster(contexts: Iterable[tuple[int, str]]) -> Iterator[Assignment]:
    """`contexts` are (block, folded sentence), a block at a time, and within it the most frequent first.

    Each joins the closest representative of its block that is within THRESHOLD, or else becomes one.
    """
    current = None
    representatives: dict[int, frozenset[int]] = {}
    bands: dict[int, list[int]] = {}
    for place, (block, own, keys) in enumerate(_sketch(iter(contexts))):
        if block != current:
            current, representatives, bands = block, {}, {}
        candidates = sorted(set().union(*filter(None, map(bands.get, keys))))
        similarities = [jaccard(own, representatives[other]) for other in candidates]
        if (closest := max(similarities, default=0)) >= THRESHOLD:
            yield Assignment(candidates[similarities.index(closest)], closest)
            continue
        representatives[place] = own
        for key in keys:
            if len(band := bands.setdefault(key, [])) < _FULL_BAND:
                band.append(place)
        yield Assignment(place, 1.0)


def _sketch(contexts: Iterator[tuple[int, str]]) -> Iterator[tuple[int, frozenset[int], list[int]]]:
    while chunk := list(islice(contexts, _CHUNK)):
        sets = [shingles(words.split()) for _, words in chunk]
        yield from zip((block for block, _ in chunk), sets, band_keys(sets).tolist())
