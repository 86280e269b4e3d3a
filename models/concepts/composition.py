"""Normalizes a phrase's arguments, then looks for the concept that means just their composition."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from msgspec.structs import replace

from ..phrase import Node
from .arguments import Arguments, Meaning, names_of
from .lexicon import word_class, word_lists
from .matcher import Match, Matcher
from .words import NESTING, Words, key_of, split

# Without a bound, wordings would multiply at each level of a nested site.
_MOST_WORDINGS = 12

Sites = Sequence[tuple[str | None, Meaning]]


class Composer:
    def __init__(self, matcher: Matcher, arguments: Arguments) -> None:
        self._matcher, self._arguments, self._vocabulary = matcher, arguments, matcher.vocabulary
        self._located = {
            self._vocabulary.thesaurus.key(word): [matcher.terms(split(other)) for other in others]
            for word, others in word_lists("located").items()
        }
        self._once_located = lru_cache(maxsize=1 << 14)(self._with_located)

    def understand(self, node: Node) -> Meaning:
        own = self._arguments.read(node)
        if node.sites:
            return self._compose(own, self._nested(node.sites))
        if own.space == "anatomy" and not own.focus and (nested := self._as_part_of(own)):
            composed = self._compose(self._arguments.read(nested), nested.sites)
            return replace(composed, wordings=own.wordings + composed.wordings)
        return own

    def at(self, own: Meaning, site: Meaning) -> Match | None:
        """The concept for a complaint at one site, on whichever side."""
        return self._matcher.best(own.space, self._wordings(own, ((None, site),)), ())

    def _nested(self, sites: Sequence[Node]) -> Sequence[Node]:
        """In "muscle pain in the leg" the muscle is the leg's, but in "chest pain in my back" there are two sites."""
        first, *rest = sites
        if first.indicator or first.sites or not rest or (rest[0].indicator or "").lower() not in NESTING:
            return sites
        regions = {self._arguments.read(site).region for site in sites[:2]} - {None}
        return sites if len(regions) > 1 else [replace(first, sites=tuple(rest))]

    def _as_part_of(self, site: Meaning) -> Node | None:
        """A site with no concept may be part of one that has: the inner thigh, the shoulder tip."""
        words = tuple(site.text.split())
        for part, whole in ((words[:1], words[1:]), (words[-1:], words[:-1])) if len(words) > 1 else ():
            fits = part[0] in word_class("positions") if part == words[:1] else self._arguments.is_site(part)
            if fits and self._arguments.is_site(whole) and not word_class("parts").issuperset(whole):
                return Node(part[0], "anatomy", sites=(Node(" ".join(whole), "anatomy", site.side),))
        return None

    def _compose(self, own: Meaning, nodes: Sequence[Node]) -> Meaning:
        sites = tuple((_relation(node.indicator), self.understand(node)) for node in nodes)
        sides = tuple(dict.fromkeys(own.sides + tuple(side for _, site in sites for side in site.sides)))
        # "Cirrhosis of the liver" and "heel of the foot" say no more than their first words.
        implied = len(sites) == 1 and not sites[0][0] and self._implies(own, sites[0][1], nodes[0].indicator)
        wordings = self._wordings(own, sites) + (own.wordings if implied else ())
        match = self._match(own, sites, wordings, sides) or (own.match if implied and sides == own.sides else None)
        place = own.place if implied else match and match.record
        if own.space == "anatomy" and place and not implied and not sides:
            wordings += names_of(place)
        regions = [site.region for _, site in sites] + [match and match.record.region]
        regions.insert(0 if own.space == "anatomy" and own.focus else len(regions), own.region)
        region, match = next(filter(None, regions), None), match and match.discounted("composed")
        return replace(own, match=match, wordings=wordings, sides=sides, region=region, place=place, sites=sites)

    def _match(self, own: Meaning, sites: Sites, wordings: Sequence[Words], sides: Words) -> Match | None:
        if len(sides) > 1:
            return None
        match = self._matcher.best(own.space, wordings, sides)
        if not match and sides and len(sites) == 1 and (plain := self._matcher.best(own.space, wordings, ())):
            # Pain in the ear is otalgia, so pain in the right ear may be "otalgia, right ear".
            pairs = product(names_of(plain.record), ((), *sites[0][1].wordings[:2]))
            return self._matcher.best(own.space, (name + site for name, site in pairs), sides)
        return match

    def _wordings(self, own: Meaning, sites: Sites) -> tuple[Words, ...]:
        """Every way to say the head, with every way to say its site. Several sites are taken as they are written."""
        heads = self._once_located(own.wordings)
        if own.sides and own.text == "side":
            heads += (("part",),)  # Uberon's "left part of face"
        if len(sites) > 1:
            if any(relation or not site.wordings for relation, site in sites):
                return ()
            together = tuple(term for _, site in sites for term in site.wordings[0])
            return tuple((*head, "and", *together) for head in heads)
        relation, site = sites[0]
        link = self._matcher.terms(split(relation)) if relation else ()
        places = self._once_located(site.wordings[:_MOST_WORDINGS])
        return tuple(head + link + where for head in heads for where in places)

    def _with_located(self, wordings: tuple[Words, ...]) -> tuple[Words, ...]:
        return wordings + tuple(other for wording in wordings for other in self._located.get(key_of(wording), ()))

    def _implies(self, own: Meaning, site: Meaning, indicator: str | None) -> bool:
        if site.text == "body" and not site.sites:
            return not site.sides and (own.space == "anatomy" or (indicator or "").lower() == "in")
        if not own.place or not site.place:
            return False
        row = own.place.row if own.space == "anatomy" else own.place.site
        return row is not None and site.place.row in self._vocabulary.ancestors(row)


@lru_cache(maxsize=256)
def _relation(indicator: str | None) -> str | None:
    """None where the site is the place itself; otherwise a word such as "behind"."""
    relation = " ".join(split(indicator or ""))
    return None if not relation or relation in word_class("within") else relation
