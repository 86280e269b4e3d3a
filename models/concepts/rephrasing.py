"""Puts the many ways to say an inability, a lack or a level into the few that names and lay wordings use."""

import re

from .figures import without_figures
from .padding import without_padding
from .words import Words

_NOT = r"(?:(?:do|does|did|have|has|had|am|is|are|was) )?(?:not|never)|(?:do|does|did|have|has|had|is|are|was)nt"
_CANNOT = r"cant|cannot|can not|couldnt|could not|unable to|not able to"
_WAYS = {
    r"difficulty": r"(?:can|could) (?:barely|hardly)|(?:barely|hardly) able to"
    r"|hard to(?! the| touch)|struggles? (?:to|with)",
    r"difficulty \1": rf"(?:{_CANNOT}) (\w+) (?:properly|normally|well|far|fully)",
    r"unable": r"can (?:no longer|n t|nt)|no longer able|impossible to|(?:lost|loss of) (?:the |my )?ability"
    r"|(?:not|havent|hasnt) (?:really )?been able",
    r"no": rf"(?:{_NOT}) (?:have|had|having|get|got|gotten|getting)(?: (?:an?|any|my|her|his)|(?= \w+s$))",
    r"high": r"(?:higher than|above) normal|on the high(?:er)? side|(?:too|abnormally) high|rise in|risen|rising",
    r"low": r"(?:lower than|below) normal|on the low(?:er)? side|(?:too|abnormally) low",
    r"hurts": r"killing me",
    r"problem": r"troubles? with(?! \w+ing\b)",
}
_PATTERNS = {said: re.compile(rf"\b(?:{ways})\b") for said, ways in _WAYS.items()}
_ANY = re.compile(rf"\b(?:{'|'.join(_WAYS.values())})\b")


def plainly(words: Words) -> Words:
    """The words without their padding and figures of speech, and with "can barely walk" as "difficulty walk"."""
    words = without_figures(without_padding(words))
    if not _ANY.search(text := " ".join(words)):
        return words
    for said, pattern in _PATTERNS.items():
        text = pattern.sub(said, text)
    return tuple(text.split())
