"""Reads a mention, a phrase or a raw string, and looks it up by its keys."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ..phrase import Kind, Node
from ..text.plurals import singular
from ..text.sides import spell_sides
from .arguments import Arguments, Meaning
from .composition import Composer
from .figures import as_felt, may_be_figure
from .lexicon import word_class
from .matcher import LAY_MERIT, Match, Matcher
from .meaning.guards import TermClass, term_classes
from .rephrasing import plainly
from .senses import Senses
from .structure import PhraseReader, phrase_words
from .words import Words, split


class Reading(NamedTuple):
    """`terms` are what is left to search by meaning: none if there is a match, or the text is no complaint."""

    match: Match | None
    meaning: Meaning
    terms: Words = ()


class Reader:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._senses = matcher, Senses(matcher)
        self.arguments = Arguments(matcher)
        self.composer = Composer(matcher, self.arguments)
        self._phrases = PhraseReader(self.arguments.is_site)
        self._fillers = word_class("fillers") | (word_class("hedges") - word_class("telling")) | {"and", "a"}
        self._depends_on_context = lru_cache(maxsize=1 << 15)(self._may_have_other_sense)

    def in_context(self, node: Node, context: str) -> Node:
        """The node with the sense that its sentence gives it, or the very same node."""
        if not self._depends_on_context(node.text, node.kind):
            return node
        if felt := as_felt(node, context):
            return replace(node, text=felt, kind="disorder")
        if node.kind != "disorder" or not self._senses.may_reword(node.text):
            return node
        sense = self._senses.reword(node.text, context, located=bool(node.sites))
        return node if sense == node.text else replace(node, text=sense)

    def _may_have_other_sense(self, text: str, kind: Kind) -> bool:
        return kind != "anatomy" and (may_be_figure(text) or (kind == "disorder" and self._senses.may_reword(text)))

    def read_node(self, node: Node) -> Reading:
        meaning = self.composer.understand(node)
        if meaning.match or node.sites:
            return self._reading(meaning.match, meaning)
        if node.laterality:  # the side is then beside the mention, and its own words may have a concept
            alone = self.read_node(replace(node, laterality=None))
            return Reading(alone.match, meaning, alone.terms)
        if node.kind != "anatomy" and " " in meaning.text:
            if (plain := plainly(words := split(node.text))) != words:  # "lost 30 pounds"
                reading = self.read_node(replace(node, text=" ".join(plain)))
                return reading._replace(match=reading.match and reading.match.discounted("reworded"))
            inner = self._phrases.read(self._spelled(node.text))
            if inner.sites and inner.kind == "disorder":  # "swollen ankle"
                composed = self.composer.understand(inner)
                return self._reading(composed.match, composed, split(meaning.text) + meaning.sides)
        return self._reading(None, meaning)

    def read_text(self, text: str) -> Reading:
        if (sense := self._senses.reword(text, text)) != text:
            reading = self._read_as_written(sense)
            return reading._replace(match=reading.match and reading.match.discounted("sense"))
        reading = self._read_as_written(text)
        if reading.match or (plain := plainly(words := phrase_words(text))) == words:
            return reading
        reading = self._read_as_written(" ".join(plain))
        return reading._replace(match=reading.match and reading.match.discounted("reworded"))

    def _read_as_written(self, text: str) -> Reading:
        text = spell_sides(text, lambda word: self.arguments.is_site((word,)))
        words = self._spelled(text)
        node = self._phrases.read(words)
        whole = self._as_one_name(text, node)
        if whole and self._is_fixed_name(node):
            return Reading(whole.match, whole)
        meaning = self.composer.understand(node)
        if whole and whole.match and (not meaning.match or whole.match.merit >= meaning.match.merit):
            return Reading(whole.match, meaning if _adds_up(node, meaning, whole.match) else whole)
        return self._reading(meaning.match, meaning, words)

    def _reading(self, match: Match | None, meaning: Meaning, words: Words = ()) -> Reading:
        if match or meaning.space == "anatomy":
            return Reading(match, meaning)
        # Words of degree go after the thesaurus has seen them: "hard time", "burning sensation".
        terms = self._matcher.terms(words or (*meaning.sides, *_words_of(meaning)))
        if _lists_complaints(terms) or _likens(terms) or self._matcher.is_neutral(terms):
            return Reading(None, meaning)
        # "Bleeding from the gums" has no cause, and a sore that is not said of a part is no pain.
        kept = [
            term for term, after in pairwise((*terms, "")) if term != "from" or not term_classes(after) & TermClass.SITE
        ]
        sore = "ulcer" if singular(meaning.text) == "sore" else "pain"
        kept = [sore if term == "sore" else term for term in kept]
        return Reading(None, meaning, tuple(term for term in kept if term not in self._fillers))

    def _as_one_name(self, text: str, node: Node) -> Meaning | None:
        """The text may be a name, however it was divided. Only a sure disorder displaces a part, as phlegm does."""
        for kind in ("disorder", "anatomy"):
            whole = self.arguments.read(Node(text, kind))
            least = LAY_MERIT if kind == "disorder" and node.kind == "anatomy" else 0
            if whole.match and whole.match.merit >= least and (whole.match.is_exact or not node.sites):
                return whole
        return None

    def _is_fixed_name(self, node: Node) -> bool:
        """Irritable bowel syndrome is no "irritable syndrome" of the bowel."""
        if not node.sites:
            return True
        return (
            " " in node.text and not node.sites[0].indicator and not self._matcher.match("disorder", split(node.text))
        )

    def _spelled(self, text: str) -> Words:
        return self._matcher.spell(phrase_words(text))


def _lists_complaints(terms: Words) -> bool:
    """No one concept is both of "tired and weak"."""
    if "and" not in terms:
        return False
    joint = terms.index("and")
    return all(any(term_classes(t) & TermClass.COMPLAINT for t in part) for part in (terms[:joint], terms[joint:]))


def _likens(terms: Words) -> bool:
    """Seizure-like events are no seizures."""
    return "like" in terms[1:] and bool(term_classes(terms[terms.index("like", 1) - 1]) & TermClass.COMPLAINT)


def _words_of(meaning: Meaning) -> Iterator[str]:
    yield from meaning.text.split()
    for relation, site in meaning.sites:
        yield from (relation or "").split()
        yield from _words_of(site)


def _adds_up(node: Node, meaning: Meaning, match: Match) -> bool:
    """Whether the parts say what the whole does. Those of a fixed name, such as heart attack, do not."""
    if not all(site.focus or site.sites for _, site in meaning.sites):
        return False
    return bool(meaning.focus or node.sites[0].indicator or singular(meaning.text) in match.record.concept.name.lower())
