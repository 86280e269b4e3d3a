"""Raw text to sentences of cleaned words, with offsets into the raw text."""

import re
from bisect import bisect
from itertools import pairwise

import msgspec

from .boundaries import is_heading, sentence_bounds
from .cleaning import clean
from .tokens import tokenize

Words = tuple[str, ...]

UNFILLED = "***"
"""The word that a template leaves where nobody filled in a field."""

_QUOTED_LINES = re.compile(r"(?m)(?:^[ ]{0,3}>(?![ ]?=?\d).*\n?)+")
_QUOTE_MARKS = re.compile(r"(?m)^[ >]+")
_BLOCKQUOTE = re.compile(r"(?i)<(/?)blockquote\b")
_EARLIER_MESSAGE = re.compile(
    r"(?i)\n[ ]{0,3}(?:-{2,20} ?original message|from:.{1,200}\n(?:sent|date):"
    r"|on .{5,200}(?:\n.{0,100})?[ \n]wrote:[ \n]{1,8}(?![ \n>]))"
)


class Sentence(msgspec.Struct, frozen=True, gc=False):
    """Word i is `words[i]` to the models, and `text[starts[i]:ends[i]]` in the document."""

    words: Words
    starts: list[int]
    ends: list[int]
    quoted: bool
    """Part of an earlier e-mail that this one quotes."""

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]

    @property
    def is_heading(self) -> bool:
        """Whether it has the form of a heading, whatever it says."""
        return is_heading(self.words)


def segment(text: str) -> list[Sentence]:
    """The sentences of a document, in order. A heading is a sentence of its own."""
    cleaned = clean(text)
    plain, quotes = _unquote(cleaned.text)
    tokens = tokenize(plain)
    starts, ends = cleaned.original(tokens.starts, tokens.ends)
    edges, html_edges = tokens.starts.searchsorted(quotes).tolist(), _blockquotes(text)
    return [
        Sentence(
            tokens.words[first:last],
            starts[first:last],
            ends[first:last],
            quoted=bisect(edges, first) % 2 == 1 or bisect(html_edges, starts[first]) % 2 == 1,
        )
        for first, last in pairwise(sorted({*sentence_bounds(plain, tokens), *edges}))
    ]


def _blockquotes(text: str) -> list[int]:
    """The offsets at which HTML's outermost quotes start and stop by turns."""
    edges, depth = [], 0
    for tag in _BLOCKQUOTE.finditer(text):
        before, depth = depth, max(depth + (-1 if tag[1] else 1), 0)
        if before + depth == 1:
            edges.append(tag.start())
    return edges


def _unquote(text: str) -> tuple[str, list[int]]:
    """The text with its quote marks blanked, and the offsets at which quoting starts and stops by turns."""
    earlier = _EARLIER_MESSAGE.search(text)
    tail = earlier.start() if earlier else len(text)
    edges = []

    def blank(quote: re.Match[str]) -> str:
        if quote.end() <= tail:
            edges.extend(quote.span())
        return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), quote[0])

    if ">" in text:
        text = _QUOTED_LINES.sub(blank, text)
    return text, [*edges, tail]
