"""Finds the concept that means just what one term says."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from ..text.plurals import singular
from .correction import Corrector
from .entries import Rank
from .lexicon import english, lay_lists, word_class, word_lists
from .vocabulary import Record, Vocabulary
from .words import Words, key_of, literal, split

Space = Literal["disorder", "anatomy"]

How = Literal["name", "synonym", "related", "lay", "composed", "reworded", "respelled", "sense", "meaning"]

# A match's merit only chooses between readings of one text. Each liberty taken with the text multiplies it by LIBERTY.
LAY_MERIT, LIBERTY = 0.9, 0.9
_BY_RANK: dict[int, tuple[float, How]] = {
    Rank.OWN: (1.0, "name"),
    Rank.PREFERRED: (1.0, "name"),
    Rank.SYNONYM: (0.95, "synonym"),
    Rank.RELATED: (0.75, "related"),
}

_KINDS_OF_PART = ("muscle", "bone", "gland", "ligament", "tendon", "nerve", "artery", "vein", "organ")
_DISEASE_WORDS = ("syndrome", "disease", "infection")
# A word beyond this rank in English is taken for a name.
_RARE = 20_000
_LONGEST_EPONYM = 3


class Match(NamedTuple):
    record: Record
    merit: float
    how: How
    is_exact: bool = True
    is_own: bool = False

    def discounted(self, how: How) -> "Match":
        return Match(self.record, self.merit * LIBERTY, how, self.is_exact, self.is_own)


def _outranks(named: Match, meant: Record) -> bool:
    """A concept's own name beats the lay words, unless they lead to an earlier source: one meaning, one id."""
    same_source = named.record.concept.id.partition(":")[0] == meant.concept.id.partition(":")[0]
    return named.is_own or (named.how == "name" and (same_source or named.record.row < meant.row))


