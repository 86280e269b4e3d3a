"""The way in: mentions, phrases and raw strings to codings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..errors import SitusError
from ..phrase import Node
from ..text.plurals import singular
from ..text.sides import spell_sides
from . import baselines
from .arguments import Arguments, Meaning
from .composition import Composer
from .expression import Expressions
from .matcher import LAY_SCORE, Match, Matcher
from .senses import Senses
from .structure import PhraseReader, phrase_words
from .vocabulary import Concept, Vocabulary
from .words import content, split

METHODS = ("default", *baselines.METHODS)
MAX_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Coding:
    """`concept` says all of the text and no more, or is None with a `score` of 0. `expression` composes its parts."""

    concept: Concept | None
    score: float
    expression: str
    region: str | None


class Normalizer:
    """Text of more than `MAX_CHARACTERS` is no term or phrase: it gets no concept and an empty expression."""

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or Vocabulary.open()
        self._matcher = Matcher(self.vocabulary)
        self._senses = Senses(self._matcher)
        self._arguments = Arguments(self._matcher)
        self._composer = Composer(self._matcher, self._arguments)
        self._reader = PhraseReader(self._arguments.is_site)
        self._expressions = Expressions(snomed=self.vocabulary.snomed_expressions)
        self._node = lru_cache(maxsize=1 << 15)(self._code_node)
        self._text = lru_cache(maxsize=1 << 15)(self._code_text)

    def code(self, node: Node, context: str = "") -> Coding:
        """Code a mention, or a phrase whose structure is known. `context` is its sentence."""
        if _length(node) > MAX_CHARACTERS:
            return _NOTHING
        if context and node.kind == "disorder" and not node.sites:
            sense = self._senses.reword(node.text, context)
            node = node if sense == node.text else replace(node, text=sense)
        return self._node(node)

    def normalize(self, texts: Sequence[str], method: str = "default") -> list[Coding]:
        """Code raw terms and phrases. A method other than the default changes only `concept` and `score`."""
        if method not in METHODS:
            raise SitusError(f'there is no method "{method}". Choose from {", ".join(METHODS)}.')
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise SitusError('normalize takes a list of strings, as in normalize(["headache"]).')
        return [_NOTHING if len(text) > MAX_CHARACTERS else self._by_method(text, method) for text in texts]

    def candidates(self, text: str, limit: int) -> list[Concept]:
        """Concepts for a person to choose from, the likeliest first."""
        text = text[:MAX_CHARACTERS]
        words = content(split(text))
        found = dict.fromkeys(filter(None, [self._text(text).concept]))
        # Where few concepts have all the words, those that have the first or the last fill the list.
        for query in (words, words[:1], words[-1:]):
            if len(found) >= limit:
                break
            for row, _ in self._baselines.rank("approximate", query)[: 4 * limit]:
                found[self.vocabulary.record(self.vocabulary.representative(row)).concept] = None
        return list(found)[:limit]

    def spell(self, text: str) -> str:
        """The words of a term as they are looked up: in lower case, and with their spelling corrected."""
        return " ".join(self._matcher.spell(split(text)))

    @cached_property
    def _baselines(self) -> baselines.Baselines:
        return baselines.Baselines(self._matcher)

    def _by_method(self, text: str, method: str) -> Coding:
        coding = self._text(text)
        if method == "default":
            return coding
        for row, score in self._baselines.rank(method, split(text)):
            return replace(coding, concept=self.vocabulary.record(row).concept, score=round(score, 4))
        return replace(coding, concept=None, score=0.0)

    def _code_node(self, node: Node) -> Coding:
        meaning = self._composer.understand(node)
        match = meaning.match
        if not node.sites and not match:
            if node.laterality:  # the side is then beside the mention, and its own words may have a concept
                match = self._composer.understand(replace(node, laterality=None)).match
            elif node.kind != "anatomy" and (inner := self._read(node.text)).sites:  # "swollen ankle"
                meaning = self._composer.understand(inner)
                match = meaning.match if inner.kind == "disorder" else None
        return self._coding(match, meaning)

    def _code_text(self, text: str) -> Coding:
        text = spell_sides(text, lambda word: self._arguments.is_site((word,)))
        node = self._read(text)
        whole = self._as_one_name(text, node)
        if whole and self._is_fixed_name(node):
            return self._coding(whole.match, whole)
        meaning = self._composer.understand(node)
        if whole and whole.match and (not meaning.match or whole.match.score >= meaning.match.score):
            return self._coding(whole.match, meaning if _adds_up(node, meaning, whole.match) else whole)
        return self._coding(meaning.match, meaning)

    def _as_one_name(self, text: str, node: Node) -> Meaning | None:
        """The text may be a name, however it was divided. Only a sure disorder displaces a part, as phlegm does."""
        for kind in ("disorder", "anatomy"):
            whole = self._arguments.read(Node(text, kind))
            least = LAY_SCORE if kind == "disorder" and node.kind == "anatomy" else 0
            if whole.match and whole.match.score >= least and (whole.match.is_exact or not node.sites):
                return whole
        return None

    def _is_fixed_name(self, node: Node) -> bool:
        """Irritable bowel syndrome is no "irritable syndrome" of the bowel."""
        if not node.sites:
            return True
        return (
            " " in node.text and not node.sites[0].indicator and not self._matcher.match("disorder", split(node.text))
        )

    def _read(self, text: str) -> Node:
        return self._reader.read(self._matcher.spell(phrase_words(text)))

    def _coding(self, match: Match | None, meaning: Meaning) -> Coding:
        expression = self._expressions.write(meaning) if meaning.text else ""
        if match is None:
            return Coding(None, 0.0, expression, meaning.region)
        return Coding(match.record.concept, round(match.score, 4), expression, meaning.region or match.record.region)


def _length(node: Node) -> int:
    return len(node.text) + sum(map(_length, node.sites))


def _adds_up(node: Node, meaning: Meaning, match: Match) -> bool:
    """Whether the parts say what the whole does. Those of a fixed name, such as heart attack, do not."""
    if not all(site.focus or site.sites for _, site in meaning.sites):
        return False
    return bool(meaning.focus or node.sites[0].indicator or singular(meaning.text) in match.record.concept.name.lower())


_NOTHING = Coding(None, 0.0, "", None)
