"""Raw text to sentences of cleaned words, with offsets into the raw text."""

import re
from bisect import bisect, bisect_left
from collections.abc import Sequence
from itertools import pairwise

import msgspec

from .boundaries import is_heading, sentence_bounds
from .cleaning import Cleaned, clean
from .tokens import Tokens, tokenize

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


class _Unquoted(msgspec.Struct, gc=False):
    text: str
    """With its quote marks blanked."""
    edges: list[int]
    """The offsets at which quoting starts and stops by turns."""


def segment(text: str) -> list[Sentence]:
    """The sentences of a document, in order. A heading is a sentence of its own."""
    return segment_all([text])[0]


def segment_all(texts: Sequence[str]) -> list[list[Sentence]]:
    """As `segment`, and several times quicker for many short texts."""
    cleaned = list(map(clean, texts))
    unquoted = [_unquote(each.text) for each in cleaned]
    return list(map(_sentences, texts, cleaned, unquoted, tokenize([each.text for each in unquoted])))


def _sentences(text: str, cleaned: Cleaned, unquoted: _Unquoted, tokens: Tokens) -> list[Sentence]:
    starts, ends = cleaned.original(tokens.starts, tokens.ends)
    bounds, html_edges = sentence_bounds(unquoted.text, tokens), _blockquotes(text) if "<" in text else []
    edges = [bisect_left(tokens.starts, offset) for offset in unquoted.edges]
    return [
        Sentence(
            tokens.words[first:last],
            starts[first:last],
            ends[first:last],
            quoted=bisect(edges, first) % 2 == 1 or bisect(html_edges, starts[first]) % 2 == 1,
        )
        for first, last in pairwise(sorted({*bounds, *edges}) if edges else bounds)
    ]


def _blockquotes(text: str) -> list[int]:
    """The offsets at which HTML's outermost quotes start and stop by turns."""
    edges, depth = [], 0
    for tag in _BLOCKQUOTE.finditer(text):
        before, depth = depth, max(depth + (-1 if tag[1] else 1), 0)
        if before + depth == 1:
            edges.append(tag.start())
    return edges


def _unquote(text: str) -> _Unquoted:
    earlier = _EARLIER_MESSAGE.search(text)
    edges = []

    def blank(quote: re.Match[str]) -> str:
        if not earlier or quote.end() <= earlier.start():
            edges.extend(quote.span())
        return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), quote[0])

    if ">" in text:
        text = _QUOTED_LINES.sub(blank, text)
    return _Unquoted(text, [*edges, earlier.start()] if earlier else edges)
