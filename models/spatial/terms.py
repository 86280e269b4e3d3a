"""Find the names of the vocabulary in use. The shipped one needs no search, since a model's lexicon has its names."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, ranges
from ..concepts import Vocabulary
from ..concepts.entries import Rank
from ..concepts.words import STOP_WORDS, literal, split
from ..text.plurals import plurals, singular
from .batch import ANATOMY, DISORDER, Batch, Spans

LONGEST_TERM = 8
"""In words."""
_EITHER = -1
_INSIDE_A_TERM = STOP_WORDS | {"a", "-", "'s", "'", "/"}


class Terms(NamedTuple):
    own: Spans
    """The user's own terms. One that the user gave no kind has a kind of -1."""
    others: Spans


class TermFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._is_in_a_name = lru_cache(1 << 16)(self._has_word)
        self._look_up = lru_cache(1 << 17)(self._find)

    def __call__(self, batch: Batch) -> Terms:
        words = [word.lower() for word in batch.distinct]
        is_inside = np.array([word in _INSIDE_A_TERM for word in words])[batch.numbers]
        is_named = np.array([self._is_in_a_name(word) for word in words])[batch.numbers]
        is_end = is_named & (~is_inside | (np.array(words) == "a")[batch.numbers])
        starts = np.flatnonzero(is_named & ~is_inside)
        stops = np.minimum(batch.following(~is_named & ~is_inside)[starts], starts + LONGEST_TERM)
        owners, lasts = ranges(starts, stops)
        found: dict[bool, list[tuple[int, int, int]]] = {True: [], False: []}
        for first, last in zip(starts[owners][is_end[lasts]].tolist(), lasts[is_end[lasts]].tolist()):
            if term := self._look_up(" ".join(batch.lowered[first : last + 1])):
                kind, is_own = term
                found[is_own].append((first, last, kind))
        own, others = (Spans.of([np.array(found[is_own], np.intp).reshape(-1, 3)]) for is_own in (True, False))
        # A large vocabulary has a disorder for "can" and "well".
        is_word_of_its_own = (others.last > others.first) | ((batch.group == 0) & ~batch.everyday)[others.first]
        return Terms(own, others[is_word_of_its_own])

    def _has_word(self, written: str) -> bool:
        def is_listed(word: str) -> bool:
            listed = self._vocabulary.words(word[0])
            return any(form in listed for form in (word, singular(word), *plurals(word)))

        parts = split(written)
        return bool(parts) and all(map(is_listed, parts))

    def _find(self, text: str) -> tuple[int, bool] | None:
        """The kind of the name that the text is, and whether it is the user's own."""
        text = text.replace(" 's", "'s")
        key = self._vocabulary.thesaurus.key(text)
        hits = [
            (kind, rank)
            for kind, space in ((DISORDER, "disorder"), (ANATOMY, "anatomy"))
            for row, rank in self._vocabulary.find(space, key)
            # A key ignores the order of words, and "a drop on my foot" is no foot drop.
            if literal(split(text)) in (literal(split(name)) for name in self._vocabulary.names(row))
        ]
        if own := {kind for kind, rank in hits if rank == Rank.OWN}:
            return own.pop() if len(own) == 1 else _EITHER, True
        return (hits[0][0], False) if hits else None


def with_own_terms(batch: Batch, mentions: Spans, own: Spans) -> Spans:
    """The mentions, with each of the user's terms in place of those that cover only a part of it.

    Mentions that cover all of it stay, so that "left knee pain" keeps its site. A single word that the model has in its
    lists is left to the model, which knows that "cold water" is no cold.
    """
    own = own[(own.last > own.first) | (batch.group[own.first] == 0)]
    kinds, taken = mentions.kinds_by_place(batch) - 1, np.zeros(len(batch.places), bool)
    is_content = ~batch.has("article my their of locative directional stop")
    added = []
    for first, last, kind in sorted(own.table.tolist(), key=lambda term: (term[0] - term[1], term[0])):
        places = slice(first, last + 1)
        if not taken[places].any() and not _is_covered(kinds[places][is_content[places]], kind):
            taken[places] = True
            added.append((first, last, _likelier_kind(batch, kinds, first) if kind == _EITHER else kind))
    owners, places = ranges(mentions.first, mentions.last + 1)
    displaced: Flags = np.bincount(owners[taken[places]], minlength=len(mentions)) > 0
    return mentions[~displaced].merge(Spans.of([np.array(added, np.intp).reshape(-1, 3)]))


def _is_covered(kinds: np.ndarray, kind: int) -> bool:
    if kind == ANATOMY:
        return bool((kinds == ANATOMY).all())
    return bool((kinds >= 0).all() and (kind == _EITHER or (kinds != ANATOMY).any()))


def _likelier_kind(batch: Batch, kinds: np.ndarray, first: int) -> int:
    """A term of no kind is a site where it locates a complaint, as in "pain in my snuffbox"."""
    before = first - 1
    while batch.has_at(before, "article my their left right"):
        before -= 1
    return ANATOMY if batch.has_at(before, "locative") and kinds[before - 1] >= 0 else DISORDER
