"""The methods of Roberts et al.: two TF-IDF baselines, and local approximations of NLM's search service."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from ..text.plurals import singular
from .matcher import Matcher
from .words import Words, content, split

SEARCHES = ("exact", "approximate", "left_trunc", "right_trunc", "words", "norm_words", "norm_str")
METHODS = ("tfidf_pref", "tfidf_all", *SEARCHES, "vote")
# The paper's annotators saw the first ten results of two searches, and TF-IDF reorders those.
_SHOWN = 10

Ranking = list[tuple[int, float]]


class Baselines:
    """Each method ranks rows. A search puts first the name that has the largest share of its words in common."""

    def __init__(self, matcher: Matcher) -> None:
        self._vocabulary, self._spell = matcher.vocabulary, matcher.spell
        self._names = lru_cache(maxsize=1 << 15)(lambda row: [split(name) for name in self._vocabulary.names(row)])
        self._forms = lru_cache(maxsize=64)(self._forms_by_singular)
        self.rank = lru_cache(maxsize=64)(self._rank)

    def _rank(self, method: str, words: Words) -> Ranking:
        return getattr(self, f"_{method}")(words) if content(words) else []

    def _exact(self, words: Words) -> Ranking:
        return self._search(words, self._with_all(words), lambda name: name == words)

    def _words(self, words: Words) -> Ranking:
        return self._search(words, self._with_all(words), set(words).issubset)

    def _right_trunc(self, words: Words) -> Ranking:
        *whole, last = words
        rows = self._with_any(word for word in self._vocabulary.words(last[0]) if word.startswith(last))
        return self._search(words, self._with_all(whole, rows), lambda name: " ".join(name).startswith(" ".join(words)))

    def _left_trunc(self, words: Words) -> Ranking:
        first, *whole = words
        everything = (word for initial in self._vocabulary.initials for word in self._vocabulary.words(initial))
        rows = self._with_all(whole) if whole else self._with_any(word for word in everything if word.endswith(first))
        return self._search(words, rows, lambda name: " ".join(name).endswith(" ".join(words)))

    def _norm_words(self, words: Words) -> Ranking:
        wanted = set(content(words))
        return self._search(words, set.intersection(*map(self._with_form, wanted)), lambda n: wanted <= set(content(n)))

    def _norm_str(self, words: Words) -> Ranking:
        wanted = sorted(content(words))
        rows = set.intersection(*map(self._with_form, wanted))
        return self._search(words, rows, lambda name: sorted(content(name)) == wanted)

    def _approximate(self, words: Words) -> Ranking:
        """Any form or likely spelling of as many of the words as one concept has, the rarest words first."""
        words = self._spell(words)
        rows: set[int] = set()
        for having in sorted(map(self._with_form, content(words)), key=len):
            rows = (rows & having or rows) if rows else having
        return self._search(words, rows, lambda name: True)

    def _vote(self, words: Words) -> Ranking:
        votes = Counter(row for method in SEARCHES for row, _ in self.rank(method, words)[:1])
        return self._sorted({row: (count / len(SEARCHES),) for row, count in votes.items()})

    def _tfidf_pref(self, words: Words) -> Ranking:
        return self._tfidf(words, lambda names: names[0])

    def _tfidf_all(self, words: Words) -> Ranking:
        return self._tfidf(words, lambda names: [word for name in names for word in name])

    def _tfidf(self, words: Words, document: Callable[[list[Words]], Iterable[str]]) -> Ranking:
        query = self._vector(words)
        rows = {row for method in ("words", "approximate") for row, _ in self.rank(method, words)[:_SHOWN]}
        vectors = {row: self._vector(document(self._names(row))) for row in rows}
        cosines = {row: sum(query[word] * vector.get(word, 0) for word in query) for row, vector in vectors.items()}
        return self._sorted({row: (cosine,) for row, cosine in cosines.items() if cosine > 0})

    def _vector(self, words: Iterable[str]) -> dict[str, float]:
        """A unit vector. Document frequencies are counted over the vocabulary's concepts."""
        weights = {}
        for word, count in Counter(words).items():
            _, frequency = self._vocabulary.words(word[0]).get(word, (0, 0))
            weights[word] = count * math.log(1 + self._vocabulary.size / (1 + frequency))
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    def _search(self, words: Words, rows: Iterable[int], accepts: Callable[[Words], bool]) -> Ranking:
        wanted = set(content(words))

        def overlap(name: Words) -> float:
            terms = set(content(name))
            return 2 * len(wanted & terms) / (len(wanted) + len(terms))

        merits = {}
        for row in rows:
            if found := [(overlap(name), i == 0) for i, name in enumerate(self._names(row)) if accepts(name)]:
                merits[row] = max(found)
        return self._sorted(merits)

    def _sorted(self, merits: dict[int, tuple[float, ...]]) -> Ranking:
        """Best first, and ties to the lower id."""
        by_id = sorted(merits, key=lambda row: self._vocabulary.record(row).concept.id)
        return [(row, merits[row][0]) for row in sorted(by_id, key=merits.__getitem__, reverse=True)]

    def _with_all(self, words: Iterable[str], *rows: set[int]) -> set[int]:
        return set.intersection(*rows, *map(self._vocabulary.rows_with, words))

    def _with_any(self, words: Iterable[str]) -> set[int]:
        return set().union(*map(self._vocabulary.rows_with, words))

    def _with_form(self, term: str) -> set[int]:
        return self._with_any(self._forms(term[0]).get(term, ()))

    def _forms_by_singular(self, initial: str) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for word in self._vocabulary.words(initial):
            forms[singular(word)].append(word)
        return forms
