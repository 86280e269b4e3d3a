"""Find the words that speak of changing to an open operation. Whether it happened is read as a finding is."""

import re
from collections.abc import Iterator, Sequence

from ..text.assertion import Assertion, Span, read_spans
from ..text.parsing import Sentence, segment
from ..text.phrases import lower
from .findings import Term
from .lexicon import CUES, any_of
from .sections import Kind, Section

CONVERSION = "conversion"

# These read a sentence's words in lower case, joined by spaces. What a pattern matches first is the term.
_CONVERT = r"conver(?:t|ts|ted|ting|sion)"
_WITHIN_PHRASE = rf"(?:(?!{any_of('phrase_ends')} )\S+ )"
_OPEN = rf"(?:{any_of('open_ways')})\b(?! (?:- )?{any_of('not_open')}\b)"
_TO_OPEN = rf"(?:to|into) {_WITHIN_PHRASE}{{0,4}}?{_OPEN}"
_OPERATION = rf"(?:the|this|our) (?:\w+ )?(?:{any_of('operations')}|approach)"
_NOTHING_MORE = rf"(?= {any_of('after_conversion')}(?: |$)|$)(?!.* to (?!be |avoid |allow |prevent |gain |control ))"
_STATED = re.compile(
    rf"\b{_CONVERT}(?= (?:(?!to |into |[.;] )\S+ ){{0,7}}{_TO_OPEN})|(?<=\bopen )conversion\b|\bconverted(?= open\b)"
)
# These need no "to open" in an operation that began by scope.
_IMPLIED = re.compile(
    rf"(?:(?<=\bto )|(?<=\bnot )|(?<=\bthan )|(?<=\bwe )|(?<=\bi )|(?<=\btherefore )|(?<=\bconsidered )|^){_CONVERT}{_NOTHING_MORE}"
    rf"|\bconversion{_NOTHING_MORE}"
    rf"|\b{_CONVERT}(?= {_OPERATION}{_NOTHING_MORE})"
    rf"|(?:{_OPERATION}(?: (?:{any_of('linking')}|not|never))+ )(?P<passive>converted){_NOTHING_MORE}"
    rf"|\b{any_of('changing')}(?= (?:{_OPERATION} )?(?:to|with|as|via|in) (?:an? |the )?(?:\w+ )?(?:open (?!the |up )|open$))"
    rf"|\b{any_of('changing')}(?= (?:{_OPERATION} |it )?open(?: [.,]|$))"
    rf"|(?:{any_of('deciding')} (?:\w+ )?to )(?P<decided>open)(?= (?:the (?:patient|abdomen|chest)|her|him)\b| [.,]|$)"
    rf"|(?<!mini )(?<!mini - )(?<!small )(?<!limited )(?<!utility )\b(?:laparotomy|thoracotomy|sternotomy)\b"
    rf"(?! {any_of('not_open')}\b)"
)
_ABANDONED = re.compile(
    rf"{any_of('scopes')}(?: \w+)? (?:{any_of('linking')} )+(?P<passive>abandoned|aborted)"
    rf"|\b(?:abandon|abort)(?:ed)?(?= (?:the )?{any_of('scopes')}\b)"
)
_TRIGGERS = frozenset(
    ["convert", "converts", "converted", "converting", "conversion", "open", "laparotomy", "thoracotomy", "sternotomy"]
) | {"abandon", "abandoned", "abort", "aborted"}


def conversion_terms(
    sentences: Sequence[Sentence], sections: Sequence[Section], naming: Sequence[int], narrative: Sequence[int]
) -> Iterator[Term]:
    """Anywhere but in the history and the plan."""
    told = {*narrative, *(n for each in sections if each.kind not in (Kind.HISTORY, Kind.PLAN) for n in each.sentences)}
    for number in sorted(told):
        words = sentences[number].words
        if _TRIGGERS.isdisjoint(lower(words)):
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
            return [text.count(" ", 0, match.start(match.lastgroup or 0)) for match in matches]
    return []


def _cuts_after(sentences: Sequence[Sentence], narrative: Sequence[int], number: int) -> bool:
    """An operation whose scope was given up is converted only if it went on through an incision."""
    following = [each for each in narrative if number <= each <= number + 3]
    return any(CUES["opening"].intersection(lower(sentences[each].words)) for each in following)


def named_as_converted(name: str) -> bool:
    """As in "Attempted laparoscopic appendectomy; open appendectomy", and not "Laparoscopic, possible open"."""
    sentences = segment(name) if re.search(r"(?i)open|otomy", name) else []
    places = [(number, place) for number, each in enumerate(sentences) for place in range(len(each.words))]
    words = [sentences[number].words[place].lower() for number, place in places]
    scope = next((index for index, word in enumerate(words) if word in CUES["scopes"]), len(words))
    if CUES["conversions"].isdisjoint(words):
        return False
    opens = [
        Span(sentences, number, place, place)
        for (number, place), word, before in list(zip(places, words, ["", *words]))[scope:]
        if word in ("open", "laparotomy", "thoracotomy") and before not in ("mini", "-")
    ]
    return any(said in (Assertion.AFFIRMED, Assertion.FAILED) for said in read_spans(opens))
