"""Decide where sentences begin, in prose, lists, hard-wrapped, one-line and unpunctuated text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from .cues import CUES
from .tokens import TITLES, Tokens

LONGEST_SENTENCE = 100
"""In words. The parser's time and memory grow with the square of a sentence's length."""
_LONGEST_WITHOUT_PUNCTUATION = 45
_SHORTEST_PIECE = 10
_LONGEST_HEADING = 9

_CONNECTIVES, _STARTERS = CUES["connectives"], CUES["starters"]
_CAPITAL_STARTERS = "|".join(word.title() for word in sorted(_STARTERS - {"a", "patient", "no"}))
# A boundary is looked for only after such a mark or at such a capital, so that Python never visits most words.
# Each pattern opens with one set of characters, which lets the engine skip the rest.
_MARK = re.compile(r"""[.?!:\n;|,](?:(?<![;|,])(?:[)\]"'](?=\s))?|(?=[ ][A-Z][\w/ -]{1,30}:))""")
_CAPITAL = re.compile(
    rf"[A-Z](?:(?<=[a-zA-Z\d][ ].)|(?<=[a-zA-Z\d][ ][ ].))(?<=(?=(?:{_CAPITAL_STARTERS})[ ]|[A-Z]{{3}}).)"
)
_LIST_NUMBER = re.compile(r"\d\d?|[A-Za-z]|[IVX]+")
_LIST_ITEM = re.compile(r"[•*-][ ]|•|\(?\d\d?[.)][ ]|[a-zA-Z]\)[ ]")
_CAPITAL_HEADING = re.compile(r"[A-Z][A-Z /&-]{2,60}:(?!\d)")
_LINE_HEADING = re.compile(r"[A-Za-z][\w/-]*(?: [\w/-]+){0,3}:(?![\d/])")
# Between two fields of a form on one line: "Fever: No Cough: Yes".
_ANSWER = r"[ ]{0,3}(?i:no|yes|none|n/a)(?:[,;][ ]+|[ ]+(?=[A-Z]))(?=[A-Za-z][\w/-]*(?: [\w/-]+){0,3}[:?])"
_ANSWERS = {mark: re.compile(re.escape(mark) + _ANSWER) for mark in ":?"}
_NEVER_FINAL = re.compile(rf"(?i)(?:{TITLES}|e\.g|i\.e|no)\.")


class _Splitter:
    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text, self.words, self.starts, self.ends = text, tokens.words, tokens.starts, tokens.ends
        self.mixed_case = not (text.islower() or text.isupper())
        self.wraps = _wrapped_line_ends(text)

    def firsts(self) -> Iterator[int]:
        text, word_at = self.text, partial(bisect_left, self.starts)
        after = [*map(re.Match.end, _MARK.finditer(text)), *map(re.Match.start, _CAPITAL.finditer(text))]
        fields = {word_at(match.end()) for mark in _ANSWERS if mark in text for match in _ANSWERS[mark].finditer(text)}
        first = 0
        yield first
        for word in sorted({*map(word_at, after), *fields}):
            if 0 < word < len(self.words) and (word in fields or self._begins(word, first)):
                yield (first := word)

    def _begins(self, word: int, first: int) -> bool:
        """Whether `word` begins a sentence, given that the current one began at `first`."""
        gap, previous = self._gap(word), self.words[word - 1]
        if "\n" in gap and self._line_break_splits(word):
            return True
        if previous in (")", "]", '"', "'") and word - first > 2:
            return bool(gap) and not self.words[word - 2].strip(".?!") and not self._lower(word)
        if not previous.strip(".?!"):
            return self._stop_splits(word, first)
        if previous in (";", "|", ","):
            # Several fields share a line: "EBL: 20 mL; Drains: none".
            return self.words[first - 1] == ":" and bool(_LINE_HEADING.match(self.text, self.starts[word]))
        if previous == ":":
            return is_heading(self.words[first:word]) and bool(gap or self.words[word][0].isalpha())
        if previous.endswith("."):
            opens = len(gap) > 1 or self.words[word].lower() in _STARTERS
            return opens and not self._lower(word) and not _NEVER_FINAL.fullmatch(previous)
        return bool(gap) and self.mixed_case and self._case_splits(word, first)

    def _gap(self, word: int) -> str:
        """The white space before a word."""
        return self.text[self.ends[word - 1] : self.starts[word]]

    def _lower(self, word: int) -> bool:
        return self.mixed_case and self.words[word][0].islower()

    def _line_break_splits(self, word: int) -> bool:
        gap, start = self._gap(word), self.starts[word]
        if gap.count("\n") > 1:
            return True
        if start - len(gap) in self.wraps:
            return False
        if _LIST_ITEM.match(self.text, start) or _LINE_HEADING.match(self.text, start):
            return True
        return not self._lower(word) and (self._follows_field(word) or self.words[word - 1].lower() not in _CONNECTIVES)

    def _follows_field(self, word: int) -> bool:
        """A template's "Drains: No" is complete, and must not deny what comes next."""
        return (
            word > 1
            and self.words[word - 2] in (":", "?", "]", "-")
            and self.words[word - 1].lower() in ("no", "yes", "none")
        )

    def _stop_splits(self, word: int, first: int) -> bool:
        stop, following = self.words[word - 1], self.words[word]
        if stop == "." and word - first == 2 and _LIST_NUMBER.fullmatch(self.words[first]):
            return False
        if not following[0].isalpha() and not self._gap(word):
            return False
        if stop.startswith(".."):
            return following[0].isupper() and self.mixed_case
        is_initial = (
            word - first > 2 and len(self.words[word - 2]) == 1 and _NEVER_FINAL.fullmatch(self.words[word - 3])
        )
        return not is_initial or len(self._gap(word)) > 1 or following.lower() in _STARTERS

    def _case_splits(self, word: int, first: int) -> bool:
        """Line breaks and full stops get lost, and capitals are then the only sign of them."""
        previous, following = self.words[word - 1], self.words[word]
        if previous.lower() in _CONNECTIVES and not self._follows_field(word):
            return False
        if following.isupper():
            return not previous.isupper() and bool(_CAPITAL_HEADING.match(self.text, self.starts[word]))
        if following.lower() not in _STARTERS or following.islower():
            return False
        return (
            previous.islower()
            or self._follows_field(word)
            or (len(previous) > 4 and is_heading(self.words[first:word]))
        )


