"""Split cleaned text into words by the conventions of UD English EWT, on which the parser was trained."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Indices, totals
from ...memo import by_word

LONGEST_WORD = 64

TITLES = "dr|drs|mr|mrs|ms|prof|st|vs|approx"
_PREFIXES = (
    "non|pre|re|co|post|anti|multi|mid|ex|sub|semi|un|intra|inter|peri|para|extra|trans|bi|de|"
    "hyper|hypo|micro|neo|supra|infra|retro|pseudo|e|x"
)
_UNITS = (
    "mm|cm|ml|cc|mg|mgs|mcg|g|gm|kg|lb|lbs|oz|mmhg|meq|iu|fr|french|ft|am|pm|hr|hrs|hours?|mins?|"
    "minutes|days?|weeks?|wks?|months?|years?|yrs?|yo|times|units"
)
_END = r"(?![^\W_])"
_ALTERNATIVES = (
    # Most words are plain, and trying these three first makes the whole several times faster.
    r"(?-i:[a-zA-Z]{1,40}+(?=[ ,\n?!;)])(?<![nN][tT])(?<!nnot)(?<!\b[iI]m)(?<!\b[iI]ve)(?<!hats))",
    r"[,:;()/]|(?!\.\d)[.?!]+",
    r"(?-i:[a-zA-Z]{7,40}+(?=[ .,\n](?![a-z@]))(?<!nt))",
    r"(?:https?://|www\.)[^\s\"<>]{0,500}[^\s\"<>.,;:!?)\]]",
    r"\w[\w.+-]{0,63}+@[\w-]{1,64}(?:\.[\w-]{1,64}){1,5}",
    r"\w{1,64}+\.(?:com|org|gov|net|edu)\b",
    r"q\.?\d{1,2}(?:-\d{1,2})?h\b",  # q.4-6h
    rf"(?:[a-z]\.){{2,6}}(?:[a-z]{_END})?|[a-hj-z]\.[b-hj-z]{_END}|ph\.d\.",  # b.i.d.  M.D.
    rf"(?-i:(?!MS\.|MR\.|ST\.))(?:{TITLES}|etc|jr|sr|inc)\.(?!\.)",
    r"(?-i:(?:[RL]t|[Bb]ilat)\.(?= [A-Za-z])|(?:[rl]t|(?<![\d>] )(?<![\w/>])[RL])\.(?= [a-z]))",  # Rt. knee
    r"no\.(?= ?\d(?!\.\s))|[qh]\.(?= )|[a-hj-z]\.(?= (?:coli|pylori|diff|aureus|influ|pneumo|albic))",
    rf"(?:s/p|w/o|y/o|r/o|h/o|c/o|b/c|b/l|n/a|f/u|d/c){_END}|w/",
    rf"\d\d?-[0o]{_END}(?![.,]\d)",  # suture sizes
    rf"(?:\d{{1,9}}\.)?\d{{1,9}}+(?=(?:{_UNITS}){_END}|x\d)",  # 5mm
    r"(?:(?<=\d)|\b)x(?=\d)",  # x3, 2x3
    r"\d{1,9}+(?:[.:/]\d{1,9}|,\d{3}\b){1,5}|(?<![\w.])\.\d{1,9}",
    rf"[a-z]{{1,7}}?(?=n't{_END})|n't{_END}",
    rf"(?:do|does|did|ca|wo|is|was|were|are|has|have|had|could|would|should)(?=nt{_END})",
    rf"can(?=not{_END})|(?-i:[Ii](?=(?:m|ve){_END}))|(?:what|that)(?=s{_END})",
    rf"(?<=\w)'(?:s|m|d|re|ve|ll){_END}",
    r"o'[a-z]{3,20}",
    rf"(?:(?:{_PREFIXES})-(?=[a-z]{{2}}))?[^\W_]+",
    r"[.?!]+|-{2,}|_+|\*+|\S",
)
# The look-ahead spares white space the trial of every alternative.
_WORD = re.compile(rf"(?=\S)(?:{'|'.join(_ALTERNATIVES)})", re.IGNORECASE)
_SIDE_ENTRIES = ("r.", "l.", "rt.", "lt.")
"""Entries of a word list, which have no next word to show that they are sides."""

# Text is cut at white space, and each distinct piece is split once. A space that _WORD looks across is no cut.
_KEPT_SPACE = "\uffff"
_AFTER_ABBREVIATION = re.compile(r"\. (?i:(?<![a-z]{2}\. )|(?<=[rl]t\. )|(?<=no\. )|(?<=bilat\. ))")


class Tokens(NamedTuple):
    """A text's words, and their spans in that text."""

    words: tuple[str, ...]
    starts: list[int]
    ends: list[int]


def split_words(text: str) -> tuple[str, ...]:
    """The words alone."""
    return _shortened(_whole_words(text))


def tokenize(texts: Sequence[str]) -> list[Tokens]:
    """Every character that is not white space lands in exactly one word's span. The spans are found all at once."""
    words = list(map(_whole_words, texts))
    bounds = totals(_lengths(words))
    lengths = np.fromiter(map(len, chain.from_iterable(words)), np.intp, bounds[-1])
    # A byte a character. Cleaned text has no white space outside ASCII.
    codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    in_all = np.flatnonzero(codes > ord(" "))[totals(lengths)[:-1]]
    starts = in_all - totals(_lengths(texts))[:-1].repeat(np.diff(bounds))
    ends = starts + lengths
    if lengths.max(initial=0) > LONGEST_WORD:
        words = list(map(_shortened, words))
    return [
        Tokens(own, starts[first:stop].tolist(), ends[first:stop].tolist())
        for own, (first, stop) in zip(words, pairwise(bounds.tolist()))
    ]


def _lengths(sequences: Sequence[Sequence[str]]) -> Indices:
    return np.fromiter(map(len, sequences), np.intp, len(sequences))


def _whole_words(text: str) -> tuple[str, ...]:
    text = text.rstrip()
    if ". " in text:
        text = text.replace(" R. ", f"{_KEPT_SPACE}R. ").replace(" L. ", f"{_KEPT_SPACE}L. ")
        text = _AFTER_ABBREVIATION.sub(f".{_KEPT_SPACE}", text)
    elif text.lower() in _SIDE_ENTRIES:
        return (text,)
    return tuple(chain.from_iterable(map(_split_piece, text.split())))


@by_word
def _split_piece(piece: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(piece.replace(_KEPT_SPACE, " ") + "\n"))


def _shortened(words: tuple[str, ...]) -> tuple[str, ...]:
    """The tagger reads a word a character at a time, and a pasted image has a million of them."""
    if max(map(len, words), default=0) <= LONGEST_WORD:
        return words
    return tuple(word[:LONGEST_WORD] for word in words)
