"""The words of a batch's distinct sentences, end to end, as arrays."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property, reduce
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from ..learning.features import Keys, hashes
from ..text.parsing import ROOT, Parses, Words
from ..text.vectors import word_vectors
from .lexicon import TOPICS, lower

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

NOTHING = -1
_FEW = 24
"""Up to this many comparisons are quicker than a binary search."""
_TOPIC_OF = {word: key for key, words in zip(hashes(TOPICS).tolist(), TOPICS.values()) for word in words}


def among(column: Keys, strings: str | frozenset[str]) -> Flags:
    """Where a column of hashes holds one of a set of words, or of those that a string lists."""
    wanted = _sorted_hashes(strings)
    if len(wanted) <= _FEW:
        return reduce(np.logical_or, (column == key for key in wanted))
    return wanted.take(wanted.searchsorted(column), mode="clip") == column


@cache
def _sorted_hashes(strings: str | Collection[str]) -> Keys:
    return np.sort(hashes(strings.split() if isinstance(strings, str) else strings))


class WordTable:
    """Every array has an entry a word and a last one, `nothing`, for the head of a root or the object of no verb.

    `nothing` is -1, so any array of words can index any other.
    """

    def __init__(self, sentences: Sequence[Words], parses: Parses) -> None:
        parsed = [parses[words] for words in sentences]
        sizes = np.array([*map(len, sentences), 1])
        self.bounds = np.cumsum(sizes) - sizes
        """Where each sentence starts, and then where the last one ends."""
        self.words = lower([*chain.from_iterable(sentences), ""])
        self.lemmas = [*chain.from_iterable(parse.lemmas for parse in parsed), ""]
        self.index = np.arange(len(self.words))
        self.first, self.last = np.repeat(self.bounds, sizes), np.repeat(self.bounds + sizes - 1, sizes)
        self.form, self.lemma = hashes(self.words), hashes(self.lemmas)
        self.tag = hashes(chain(*(parse.xpos for parse in parsed), [""]))
        self.relation = hashes(chain(*(parse.relations for parse in parsed), [""]))
        heads = np.fromiter(chain(*(parse.heads for parse in parsed), [ROOT]), np.int64)
        self.head = np.where(heads == ROOT, NOTHING, heads + self.first)
        self.vector = word_vectors().rows(self.words)
        self.is_verb = among(self.tag, "VB VBD VBG VBN VBP VBZ")
        self.is_content_verb = self.is_verb & ~among(self.lemma, "be have")
        by_form, by_lemma = (
            np.fromiter(map(_TOPIC_OF.get, words, repeat(0)), np.uint32) for words in (self.words, self.lemmas)
        )
        self.topic = np.where(by_form, by_form, by_lemma)

    def beside(self, words: Indices, offset: int | Indices) -> Indices:
        """The word so many places on, within the sentence."""
        there = words + offset
        inside = (there >= self.first[words]) & (there <= self.last[words])
        return np.where(inside & (words != NOTHING), there, NOTHING)

    def child(self, chosen: Flags | str, *, last: bool = False) -> Indices:
        """Each word's first dependent among the chosen words, or among those with the relations that a string lists."""
        children = np.flatnonzero(among(self.relation, chosen) if isinstance(chosen, str) else chosen)
        children = children if last else children[::-1]
        found = np.full(len(self.index), NOTHING)
        found[self.head[children]] = children
        found[NOTHING] = NOTHING
        return found

    def latest(self, chosen: Flags) -> Indices:
        """For each word, the nearest chosen one before it in its sentence."""
        found = np.roll(np.maximum.accumulate(np.where(chosen, self.index, NOTHING)), 1)
        found[0] = NOTHING
        return np.where(found >= self.first, found, NOTHING)

    def soonest(self, chosen: Flags) -> Indices:
        """For each word, the nearest chosen one after it in its sentence."""
        found = np.roll(np.minimum.accumulate(np.where(chosen, self.index, len(chosen))[::-1])[::-1], -1)
        found[NOTHING] = NOTHING
        return np.where(found <= self.last, found, NOTHING)

    @cached_property
    def subject(self) -> Indices:
        """A word's own subject, or the one that it shares: "the duct was clipped and *divided*"."""
        subject = self.child("nsubj nsubj:pass")
        subject = np.where(among(self.relation, "acl acl:relcl amod"), self.head, subject)
        shares = among(self.relation, "conj xcomp advcl parataxis")
        for _ in range(3):
            subject = np.where(shares, either(subject, subject[self.head]), subject)
        return subject

    @cached_property
    def object(self) -> Indices:
        return either(self.child("obj"), self.child("nmod"))

    @cached_property
    def oblique(self) -> Indices:
        return self.child("obl obl:agent")

    @cached_property
    def last_oblique(self) -> Indices:
        return self.child("obl obl:agent", last=True)

    @cached_property
    def theme(self) -> Indices:
        """What is acted on: the object, or else the subject."""
        return either(self.object, self.subject)


def either(*choices: Indices) -> Indices:
    """For each row, the first choice that is a word."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = np.where(chosen == NOTHING, choice, chosen)
    return chosen
