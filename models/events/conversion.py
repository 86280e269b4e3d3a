"""Find the words that speak of changing to an open operation. Whether it happened is read as a finding is."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from ..memo import by_word
from ..text.assertion import Assertion, Span, read_spans
from ..text.documents import DocumentWords
from ..text.parsing import Sentence, segment
from ..text.parsing.cleaning import clean
from ..text.phrases import lower
from .findings import Term
from .lexicon import CUES, any_of
from .sections import Kind, Section

CONVERSION = "conversion"

# These read a sentence's words in lower case, joined by spaces. The term is a pattern's group, or else its first word.
_CONVERT = r"conver(?:t|ts|ted|ting|sion)\b"
_OPEN = rf"{any_of('open_ways')}\b(?! (?:- )?{any_of('not_open')}\b)"
_TO_OPEN = rf"(?:to|into) (?:(?!{any_of('phrase_ends')} )\S+ ){{0,4}}?{_OPEN}"
_OPERATION = rf"(?:the|this|our) (?:\w+ )?(?:{any_of('operations')}|approach)"
_WAS = rf"(?:{any_of('linking')}|not|never)"
_BY_WAY_OF = r"(?:to|with|as|via|in|using)(?: an?| the)?"
_THROUGH_INCISION = rf"(?:through|via|with|using) an? (?:\w+ ){{0,2}}?{_OPEN}"
_REASON_FOLLOWS = r"(?:because|due|given|since|for|at)\b"
_TO_NOTHING_ELSE = rf"(?= {any_of('after_conversion')}(?: |$)|$)(?!.* to (?!{any_of('purposes')} ))"
_STATED = re.compile(
    rf"\b{_CONVERT}(?= (?:(?!to |into |[.;] )\S+ ){{0,7}}{_TO_OPEN})|(?<=\bopen )conversion\b|\bconverted(?= open\b)"
)
_IMPLYING = (
    rf"(?:^|\b(?:to|not|than|of|we|i|therefore|so|considered) )({_CONVERT}){_TO_NOTHING_ELSE}",
    rf"\bconversion{_TO_NOTHING_ELSE}",
    rf"\b{_CONVERT}(?= {_OPERATION}{_TO_NOTHING_ELSE})",
    rf"{_OPERATION}(?: {_WAS})+ (converted){_TO_NOTHING_ELSE}",
    rf"\b{any_of('changing')} (?:{_OPERATION} )?{_BY_WAY_OF} (?={_OPEN})(open)\b(?! the | up )",
    rf"\b{any_of('changing')} (?:{_OPERATION} |it )?(open)(?= [.,]|$)",
    rf"{_OPERATION}(?: {_WAS})+ (?:performed|done|carried out) (open)\b",
    rf"\b{any_of('deciding')} (?:\w+ )?to (open)"
    rf"(?= (?:the (?:patient|abdomen|chest)|her|him)\b| {_THROUGH_INCISION}| {_REASON_FOLLOWS}| [.,]|$)",
    rf"\b(?:we|i) (?:\w+ )?(opened)(?= {_THROUGH_INCISION}| (?:her|him) (?:up|\.))",
    rf"\b(?:laparo|thoraco|sterno)tomy\b(?! {any_of('not_open')}\b)",
)
_IMPLIED = re.compile("|".join(_IMPLYING))
"""Wordings that are a conversion only in an operation that began by scope."""
_ABANDONED = re.compile(
    rf"\b{any_of('scopes')}(?: \w+)?(?: {_WAS})+ (abandoned|aborted)"
    rf"|\b(?:abandon|abort)(?:ed)?(?= (?:the )?{any_of('scopes')}\b)"
)
_IN_PROSPECT = re.compile(r"\b(?:to(?= convert\b)|(?:for|about)(?: an?| open)*(?= conver| \w+otomy))")
"""What comes before a conversion that is named and may not have happened: "ready *to* convert"."""
_RESOLVED = re.compile(rf"\b(?:{any_of('resolving')}|had to)\b")
_TRIGGER = re.compile(r"conver[ts]|open\b|opened|otomy|aban|abor")
_NAMES_CONVERSION = re.compile(any_of("conversions"))
_is_scope, _is_opening = CUES["scopes"].__contains__, CUES["opening"].__contains__
_SOON = 4
"""In sentences."""


def conversion_terms(
    sentences: Sequence[Sentence],
    note: DocumentWords,
    sections: Sequence[Section],
    naming: Sequence[int],
    narrative: Sequence[int],
) -> Iterator[Term]:
    """Anywhere but in the history and the plan."""
    if not (numbers := note.having(_is_trigger)):
        return
    aside = {n for each in sections if each.kind in (Kind.HISTORY, Kind.PLAN) for n in each.sentences} - {*narrative}
    first_scope = min({*naming, *narrative}.intersection(note.having(_is_scope)), default=len(sentences))
    openings = set(note.having(_is_opening))
    for number in filterfalse(aside.__contains__, numbers):
        words = sentences[number].words
        # "Conversion: robotic to laparoscopic" has its destination in the answer.
        answer = sentences[number + 1].words if words[-1] == ":" and number + 1 < len(sentences) else ()
        by_scope = first_scope <= number and number not in naming
        # An operation whose scope was given up is converted only if it went on through an incision.
        goes_on = not openings.isdisjoint(range(number, number + _SOON))
        for place in _places(" ".join(words + answer).lower(), by_scope=by_scope, goes_on=goes_on):
            if place < len(words) and not _is_only_in_prospect(sentences[number : number + _SOON], place):
                yield Term(CONVERSION, Span(sentences, number, place, place))


@by_word
def _is_trigger(word: str) -> bool:
    return bool(_TRIGGER.search(word))


def _is_only_in_prospect(sentences: Sequence[Sentence], place: int) -> bool:
    """The first sentence names a conversion there, but nobody resolves on it and no incision follows."""
    text = " ".join(sentences[0].words).lower()
    before = " ".join(sentences[0].words[:place]).lower()
    if sentences[0].is_heading or not any(match.end() == len(before) for match in _IN_PROSPECT.finditer(text)):
        return False
    return not _RESOLVED.search(before) and all(CUES["incising"].isdisjoint(lower(each.words)) for each in sentences)


def _places(text: str, *, by_scope: bool, goes_on: bool) -> list[int]:
    """Of the first kind of wording that the sentence has."""
    words = set(text.split())
    if words & CUES["entries"] and "laparotomy" not in words:
        return []
    by_scope = by_scope and (words.isdisjoint(CUES["small_incisions"]) or "conver" in text)
    for pattern, applies in ((_STATED, True), (_IMPLIED, by_scope), (_ABANDONED, goes_on)):
        if applies and (matches := list(pattern.finditer(text))):
            return [text.count(" ", 0, match.start(match.lastindex or 0)) for match in matches]
    return []


def named_as_converted(name: str) -> bool:
    """As in "Attempted laparoscopic appendectomy; open appendectomy", and not "Laparoscopic, possible open"."""
    if not _TRIGGER.search(name.lower()) or not _NAMES_CONVERSION.search(clean(name).text.lower()):
        return False
    # The parts of a name are joined by semicolons, and each is read as a sentence of its own.
    sentences = segment(name.replace("; ", "\n\n"))
    spans = [Span(sentences, n, place, place) for n, each in enumerate(sentences) for place in range(len(each.words))]
    words = [word.lower() for each in sentences for word in each.words]
    scope = next((place for place, word in enumerate(words) if word in CUES["scopes"]), len(words))
    opens = [
        place
        for place in range(scope + 1, len(words))
        if words[place] in ("open", "laparotomy", "thoracotomy")
        and "mini" not in words[place - 2 : place]
        and CUES["not_open"].isdisjoint(words[place + 1 : place + 2])
    ]
    if not opens or CUES["conversions"].isdisjoint(words):
        return False
    place = next((place for place, word in enumerate(words) if word.startswith("conver")), opens[0])
    return read_spans([spans[place]])[0] in (Assertion.AFFIRMED, Assertion.FAILED)
