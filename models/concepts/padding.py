"""Takes out of a text the words that tell when and how much, and not what."""

import re

from ..text.number_words import NUMBER_WORDS
from ..text.overdoses import TAKING_TOO_MUCH
from .words import Words

_NUMBER = rf"(?:\d+(?:st|nd|rd|th)?|{'|'.join(NUMBER_WORDS)})"
_COUNT = rf"(?:{_NUMBER}|first|second|third|last|past|next|initial|few|couple|several|many|every|each)"
_AROUND = r"(?:about|around|almost|nearly|over|like|only|the|a|an|of|or|to|and|that|this)"
_LINK = r"(?:for|in|during|after|within|over|on|at|since|lasted|lasting|x)"
_UNIT = r"(?:minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|months?|mths?|years?|yrs?|times?)"
_TIME = re.compile(
    rf"""\b(?:
        (?:{_LINK}\ )? (?:{_AROUND}\ )* (?:{_COUNT}\ |a\ ) (?:(?:{_COUNT}|{_AROUND})\ )* {_UNIT}
            (?:\ (?:ago|straight|now|or\ so|or\ two|in\ a\ row|a\ day|a\ week))?
        | (?:for|lasted|lasting)\ {_UNIT} | for\ a\ while | a\ little(?:\ bit)?
        | at\ first | at\ times | early\ on | from\ time\ to\ time
        | (?:in|at)\ the\ (?:very\ )?(?:beginning|start) | all\ (?:the\ time|day\ long|day)
        | on\ and\ off | off\ and\ on
    )\b""",
    re.VERBOSE,
)
_WEIGHT = re.compile(rf"\b(?:{_AROUND} )*(?:(?:{_NUMBER}|few|several) ?)+(?:lbs?|pounds?|kgs?|kilos?)\b")
_OF_A_MEAL = r"(?:ate|eaten|drank|drunk|consumed) (?:way )?too "
_OVERDOSE = re.compile(rf"(?!{_OF_A_MEAL})(?:{TAKING_TOO_MUCH})(?: of)?(?: pills| tablets)?")
_HAS_PADDING = re.compile(rf"\b(?:{_UNIT}|first|little|while|early|beginning|start|off)\b|lb|pound|kg|kilo")


def without_padding(words: Words) -> Words:
    """ "Nausea for the first two weeks" is nausea, "gained 20 lbs" is "gained weight", and "took 30" an overdose."""
    text = " ".join(words)
    if _OVERDOSE.fullmatch(text):
        return ("overdose",)
    if not _HAS_PADDING.search(text):
        return words
    kept = _TIME.sub("", _WEIGHT.sub("weight", text)).split()
    # Commas were read as "and", and one may be left at either end.
    while kept and kept[0] == "and":
        del kept[0]
    while kept and kept[-1] == "and":
        del kept[-1]
    return tuple(kept) or words
