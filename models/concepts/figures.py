"""Reads a figure of speech as the sensation that it tells of: a head that feels crushed has no crushing injury."""

import re

from ..phrase import Node
from .lexicon import word_class
from .words import Words, split

_BURNING, _OTHER = word_class("figures of heat"), word_class("figures")
_FIGURES = _BURNING | _OTHER
_EMPTY = frozenset({"it", "they", "theyre", "someone", "something", "on", "a", "being", "going", "about", "to"})
_FEELING = r"(?:feels?|feelings?|felt|sensations?)"
_SIMILE = re.compile(
    rf"\b(?:(?:{_FEELING}(?: \w+)? (?:like|as if|as though)|^like) (?P<between>(?:\w+ ){{0,6}}?)"
    rf"|{_FEELING} (?:of being )?|on (?=fire))(?P<figure>{'|'.join(sorted(_FIGURES))})\b"
)
_SHOCK = re.compile(r"\b(?:electric(?:al)? shocks?|shocks? (?:like|through|thru|down|up|feelings?|sensations?))\b")


def may_be_figure(text: str) -> bool:
    return not _FIGURES.isdisjoint(split(text))


def as_felt(node: Node, context: str) -> str | None:
    """The sensation, if the node's sentence uses it as a figure."""
    if not may_be_figure(node.text):
        return None
    words, sentence = split(node.text), " ".join(split(context))
    if words in (("shock",), ("shocks",)) and (node.sites or _SHOCK.search(sentence)):
        return _sensation("shock")
    return next((_sensation(found["figure"]) for found in _SIMILE.finditer(sentence) if found["figure"] in words), None)


def without_figures(words: Words) -> Words:
    """ "Feet on fire" is "feet burning"."""
    if _FIGURES.isdisjoint(words):
        return words
    text = _SHOCK.sub(lambda found: found[0].replace("shock", "zap"), " ".join(words))
    return split(_SIMILE.sub(_plain, text))


def _plain(simile: re.Match[str]) -> str:
    """A part may stand within the figure: "feels like my head is being crushed"."""
    between = [word for word in (simile["between"] or "").split() if word not in _EMPTY]
    return " ".join([*between, _sensation(simile["figure"])])


def _sensation(figure: str) -> str:
    return "burning" if figure in _BURNING else "strange feeling"
