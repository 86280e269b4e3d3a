"""The way in: mentions, phrases and raw strings to codings."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from ..errors import SitusError
from ..phrase import Node
from . import baselines
from .broader import Broader
from .expression import Expressions
from .matcher import Matcher
from .meaning.guards import TermClass, term_classes
from .meaning.ranker import ranker
from .meaning.search import Nearest, search
from .reading import Reader, Reading
from .vocabulary import Concept, Vocabulary
from .words import Words, content, split

METHODS = ("default", *baselines.METHODS)
MAX_CHARACTERS = 500
_CODE = re.compile(r"\S*[\d:]\S*")
LEAST_PROBABILITY = 0.5
"""A match by meaning is given if it is more likely right than wrong."""
_LEAST_FOR_PREDICATE = 0.65
"""The ranker is too sure of what is said with a verb, where a few everyday words may fit many names."""
_REMEMBERED = 1 << 15

Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Coding:
    """`concept` says all of the text and no more, and `score` is the probability that it does, or 0 if there is none.

    Only then may there be a `broader` concept, which is true of the text but says less. `match` tells how either was
    found. `expression` composes the text's parts.
    """

    concept: Concept | None
    score: float
    expression: str
    region: str | None
    match: str | None = None
    broader: Concept | None = None


class Normalizer:
    """Text of more than `MAX_CHARACTERS` is no term or phrase: it gets no concept and an empty expression."""

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or Vocabulary.open()
        self._matcher = Matcher(self.vocabulary)
        self._reader = Reader(self._matcher)
        self._broader = Broader(self._matcher, self._reader.arguments, self._reader.composer)
        self._expressions = Expressions(snomed=self.vocabulary.snomed_expressions)
        self._known: dict[Hashable, Coding] = {}

    def code(self, node: Node, context: str = "") -> Coding:
        """Code a mention, or a phrase whose structure is known. `context` is its sentence."""
        return self.code_all([node], [context])[0]

    def code_all(self, nodes: Sequence[Node], contexts: Sequence[str]) -> list[Coding]:
        """As `code`, and several times quicker for many nodes."""
        meant = [self._reader.in_context(node, context) for node, context in zip(nodes, contexts, strict=True)]
        codings = self._codings(meant, self._read_node)
        return [coding if node is sense else _by_sense(coding) for node, sense, coding in zip(nodes, meant, codings)]

    def normalize(self, texts: Sequence[str], method: str = "default") -> list[Coding]:
        """Code raw terms and phrases. A method other than the default gives its own concept, and no broader one."""
        if method not in METHODS:
            raise SitusError(f'there is no method "{method}". Choose from {", ".join(METHODS)}.')
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise SitusError('normalize takes a list of strings, as in normalize(["headache"]).')
        codings = self._codings(texts, self._read_text)
        return codings if method == "default" else [self._by_method(*pair, method) for pair in zip(texts, codings)]

    def candidates(self, text: str, limit: int) -> list[Concept]:
        """Concepts for a person to choose from, the likeliest first. The text may also be a code."""
        text = text[:MAX_CHARACTERS]
        if _CODE.fullmatch(text.strip()) and (rows := self.vocabulary.rows_of_code(text.strip())):
            return [self.vocabulary.record(row).concept for row in rows[:limit]]
        words, (coding,) = content(split(text)), self.normalize([text])
        found = dict.fromkeys(filter(None, [coding.concept or coding.broader]))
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

    def _by_method(self, text: str, coding: Coding, method: str) -> Coding:
        for row, score in self._baselines.rank(method, split(text)) if len(text) <= MAX_CHARACTERS else ():
            concept = self.vocabulary.record(row).concept
            return replace(coding, concept=concept, score=round(score, 4), match=method, broader=None)
        return replace(coding, concept=None, score=0.0, match=None, broader=None)

    def _read_node(self, node: Node) -> Reading | None:
        return self._reader.read_node(node) if _length(node) <= MAX_CHARACTERS else None

    def _read_text(self, text: str) -> Reading | None:
        return self._reader.read_text(text) if len(text) <= MAX_CHARACTERS else None

    def _codings(self, items: Sequence[Item], read: Callable[[Item], Reading | None]) -> list[Coding]:
        """Each new item is read by its keys, and those that have no concept are searched by meaning together."""
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known = self._known
        readings = {item: read(item) for item in dict.fromkeys(items) if item not in known}
        wanted = {reading.terms: None for reading in readings.values() if reading and reading.terms}
        texts = [terms for terms in wanted if not self._broader.is_general(terms)]
        index = self.vocabulary.meanings if texts else None
        nearest = dict(zip(texts, search(index, texts))) if index else {}
        for item, reading in readings.items():
            least = _LEAST_FOR_PREDICATE if isinstance(item, Node) and item.kind == "predicate" else LEAST_PROBABILITY
            known[item] = self._coding(reading, nearest.get(reading.terms, _NOT_NEAR), least) if reading else _NOTHING
        return [known[item] for item in items]

    def _coding(self, reading: Reading, nearest: Nearest, least: float) -> Coding:
        match, meaning, _ = reading
        if match:
            record, how, score = match.record, match.how, ranker().precision[match.how]
        elif nearest.same is not None and nearest.probability >= least and not self._adds_level(reading, nearest.same):
            record, how, score = self.vocabulary.record(nearest.same), "meaning", nearest.probability
            meaning = meaning if meaning.sites and meaning.focus else meaning.as_one(record)
        elif not meaning.text:
            return Coding(concept=None, score=0.0, expression="", region=meaning.region)
        else:
            broader = self._broader.find(meaning, nearest)
            return Coding(
                concept=None,
                score=0.0,
                expression=self._expressions.write(meaning),
                region=meaning.region or (broader and broader.region),
                match=broader and "broader",
                broader=broader and broader.concept,
            )
        expression = self._expressions.write(meaning) if meaning.text else ""
        region = meaning.region or record.region
        return Coding(concept=record.concept, score=score, expression=expression, region=region, match=how)

    def _adds_level(self, reading: Reading, row: int) -> bool:
        """A heart rate that changes is neither high nor low."""
        if self._matcher.besides_neutral(reading.terms) is None or _tells_level(reading.terms):
            return False
        return _tells_level(split(self.vocabulary.record(row).concept.name))


def _tells_level(terms: Words) -> bool:
    return any(term_classes(term) & (TermClass.LESS | TermClass.MORE | TermClass.DENIAL) for term in terms)


def _by_sense(coding: Coding) -> Coding:
    if not coding.concept:
        return coding
    return replace(coding, match="sense", score=min(coding.score, ranker().precision["sense"]))


def _length(node: Node) -> int:
    return len(node.text) + sum(map(_length, node.sites))


_NOTHING = Coding(None, 0.0, "", None)
_NOT_NEAR = Nearest()