def is_heading(words: Sequence[str]) -> bool:
    """A few words that end in a colon, or that are in capitals and end in no punctuation."""
    if not 0 < len(words) <= _LONGEST_HEADING + 1 or not words[0][0].isalpha():
        return False
    if words[-1] != ":":
        return words[-1].isalpha() and " ".join(words).isupper()
    return not any(word.lower() in CUES["auxiliaries"] or word.lower() in CUES["subjects"] for word in words)


def _wrapped_line_ends(text: str) -> set[int]:
    """Where lines end only because the next word would not fit. Empty unless the text is hard-wrapped."""
    lines = text.split("\n")
    if len(lines) < 3:
        return set()
    width = max(len(line.rstrip()) for line in lines)
    if not 30 <= width <= 140:
        return set()
    ends, unfinished, start = set(), 0, 0
    for line, following in pairwise(lines):
        content, next_words = line.rstrip(), following.split(maxsplit=1)
        is_full = content and next_words and len(content) + 1 + len(next_words[0]) > width - 2
        if is_full and not (following[0].isupper() and _LINE_HEADING.match(following)):
            ends.add(start + len(content))
            # Lines of shorthand may be of one width too, but each opens with a capital.
            opens_anew = next_words[0][0].isupper() and not text.isupper()
            unfinished += content[-1] not in ".?!:" and not opens_anew
        start += len(line) + 1
    return ends if unfinished >= 2 else set()


def _cut_strength(words: Sequence[str], at: int) -> int:
    """How likely a clause begins at `at`, in a run of words that has to be cut somewhere."""
    previous, word = words[at - 1].lower(), words[at].lower()
    if previous == ";":
        return 4
    if previous in _CONNECTIVES and previous != ",":
        return -1
    has_verb = any(later.lower() in CUES["auxiliaries"] for later in words[at + 1 : at + 5])
    if word in CUES["subjects"] or (has_verb and word in ("the", "a", "an", "my", "this")):
        return 3
    return 2 if previous == "," or word in ("but", "then", "also", "so") else int(word == "and")


def _cuts(words: Sequence[str], first: int, last: int) -> Iterator[int]:
    while last - first > _LONGEST_WITHOUT_PUNCTUATION:
        punctuated = "," in words[first : first + _LONGEST_WITHOUT_PUNCTUATION]
        must = last - first > LONGEST_SENTENCE
        if punctuated and not must:
            return
        places = range(first + _SHORTEST_PIECE, min(first + LONGEST_SENTENCE * 2 // 3, last - _SHORTEST_PIECE // 2))
        cut = next((at for at in places if _cut_strength(words, at) >= 3), None)
        if cut is None and not must:
            return
        first = cut or max(reversed(places), key=lambda at: _cut_strength(words, at))
        yield first


def sentence_bounds(text: str, tokens: Tokens) -> list[int]:
    """The index of each sentence's first word, and then the number of words."""
    if not tokens.words:
        return [0]
    bounds = [*_Splitter(text, tokens).firsts(), len(tokens.words)]
    if len(tokens.words) <= _LONGEST_WITHOUT_PUNCTUATION:
        return bounds
    long = ((first, last) for first, last in pairwise(bounds) if last - first > _LONGEST_WITHOUT_PUNCTUATION)
    return sorted([*bounds, *(cut for first, last in long for cut in _cuts(tokens.words, first, last))])
