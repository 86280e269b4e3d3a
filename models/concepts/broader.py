"""Finds the nearest concept that is true of a phrase, where none says all of it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product

from ..phrase import Node
from .arguments import Arguments, Meaning
from .composition import Composer
from .lexicon import english, word_class, word_lists
from .matcher import Matcher
from .meaning.guards import TermClass, term_classes
from .meaning.search import Nearest
from .vocabulary import Record
from .words import Words, key_of, split

# What the ending of an unknown word says of it.
_ENDINGS = {"itis": "inflammation", "algia": "pain", "dynia": "pain", "pathy": "disease", "cyst": "cyst"}
_ENDING = re.compile(rf"\w{{3}}({'|'.join(_ENDINGS)})$")
_OF_SHAPE = re.compile("morpholog|anomal|malform|congenital", re.IGNORECASE)
_FAILS = re.compile(rf"^(?:\w+ )?(?:not|(?:do|does|did|is|are|wo)nt) (?:{'|'.join(word_class('abilities'))})(?:ing)?\b")
_LONGEST_CORE = 4


class Broader:
    def __init__(self, matcher: Matcher, arguments: Arguments, composer: Composer) -> None:
        self._matcher, self._arguments, self._composer = matcher, arguments, composer
        self._vocabulary = matcher.vocabulary
        self._only_alone = word_class("only alone") | word_class("other acronyms")
        self._core = lru_cache(maxsize=1 << 14)(self._find_core)

    def find(self, meaning: Meaning, nearest: Nearest) -> Record | None:
        """Drop as little as will do: the side, then detail of the site, then words of the complaint, then the site."""
        if meaning.space == "anatomy":
            return next(filter(None, (place.focus or place.place for place in self._places(meaning))), None)
        words = tuple(meaning.text.split())
        if self._denies(words):
            return self._named(("dysfunction",)) if _FAILS.search(meaning.text) else None
        core, record = self._core(words)
        if len(core) < 2 and (rest := self._besides_neutral(meaning)) is not None:
            return self._core(rest)[1] or self._abnormal_level(rest) or self._inability(rest)
        places = [place for relation, site in meaning.sites if not relation for place in self._places(site)]
        pairs = list(product(dict.fromkeys(filter(None, (words, core))), places))
        # With one site and no side, the first pair is the phrase itself.
        for head, place in pairs[1:] if len(meaning.sites) == 1 and not meaning.sides else pairs:
            if match := self._composer.at(self._arguments.read(Node(" ".join(head), "disorder")), place):
                return match.record
        # Pain under the breast has the words of breast pain, and is none.
        is_within = not any(relation for relation, _ in meaning.sites)
        if is_within and nearest.broader is not None and nearest.broader_terms > len(self._matcher.terms(core)):
            return self._vocabulary.record(nearest.broader)
        for each in self._with_plainer(core, record) if record else ():
            if each and self._may_lie_in(each, meaning):
                return each
        if not places:
            return self._inability(words) or self._abnormal_level(words, if_measured=True)
        return self._inability(words) or next(filter(None, (self._abnormality_of(at, words) for at in places)), None)

    def is_general(self, terms: Words) -> bool:
        """Whether the terms are a plain complaint, which no search will find a concept of its own for."""
        return key_of(terms) in self._listed and bool(self._named(terms))

    def _with_plainer(self, core: Words, record: Record) -> Iterator[Record | None]:
        """The core's concept, its last word's, then its plain complaint: a worn out joint is degenerate, not tired."""
        yield record
        yield self._core(core[-1:])[1] if len(core) > 1 else None
        yield self._general(key_of(self._matcher.terms(core)))

    def _besides_neutral(self, meaning: Meaning) -> Words | None:
        """The other words, if two name something that everyone has: blood pressure is no feeling of pressure."""
        before = [word for _, site in meaning.sites[:1] for word in site.text.split()[-1:]]
        words = (*before, *meaning.text.split())
        return self._matcher.besides_neutral(words)

    def _abnormal_level(self, words: Words, *, if_measured: bool = False) -> Record | None:
        """A level that is said to be high or low. A bare number is not judged."""
        if if_measured and word_class("measured").isdisjoint(words):
            return None
        return None if word_class("out of range").isdisjoint(words) else self._named(("abnormal", "result"))

    def _places(self, site: Meaning) -> Iterator[Meaning]:
        """A site, and then what it is a part of: the back of the left hand is in the hand."""
        yield site
        if site.sites and site.focus:
            yield self._arguments.read(Node(site.text, "anatomy"))
        first, *rest = site.text.split() or [""]
        if rest and first in word_class("positions"):
            yield self._arguments.read(Node(" ".join(rest), "anatomy"))
        for relation, whole in site.sites:
            if not relation:
                yield from self._places(whole)

    def _denies(self, words: Words) -> bool:
        """ "No pain" and "pain relief" are no kind of pain, but "no appetite" has a name of its own."""
        terms = self._matcher.terms(words)
        denials = [term for term in terms if term_classes(term) & TermClass.DENIAL or term in word_class("cancelling")]
        return bool(denials) and not self._named(terms)

    def _inability(self, words: Words) -> Record | None:
        """ "Cannot hold a cup" is an impaired function. "Cannot stop crying" is not."""
        first, *rest = self._matcher.terms(words) or ("",)
        is_plain = bool(rest) and not any(term_classes(term) & TermClass.LESS for term in rest)
        return self._named(("dysfunction",)) if first in ("inability", "difficulty") and is_plain else None

    def _find_core(self, words: Words) -> tuple[Words, Record | None]:
        """The longest run of the words that names a complaint. In English the head comes last, so the last is best."""
        if (match := self._matcher.match("disorder", words)) and match.is_exact:
            return words, match.record
        links = [i for i, word in enumerate(words) if i and word in word_class("links")]
        head_end = links[0] if links else len(words)
        for end in (*range(head_end, 0, -1), *range(len(words), head_end, -1)):
            if (
                end < head_end
                and term_classes(words[end]) & TermClass.SITE
                and words[end - 1] in word_class("not sites")
            ):
                continue  # the "blood" of a blood vessel
            for start in range(max(end - _LONGEST_CORE, 0), end):
                # "Cannot lose weight" is no weight loss.
                is_reversed = not word_class("reversing").isdisjoint(self._matcher.terms(words[:start]))
                if is_reversed or (len(words) > 1 == end - start and words[start] in self._only_alone):
                    continue
                if record := self._named(self._matcher.terms(words[start:end])):
                    return words[start:end], record
            if ending := _ENDING.search(words[end - 1]):
                return words[end - 1 : end], self._named((_ENDINGS[ending[1]],))
        return (), None

    def _named(self, terms: Words) -> Record | None:
        key = key_of(terms)
        if (match := self._matcher.find("disorder", key)) and match.is_exact:
            return match.record
        return self._general(key)

    def _general(self, key: str) -> Record | None:
        for meaning in self._listed.get(key, ()):
            for row, _ in self._vocabulary.find("general", meaning):
                return self._vocabulary.record(row)
            if (match := self._matcher.find("disorder", meaning)) and match.is_exact:
                return match.record
        return None

    def _may_lie_in(self, record: Record, meaning: Meaning) -> bool:
        """A depression in the skull is no low mood, and ringing in the knee no tinnitus."""
        if not meaning.sites:
            return True
        regions = {site.region for _, site in meaning.sites} - {None}
        if record.region and regions and record.region not in regions:
            return False
        return self._never_in_a_part.isdisjoint(self._vocabulary.ancestors(record.row))

    def _abnormality_of(self, place: Meaning, head: Words) -> Record | None:
        """A stomach that is hard or big has no disease for that."""
        is_everyday = all(word in english() or word.isdigit() for word in head)
        kinds = (
            ("abnormality",) if is_everyday and word_class("ailing").isdisjoint(head) else ("abnormality", "disease")
        )
        wordings = ((*split(kind), *wording) for kind in kinds for wording in place.wordings[:3])
        matches = filter(None, (self._matcher.best("disorder", [wording], ()) for wording in wordings))
        # A shoulder that pops is abnormal, but not in its shape.
        return next((match.record for match in matches if not _OF_SHAPE.search(match.record.concept.name)), None)

    @cached_property
    def _never_in_a_part(self) -> set[int]:
        found = (self._matcher.match("disorder", split(name)) for name in word_class("never in a part"))
        return {match.record.row for match in found if match}

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        return self._matcher.meanings_by_key(word_lists("broader"), titles=True)
