"""Read a document's `Heading: value` pairs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .parsing import Sentence, Words
from .parsing.boundaries import is_heading
from .parsing.cleaning import line_breaks

_LONGEST_HEADING = 12
_LONGEST_ENTRY = 12
"""In words. A value whose first sentence is longer is prose, and may go on for paragraphs."""
_LONGEST_ABBREVIATION = 4
_SEPARATORS = frozenset(";,|")
_ANSWERS = frozenset(("yes", "no", "none", "nil", "n/a", "y", "n"))
_STATEMENT = frozenset(("i", "we", "he", "she", "they", "there", "is", "are", "was", "were", "has", "have", "had"))
_LIST_MARK = re.compile(r"[•*-]\s|•|\(?\d\d?[.)]\s")


class Place(NamedTuple):
    """A word of a document."""

    sentence: int
    word: int


class Field(NamedTuple):
    """`start` and `end` are the value's offsets. A heading with nothing under it has an empty value."""

    heading: str
    value: str
    start: int
    end: int
    name: Words
    """The heading's words in lower case, without its colon."""
    first: Place
    """The heading's first word."""
    body: Place
    """The value's first word."""
    stop: Place
    """The first word after the value."""


class _Heading(NamedTuple):
    sentence: int
    first: int
    last: int
    mark: int
    """Its colon or question mark, or its last word if it has neither."""


def find_fields(text: str, sentences: Sequence[Sentence]) -> list[Field]:
    """In order. Several may share a line, and a form's question counts as a heading: "Drain placed? No"."""
    headings = list(_headings(text, sentences))
    limits = [Place(each.sentence, each.first) for each in headings[1:]] + [Place(len(sentences), 0)]
    return [_field(text, sentences, heading, limit) for heading, limit in zip(headings, limits)]


def _headings(text: str, sentences: Sequence[Sentence]) -> Iterator[_Heading]:
    is_shouted = text.isupper()
    for index, sentence in enumerate(sentences):
        words, last = sentence.words, len(sentence.words) - 1
        if words[last] == "." and ":" not in words:
            continue
        answer = sentences[index + 1].words[0].lower() if index + 1 < len(sentences) else ""
        if ":" in words:
            yield from (
                _Heading(index, first, mark - 1, mark) for first, mark in _before_colons(words, answer in _ANSWERS)
            )
        elif words[last] == "?" and answer in _ANSWERS and 0 < last <= _LONGEST_HEADING:
            yield _Heading(index, 0, last - 1, last)
        elif answer and not is_shouted and _is_title(text, sentences, index):
            yield _Heading(index, 0, last, last)


@lru_cache(4096)
def _before_colons(words: Words, answer_follows: bool) -> tuple[tuple[int, int], ...]:
    """The first word and the colon of each heading in a sentence."""
    found = []
    colons = [place for place, word in enumerate(words) if word == ":"]
    for previous, colon in pairwise([-1, *colons]):
        first = max((place + 1 for place in range(previous + 1, colon) if words[place] in _SEPARATORS), default=0)
        if previous < 0 and is_heading(words[: colon + 1]) and not _follows_value(words, first):
            first = 0
        elif first <= previous:
            continue
        first = next((place for place in range(first, colon) if words[place][0].isalpha()), colon)
        is_answered = words[colon + 1].lower() in _ANSWERS if colon + 1 < len(words) else answer_follows
        is_statement = not _STATEMENT.isdisjoint(word.lower() for word in words[first:colon])
        if 0 < colon - first <= _LONGEST_HEADING and (is_answered or not is_statement):
            found.append((first, colon))
    return tuple(found)


def _follows_value(words: Words, first: int) -> bool:
    """Tell "None, Drains:", which ends one field and starts the next, from "Sponge, needle counts:"."""
    if not first:
        return False
    return words[first - 1] != "," or words[0].lower() in _ANSWERS or (words[first].istitle() and first > 1)


def _is_title(text: str, sentences: Sequence[Sentence], index: int) -> bool:
    """A line of its own in capitals, that is neither shorthand nor the value of the heading before it."""
    is_value = index > 0 and sentences[index - 1].words[-1] == ":"
    is_long = sentences[index].end - sentences[index].start > _LONGEST_ABBREVIATION
    return sentences[index].is_heading and is_long and not is_value and _breaks_before(text, sentences, index + 1) > 0


def _breaks_before(text: str, sentences: Sequence[Sentence], index: int) -> int:
    return line_breaks(text[sentences[index - 1].end : sentences[index].start])


def _field(text: str, sentences: Sequence[Sentence], heading: _Heading, limit: Place) -> Field:
    own = sentences[heading.sentence]
    is_inline = heading.mark + 1 < len(own.words)
    body = Place(heading.sentence, heading.mark + 1) if is_inline else Place(heading.sentence + 1, 0)
    stop = min(limit, Place(_end_of_value(text, sentences, body, limit), 0)) if body < limit else body
    start = end = own.ends[heading.mark]
    if body < stop:
        last = sentences[stop.sentence if stop.word else stop.sentence - 1]
        start, end = sentences[body.sentence].starts[body.word], last.ends[stop.word - 1]
    value = text[start:end].rstrip(" ,;|•*-") or text[start:end]
    return Field(
        heading=text[own.starts[heading.first] : own.ends[heading.last]],
        value=value,
        start=start,
        end=start + len(value),
        name=tuple(map(str.lower, own.words[heading.first : heading.last + 1])),
        first=Place(heading.sentence, heading.first),
        body=body,
        stop=stop,
    )


def _end_of_value(text: str, sentences: Sequence[Sentence], body: Place, limit: Place) -> int:
    """The sentence after a value. Prose runs to the next heading, and a short entry stops where prose resumes."""
    opening = sentences[body.sentence].words[body.word :]
    end = limit.sentence + bool(limit.word)
    if _is_prose(opening):
        return end
    is_answer = opening[0].lower() in _ANSWERS and len(opening) <= 2
    starts_below = not body.word and _breaks_before(text, sentences, body.sentence) > 0
    for index in range(body.sentence + 1, end):
        breaks = _breaks_before(text, sentences, index)
        if is_answer and (breaks or _is_prose(sentences[index].words)):
            return index
        if breaks > starts_below and not _LIST_MARK.match(text, sentences[index].start):
            return index
    return end


def _is_prose(words: Words) -> bool:
    return words[-1] == "." and (len(words) > _LONGEST_ENTRY or not _STATEMENT.isdisjoint(map(str.lower, words)))
