"""Split cleaned text into words by the conventions of UD English EWT, on which the parser was trained."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...memo import by_word
from .cleaning import Offsets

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
_WORD = re.compile("|".join(_ALTERNATIVES), re.IGNORECASE)
_SIDE_ENTRY = re.compile(r"(?i)[rl]t?\.")
"""An entry of a word list, which has no next word to show that it is a side."""

# Text is cut at white space, and each distinct piece is split once. A space that _WORD looks across is no cut.
_KEPT_SPACE = "\uffff"
_AFTER_ABBREVIATION = re.compile(r"\. (?i:(?<![a-z]{2}\. )|(?<=[rl]t\. )|(?<=no\. )|(?<=bilat\. ))")
_IS_SPACE = np.zeros(ord(_KEPT_SPACE) + 2, bool)
_IS_SPACE[[*(code for code in range(0x3001) if chr(code).isspace()), ord(_KEPT_SPACE)]] = True


class Tokens(NamedTuple):
    """A text's words, and their spans in that text."""

    words: tuple[str, ...]
    starts: Offsets
    ends: Offsets


def split_words(text: str) -> tuple[str, ...]:
    """The words alone."""
    return _shortened(_whole_words(text))


def tokenize(text: str) -> Tokens:
    """Every character that is not white space lands in exactly one word's span."""
    words = _whole_words(text)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    visible = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    starts = visible[lengths.cumsum() - lengths]
    return Tokens(_shortened(words) if lengths.max(initial=0) > LONGEST_WORD else words, starts, starts + lengths)


def _whole_words(text: str) -> tuple[str, ...]:
    text = text.rstrip()
    if _SIDE_ENTRY.fullmatch(text):
        return (text,)
    text = text.replace(" R. ", f"{_KEPT_SPACE}R. ").replace(" L. ", f"{_KEPT_SPACE}L. ")
    pieces = _AFTER_ABBREVIATION.sub(f".{_KEPT_SPACE}", text).split()
    return tuple(chain.from_iterable(map(_split_piece, pieces)))


@by_word
def _split_piece(piece: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(piece.replace(_KEPT_SPACE, " ") + "\n"))


def _shortened(words: tuple[str, ...]) -> tuple[str, ...]:
    """The tagger reads a word a character at a time, and a pasted image has a million of them."""
    return tuple(word[:LONGEST_WORD] for word in words)
