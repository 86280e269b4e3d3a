"""Corrects a word that is neither English nor in the vocabulary."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..arrays import totals
from .plurals import singular

# Shorter words are one edit from too many others, and are often abbreviations.
_SHORTEST, _LONGEST = 4, 30
_SUGGESTIONS = 4
# Of the vocabulary's words with one initial, only so many are searched, so that time does not grow with its size.
_MOST_TARGETS = 4000
_SPACE_COST = 1.1
_LETTER_BITS = np.array([1 << code % 32 for code in range(128)], np.uint32)
_LENGTH_BITS = np.array([((1 << length) - 1) << 32 for length in range(_LONGEST + 3)], np.uint64)
"""The low and the high half of a signature of `_Targets`."""
_SOUNDS = [
    (re.compile(a), b) for a, b in [("ph", "f"), ("c(?=[eiy])|z", "s"), ("ck|ch|[cq]", "k"), (r"\B[aeiouyh]", "")]
]
_DOUBLED = re.compile(r"(.)(?=\1)")
# One or two edits turn these into their opposites, which is never a slip of spelling.
_OPPOSED = re.compile("hyper|hypo|micro|macro|brady|tachy|abduct|adduct|intra|inter|extra|endo|exo")
# An unknown word with such an ending is more likely a disease that the vocabulary lacks than a slip for another word.
_ENDING = re.compile("(?:oma|itis|osis|algia|pathy|ectomy|otomy)$")
# English makes new words with these endings, and no word list has them all: "tenseness", "spaciness", "tensing".
_DERIVED = re.compile("(.{3,})(ness|less|ish|ing|ed)$")


@lru_cache(maxsize=1 << 13)
def sound(word: str) -> str:
    for pattern, replacement in _SOUNDS:
        word = pattern.sub(replacement, word)
    return _DOUBLED.sub("", word)


def is_opposed(word: str, other: str) -> bool:
    """Whether two near words differ in a beginning or an ending that carries their meaning."""
    if (prefix := _OPPOSED.match(word)) and not other.startswith(prefix[0]) and _OPPOSED.match(other):
        return True
    return bool(_ENDING.search(word)) and OSA.distance(other[-4:], word[-4:]) >= 2


class Speller:
    """`english` has each ordinary word's rank by frequency. `familiar` words are those that lay writers use of the
    body, and are the likeliest to be meant. `medical` gives the vocabulary's words with an initial, each with its row
    and its number of uses. `stop_words` may run into the word after them: "myknee".
    """

    def __init__(
        self,
        *,
        english: Mapping[str, int],
        familiar: Iterable[str],
        medical: Callable[[str], Mapping[str, tuple[int, int]]] = lambda _: {},
        stop_words: Container[str] = (),
    ) -> None:
        self._english, self._familiar = english, frozenset(familiar)
        self._medical, self._stop_words = medical, stop_words
        self._targets = lru_cache(maxsize=64)(self._with_initial)
        self.is_known = lru_cache(maxsize=1 << 16)(self._is_known)
        self.suggest = lru_cache(maxsize=1 << 15)(self._suggest)

    def is_familiar(self, word: str) -> bool:
        return singular(word) in self._familiar

    def is_medical(self, word: str) -> bool:
        return word in self._familiar or word in self._medical(word[0])

    def familiar_words(self, initial: str) -> list[str]:
        """In alphabetical order."""
        return self._familiar_by_initial.get(initial, [])

    def _is_known(self, word: str) -> bool:
        return (
            word in self._english or self.is_medical(word) or self.is_medical(singular(word)) or self._is_derived(word)
        )

    def _is_derived(self, word: str) -> bool:
        """Whether the word is an English one with an ending. A slip for a word with that ending is not: "weekness"."""
        if not (found := _DERIVED.match(word)):
            return False
        stem = found[1]
        # "Spaciness" is of "spacy", which is of "space".
        stems = [stem[:-1] + ending for ending in ("y", "ey", "e", "")] if stem.endswith("i") else [stem]
        if found[2] in ("ing", "ed"):
            stems = [stem + "e"]  # without its "e" the word is more often a slip: "vomitting", "sweling"
        if not any(stem in self._english for stem in stems):
            return False
        return not any(sound(other) == sound(word) for other in self._near(word, 1))

    def _suggest(self, word: str, most_edits: int = 3) -> list[tuple[str, ...]]:
        """What may have been meant, the likeliest first: one word, or two that ran together."""
        if not _SHORTEST <= len(word) <= _LONGEST or not word.isalpha() or self.is_known(word):
            return []
        costs = [(self._cost(word, other), (other,)) for other in self._near(word, most_edits)]
        costs += [(_SPACE_COST, halves) for halves in self._halves(word)]
        return [meant for cost, meant in sorted(costs)[:_SUGGESTIONS] if cost <= min(0.29 * len(word), 2.4)]

    def _near(self, word: str, most_edits: int) -> set[str]:
        """Known words within a few edits. Writers seldom miss the first letter, so few others are tried."""
        if len(word) > _LONGEST:
            return set()
        edits = min(most_edits, 1 if len(word) < 5 else 2 if len(word) < 7 else 3)
        near = {other for other in (word[1:], word[1] + word[0] + word[2:]) if other in self._familiar}
        for other, distance in self._targets(word[0]).within(word, edits).items():
            # Three edits cost too much for any but a familiar word.
            if distance < 3 or self.is_familiar(other):
                near.add(other)
        return {other for other in near if not is_opposed(word, other)}

    def _cost(self, word: str, other: str) -> float:
        """Edits, less credit for sounding the same and for being a word that people often write."""
        cost = OSA.distance(word, other) + math.log10(self._english.get(other, 100_000)) / 10
        is_usual_slip = len(other) > len(word) or sorted(other) == sorted(word)  # letters left out, or swapped
        cost -= 0.5 * (sound(word) == sound(other)) + 0.15 * is_usual_slip
        return cost - 0.6 * self.is_familiar(other) - 0.2 * self.is_medical(other)

    def _halves(self, word: str) -> Iterator[tuple[str, ...]]:
        for cut in range(2, len(word) - 2):
            first, second = word[:cut], word[cut:]
            if (first in self._stop_words or (cut > 2 and first in self._familiar)) and self.is_familiar(second):
                yield first, second

    @cached_property
    def _english_by_initial(self) -> dict[str, list[str]]:
        return _by_initial(self._english)

    @cached_property
    def _familiar_by_initial(self) -> dict[str, list[str]]:
        return _by_initial(sorted(self._familiar))

    def _with_initial(self, initial: str) -> "_Targets":
        medical = commonest = self._medical(initial)
        if len(medical) > _MOST_TARGETS:
            commonest = sorted(medical, key=lambda word: -medical[word][1])[:_MOST_TARGETS]
        return _Targets([*self.familiar_words(initial), *self._english_by_initial.get(initial, ()), *commonest])


def _by_initial(words: Iterable[str]) -> dict[str, list[str]]:
    by_initial = defaultdict(list)
    for word in words:
        by_initial[word[0]].append(word)
    return by_initial


class _Targets:
    """Words in order of length, each with a signature that rules most out before any distance is taken.

    A signature has a bit for each letter that the word holds, and one for each letter of its length. An edit changes
    at most two of those bits.
    """

    def __init__(self, words: list[str]) -> None:
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        codes = np.frombuffer("".join(words).encode("ascii", "replace"), np.uint8)
        letters = np.bitwise_or.reduceat(_LETTER_BITS.take(codes), totals(lengths)[:-1])
        lengths = np.minimum(lengths, _LONGEST + 2).astype(np.uint8)
        order = lengths.argsort(kind="stable")
        self._words = np.fromiter(words, object, len(words))[order]
        self._signatures = (_LENGTH_BITS[lengths] | letters)[order]
        self._shorter = totals(np.bincount(lengths, minlength=_LONGEST + 3)).tolist()
        """For each length, how many words are shorter."""

    def within(self, word: str, edits: int) -> dict[str, int]:
        """The words within so many edits and two letters of length, each with its distance."""
        slack = min(edits, 2)
        start, stop = self._shorter[len(word) - slack], self._shorter[len(word) + slack + 1]
        own = _LENGTH_BITS.item(len(word)) | sum(set(map(_LETTER_BITS.item, word.encode("ascii", "replace"))))
        alike = self._words[start:stop][np.bitwise_count(self._signatures[start:stop] ^ own) <= 2 * edits].tolist()
        found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=edits, limit=None)
        return {other: int(distance) for other, distance, _ in found}