class Matcher:
    """A match is equality of keys, so a concept never says more, or less, than the term."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.terms = lru_cache(maxsize=1 << 15)(vocabulary.thesaurus.terms)
        self._lay = {space: self.meanings_by_key(lay_lists(space)) for space in ("disorder", "anatomy")}
        self._corrector = Corrector(vocabulary, is_name=self._is_name, is_acronym=self._is_acronym)
        self.speller, self.spell = self._corrector.speller, self._corrector.correct
        self._hedges, self._relative = (
            word_class("hedges") | word_class("fillers"),
            word_class("parts") | word_class("positions"),
        )
        key = vocabulary.thesaurus.key
        self._neutral, self._overstated = (frozenset(map(key, word_class(name))) for name in ("neutral", "overstated"))
        self.find = lru_cache(maxsize=1 << 15)(self._find)
        self.match = lru_cache(maxsize=1 << 15)(self._match)

    def _find(self, space: Space, key: str) -> Match | None:
        named = self._named(space, key)
        for meaning in self.lay_meanings(space, key):
            if meant := self._named(space, meaning):
                return named if named and _outranks(named, meant.record) else Match(meant.record, LAY_MERIT, "lay")
        return None if named and key in self._overstated and not named.is_own else named

    def is_neutral(self, terms: Words) -> bool:
        """Whether the terms are no complaint, however near to one: "heart rate" is no tachycardia."""
        key = key_of(terms)
        return key in self._neutral or key in self._overstated or self._is_other_acronym(terms)

    def besides_neutral(self, words: Words) -> Words | None:
        """The other words, if two of them are neutral."""
        for i, pair in enumerate(pairwise(words)):
            if key_of(self.terms(pair)) in self._neutral:
                return words[:i] + words[i + 2 :]
        return None

    def best(self, space: Space, wordings: Iterable[Words], sides: Words) -> Match | None:
        """The first exact match of a wording with its sides. Related names are left out: most of them lose the site."""
        lay, has = self._lay[space], self.vocabulary.has
        for wording in wordings:
            key = key_of(wording + sides)
            # Nearly all of these keys are no one's, and `has` is the quick way to know.
            if (key in lay or has(space, key)) and (match := self.find(space, key)) and match.is_exact:
                return match
        return None

    def lay_keys(self, space: Space) -> Iterable[str]:
        return self._lay[space]

    def lay_meanings(self, space: Space, key: str) -> list[str]:
        return self._lay[space].get(key, [])

    def is_lay_for_another(self, space: Space, key: str, record: Record) -> bool:
        return (
            key in self._lay[space] and (found := self.find(space, key)) is not None and found.record.row != record.row
        )

    def readings(self, word: str) -> list[Record]:
        """What a word may be the acronym of."""
        if len(word) < 3 or word in english() or word in word_class("other acronyms"):
            return []
        return [self.vocabulary.record(row) for row, _ in self.vocabulary.find("acronym", word)]

    def unhedged(self, words: Words) -> Words:
        """Without words of degree, and such padding as the "sensation" of a tingling sensation."""
        if self._hedges.isdisjoint(self.terms(words)):
            return words
        return tuple(word for word in words if singular(word) not in self._hedges) or words

    def _is_other_acronym(self, words: Words) -> bool:
        return len(words) == 1 and words[0] in word_class("other acronyms")

    def _is_name(self, words: Words) -> bool:
        key = key_of(self.terms(words))
        return bool(self.find("disorder", key) or self.find("anatomy", key))

    def _is_acronym(self, word: str) -> bool:
        return word in word_class("other acronyms") or bool(self.readings(word))

    def _with_or_without_kind(self, words: Words) -> Match | None:
        """The masseter is the masseter muscle, and the femur bone the femur. The knee muscle is no knee."""
        *name, last = self.terms(words) or ("",)
        if name and last in _KINDS_OF_PART:
            part, kind = self.find("anatomy", key_of(name)), self.find("anatomy", last)
            return part if part and kind and kind.record.row in self.vocabulary.ancestors(part.record.row) else None
        if last in self._relative or english().get(last, _RARE) < _RARE:
            return None
        parts = [part for kind in _KINDS_OF_PART if (part := self.find("anatomy", key_of((*name, last, kind))))]
        return parts[0] if len(parts) == 1 else None

    def _may_be_a_name(self, word: str, *, alone: bool) -> bool:
        """Three letters are an acronym. "Mend" and "whim" are words before they are syndromes."""
        is_rare = english().get(word, _RARE) >= _RARE if len(word) > 4 else len(word) == 4 and word not in english()
        return is_rare and not (alone and (self.speller.is_familiar(word) or self._is_other_acronym((word,))))

    def _named(self, space: str, key: str) -> Match | None:
        hits = self.vocabulary.find(space, key)
        if not hits:
            return None
        row, rank = hits[0]
        return Match(self.vocabulary.record(row), *_BY_RANK[rank], rank != Rank.RELATED, rank == Rank.OWN)

    def meanings_by_key(self, lists: Mapping[str, list[str]], *, titles: bool = False) -> dict[str, list[str]]:
        """The keys that each wording may mean. With `titles`, a heading's last meaning is a wording too."""
        key = self.vocabulary.thesaurus.key
        meanings: dict[str, list[str]] = {}
        for heading, wordings in lists.items():
            meant = [key(meaning) for meaning in heading.split(" | ")]
            for wording in (*map(key, wordings), *(meant if titles else meant[:-1])):
                meanings.setdefault(wording, []).extend(meant)
        return meanings

    def _match(self, space: Space, words: Words) -> Match | None:
        if found := self._as_written(space, words):
            # "CRP" is not the singular of "CRPS".
            return None if found.how == "lay" and space == "disorder" and self._is_other_acronym(words) else found
        found = next(filter(None, (self._as_written(space, other) for other in self._rewordings(space, words))), None)
        # The acronym of a disorder needs its case and its sentence, and is read by `Senses`.
        if not found and space == "anatomy" and len(words) == 1 and len(readings := self.readings(words[0])) == 1:
            found = Match(readings[0], LAY_MERIT, "lay") if readings[0].group == "anatomy" else None
        if not found and space == "anatomy":
            found = self._with_or_without_kind(words)
        return found and found.discounted("reworded")

    def _as_written(self, space: Space, words: Words) -> Match | None:
        key = key_of(self.terms(words))
        # "Side" and "tip" are parts of something else, whatever concept goes by the same name.
        found = None if key in self._relative and space == "anatomy" else self.find(space, key)
        if found and found.how != "lay":
            return self._named(f"{space}=", literal(words)) or found
        return found

    def _rewordings(self, space: Space, words: Words) -> Iterator[Words]:
        for i in range(len(words) - 1):
            joined = words[i] + words[i + 1]
            if words[i + 1] not in self._relative and any(map(self.speller.is_medical, {joined, singular(joined)})):
                yield (*words[:i], joined, *words[i + 2 :])
        if space == "anatomy":
            return
        if (plain := self.unhedged(words)) != words:
            yield plain
        terms, paraphrases = self.terms(plain), word_lists("paraphrases")
        for i, term in enumerate(terms if len(terms) > 1 else ()):
            yield from ((*terms[:i], *other.split(), *terms[i + 1 :]) for other in paraphrases.get(term, ()))
        for level in ("low", "high"):  # "low cortisol" or "cortisol is low" is a level in the blood
            if len(plain) > 1 and not word_class(level).isdisjoint((plain[0], plain[-1])):
                what = tuple(word for word in plain if word not in word_class(level) | word_class("measures"))
                yield from ((*split(wording), *what) for wording in word_lists("grammar")[f"{level} levels"] if what)
        if words[:1] and words[0] in word_class("worse"):  # "increased anxiety" is anxiety
            yield self.unhedged(words[1:])
        # An eponym or a germ stands for its disease: "Bardet-Biedl", "Alport's disease", "hantavirus".
        name = tuple(word for word in words if word not in _DISEASE_WORDS[:2])
        if len(name) <= _LONGEST_EPONYM and any(self._may_be_a_name(word, alone=len(words) == 1) for word in name):
            yield from ((*name, word) for word in _DISEASE_WORDS if len(name) == len(words) or word != "infection")
        # A slip may make another word: "heart attach".
        strange = [word for word in words if not self.speller.is_familiar(word)]
        if len(strange) == 1 < len(words) and not self.speller.is_medical(strange[0]):
            for meant in self._corrector.near(strange[0], edits=1) if len(strange[0]) > 3 else ():
                yield tuple(meant if word == strange[0] else word for word in words)
