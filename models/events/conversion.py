"""Find the words that speak of changing to an open operation. Whether it happened is read as a finding is."""

import re
from collections.abc import Iterator, Sequence

from ..text.assertion import Assertion, Span, read_spans
from ..text.parsing import Sentence
from ..text.parsing.tokens import tokenize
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
_TO_NOTHING_ELSE = rf"(?= {any_of('after_conversion')}(?: |$)|$)(?!.* to (?!{any_of('purposes')} ))"
_STATED = re.compile(
    rf"\b{_CONVERT}(?= (?:(?!to |into |[.;] )\S+ ){{0,7}}{_TO_OPEN})|(?<=\bopen )conversion\b|\bconverted(?= open\b)"
)
_IMPLYING = (
    rf"(?:^|\b(?:to|not|than|of|we|i|therefore|so|considered) )({_CONVERT}){_TO_NOTHING_ELSE}",
    rf"\bconversion{_TO_NOTHING_ELSE}",
    rf"\b{_CONVERT}(?= {_OPERATION}{_TO_NOTHING_ELSE})",
    rf"{_OPERATION}(?: {_WAS})+ (converted){_TO_NOTHING_ELSE}",
    rf"\b{any_of('changing')} (?:{_OPERATION} )?(?:to|with|as|via|in|using) (?:an? |the )?(open)\b(?! the | up )",
    rf"\b{any_of('changing')} (?:{_OPERATION} |it )?(open)(?= [.,]|$)",
    rf"\b{any_of('deciding')} (?:\w+ )?to (open)(?= (?:the (?:patient|abdomen|chest)|her|him)\b| [.,]|$)",
    rf"(?<!mini )(?<!mini - )(?<!small )(?<!limited )\b(?:laparo|thoraco|sterno)tomy\b(?! {any_of('not_open')}\b)",
)
_IMPLIED = re.compile("|".join(_IMPLYING))
"""Wordings that are a conversion only in an operation that began by scope."""
_ABANDONED = re.compile(
    rf"\b{any_of('scopes')}(?: \w+)?(?: {_WAS})+ (abandoned|aborted)"
    rf"|\b(?:abandon|abort)(?:ed)?(?= (?:the )?{any_of('scopes')}\b)"
)
_TRIGGER = re.compile(r"conver[ts]|open\b|otomy|aban|abor")


def conversion_terms(
    sentences: Sequence[Sentence], sections: Sequence[Section], naming: Sequence[int], narrative: Sequence[int]
) -> Iterator[Term]:
    """Anywhere but in the history and the plan."""
    told = {*narrative, *(n for each in sections if each.kind not in (Kind.HISTORY, Kind.PLAN) for n in each.sentences)}
    for number in sorted(told):
        words = sentences[number].words
        if not _TRIGGER.search(" ".join(words).lower()):
            continue
        # "Conversion: robotic to laparoscopic" has its destination in the answer.
        answer = sentences[number + 1].words if words[-1] == ":" and number + 1 < len(sentences) else ()
        text = " ".join(words + answer).lower()
        earlier = [*naming, *(each for each in narrative if each <= number)]
        by_scope = any(CUES["scopes"].intersection(lower(sentences[each].words)) for each in earlier)
        for place in _places(text, by_scope and number not in naming, _cuts_after(sentences, narrative, number)):
            if place < len(words):
                yield Term(CONVERSION, Span(sentences, number, place, place))


def _places(text: str, by_scope: bool, cuts_after: bool) -> list[int]:
    """Of the first kind of wording that the sentence has."""
    if re.search(rf"\b{any_of('entries')}\b", text) and "laparotomy" not in text:
        return []
    for pattern, applies in ((_STATED, True), (_IMPLIED, by_scope), (_ABANDONED, cuts_after)):
        if applies and (matches := list(pattern.finditer(text))):
            return [text.count(" ", 0, match.start(match.lastindex or 0)) for match in matches]
    return []


def _cuts_after(sentences: Sequence[Sentence], narrative: Sequence[int], number: int) -> bool:
    """An operation whose scope was given up is converted only if it went on through an incision."""
    following = [each for each in narrative if number <= each <= number + 3]
    return any(CUES["opening"].intersection(lower(sentences[each].words)) for each in following)


def named_as_converted(name: str) -> bool:
    """As in "Attempted laparoscopic appendectomy; open appendectomy", and not "Laparoscopic, possible open"."""
    words = lower(tokenize(name).words) if name else []
    scope = next((place for place, word in enumerate(words) if word in CUES["scopes"]), len(words))
    opens = [
        place
        for place in range(scope + 1, len(words))
        if words[place] in ("open", "laparotomy", "thoracotomy") and "mini" not in words[place - 2 : place]
    ]
    if not opens or CUES["conversions"].isdisjoint(words):
        return False
    place = next((place for place, word in enumerate(words) if word.startswith("conver")), opens[0])
    whole = Sentence(tuple(words), starts=[], ends=[], quoted=False)
    return read_spans([Span([whole], 0, place, place)])[0] in (Assertion.AFFIRMED, Assertion.FAILED)
