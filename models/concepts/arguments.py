"""What each argument of a phrase means by its own words."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from ..phrase import Node, Side
from ..text.sides import SIDES
from .lexicon import word_class, word_lists
from .matcher import Match, Matcher, Space
from .places import region_anchors, region_by_stem, runs
from .vocabulary import Record
from .words import Words, key_of, split

_SIDE_WORDS = {side: word for word, side in SIDES.items()}


class Meaning(msgspec.Struct, frozen=True, gc=False):
    """A node of a phrase, understood.

    `text` and `focus` are the node's own words and concept, less its side and its sites. `match` is the concept for
    all of it. `wordings` are the ways to say it, less its `sides`, which include those of its sites.
    `place` is the concept that links are followed from.
    """

    space: Space
    text: str
    side: Side | None
    focus: Record | None
    match: Match | None
    wordings: tuple[Words, ...]
    sides: Words
    region: str | None
    place: Record | None = None
    sites: tuple[tuple[str | None, "Meaning"], ...] = ()

    def as_one(self, record: Record) -> "Meaning":
        """The same, with one concept for all of it in place of its parts."""
        return replace(self, focus=record, side=None if self.sites else self.side, sites=())


def names_of(record: Record) -> tuple[Words, ...]:
    return tuple(tuple(wording.split()) for wording in record.wordings)


class Arguments:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._vocabulary = matcher, matcher.vocabulary
        self._anchors = region_anchors(self._vocabulary.thesaurus)
        self._anchor_terms = frozenset(" ".join(self._anchors).split())
        self._parts, self._positions = word_class("parts"), word_class("positions")
        self._predicates = {word: meaning for meaning, words in word_lists("predicates").items() for word in words}
        spellings = (word for side in SIDES for word in (side, f"{side}s", *word_lists("equivalents")[side]))
        self._sides = {word: terms[0] for word in spellings if (terms := matcher.terms((word,)))[0] in SIDES}
        self._is_part = lru_cache(maxsize=1 << 15)(self._names_part)
        self._argument = lru_cache(maxsize=1 << 14)(self._read_argument)
        self._names = lru_cache(maxsize=1 << 14)(self._own_names)
        self.is_site = lru_cache(maxsize=1 << 14)(self._is_site)

    def read(self, node: Node) -> Meaning:
        text = node.text.lower()
        if node.kind == "predicate" or (
            text in word_class("adjectives") and node.sites and not node.sites[0].indicator
        ):
            text = self._predicates.get(text, text)
        own = self._argument("anatomy" if node.kind == "anatomy" else "disorder", text, node.laterality)
        if own.space == "anatomy" and node.sites and own.text in word_class("figurative"):
            return replace(own, focus=None, place=None, match=None, region=None, wordings=((own.text,),))
        return own

    def _is_site(self, words: Words) -> bool:
        """Whether the words name a part of the body, with or without a concept for it."""
        terms = [term for term in self._matcher.terms(words) if term not in SIDES]
        core = [term for term in terms if term not in self._positions]
        if not core:
            return any(term in self._parts for term in terms)
        if self._is_part(key_of(terms)):
            return True
        return all(term in self._parts or self._is_part(term) for term in core)

    def _names_part(self, key: str) -> bool:
        if key in self._anchors or key == "body":
            return True
        found = key not in word_class("not sites") and self._matcher.find("anatomy", key)
        return bool(found and found.record.group == "anatomy")

    def _read_argument(self, space: Space, text: str, laterality: Side | None) -> Meaning:
        written = split(text)
        words = self._matcher.spell(written)
        plain, said = self._apart_from_sides(words)
        sides = said or ((_SIDE_WORDS[laterality],) if laterality else ())
        base, terms = self._matcher.match(space, plain), self._matcher.terms(plain)
        wordings = self._wordings(space, plain, terms, base)

        match, focus = base, base and base.record
        side = (SIDES[sides[0]] if len(sides) == 1 else "both") if sides else None
        if sides:
            match = (self._matcher.match(space, words) if said else None) or self._matcher.best(space, wordings, sides)
            # The left leg is a leg on the left, but the left ventricle is a thing of its own.
            if match and not (space == "anatomy" and base and self._is_one_of_a_pair(match.record, base.record, terms)):
                focus, side = match.record, None
        if match and words != written:
            match = match.discounted("respelled")
        region = self._region(terms, focus)
        return Meaning(space, " ".join(plain), side, focus, match, wordings, sides, region, base and base.record)

    def _apart_from_sides(self, words: Words) -> tuple[Words, Words]:
        """The words that are no side, and the sides that the others name."""
        if self._sides.keys().isdisjoint(words):
            return words, ()
        sides = dict.fromkeys(self._sides[word] for word in words if word in self._sides)
        return tuple(word for word in words if word not in self._sides) or ("side",), tuple(sides)

    def _wordings(self, space: Space, words: Words, terms: Words, match: Match | None) -> tuple[Words, ...]:
        wordings = [terms, self._matcher.terms(self._matcher.unhedged(words))]
        # Pain in the hip area, or in the hip joint, is pain in the hip.
        if len(terms) == 2 and (terms[1] in word_class("areas") or " ".join(terms) in word_class("joints")):
            wordings += self._argument(space, terms[0], None).wordings
        wordings += [tuple(key.split()) for key in self._matcher.lay_meanings(space, key_of(terms))]
        if match and match.is_exact:
            wordings += self._names(space, match.record.row)
        return tuple({frozenset(wording): wording for wording in wordings if wording}.values())

    def _own_names(self, space: Space, row: int) -> list[Words]:
        """One code may hold two things that people tell apart: ICD-10-CM's "swelling, mass and lump"."""
        record = self._vocabulary.record(row)
        return [
            tuple(key.split()) for key in record.wordings if not self._matcher.is_lay_for_another(space, key, record)
        ]

    def _is_one_of_a_pair(self, sided: Record, plain: Record, terms: Words) -> bool:
        return key_of(terms) in self._anchors or plain.row in self._vocabulary.ancestors(sided.row)

    def _region(self, terms: Words, focus: Record | None) -> str | None:
        """A disorder's concept knows better than its words: Charcot-Marie-Tooth disease is not of the head."""
        region = self._anchors.get(key_of(terms)) or (focus and focus.region)
        if region or (focus and focus.group == "disorder"):
            return region or None
        listed = tuple(filter(self._anchor_terms.__contains__, terms))
        for key in runs(listed) if listed else ():
            if key in self._anchors:
                return self._anchors[key]
        return region_by_stem(terms)
