"""How people say that they took far too much of a medicine: a verb, an amount, and what it was of."""

import re
from collections.abc import Iterator
from pathlib import Path

from .wordlists import alternatives, word_lists

_WORDS = word_lists(Path(__file__).with_name("overdoses.toml"))
TAKING = _WORDS["taking"]


def _any_of(name: str) -> str:
    return alternatives(_WORDS[name])


# These read words in lower case, joined by spaces.
_MANY = r"(?:1[5-9]|[2-9]\d|100|fifteen|twenty|thirty|forty|fifty|dozens?)"
_AMOUNT = (
    rf"(?:{_any_of('before_amount')} )*"
    rf"(?:{_any_of('containers')}s?|too many|too much|(?:week|month)s?(?: 's| '| s)? (?:worth|supply)|{_MANY})"
)
_MULTIPLE = r"(?:twice|double|triple|\w+ times) (?:my|his|her|the) (?:\w+ ){0,2}dose"
TAKING_TOO_MUCH = rf"{_any_of('taking')} (?:{_MULTIPLE}|{_AMOUNT})"
_MEDICINE = rf"(?:{_any_of('medicines')}s?|\w{{3,}}{_any_of('medicine_endings')})\b"
_OWNER = r"(?:\w+ 's|moms|mums|dads|\w+ers|\w+ends|childrens)"
_OF_A_MEDICINE = rf"(?: (?:{_any_of('before_medicine')}|{_OWNER}))* {_MEDICINE}"
# A bare number before a drug may be its strength, as in "took 81 aspirin", so that is left to the model.
_IS_NO_STRENGTH = r"(?:(?<!\d)|(?= of | pills| tablets))"
_OVERDOSE = re.compile(rf"\b{TAKING_TOO_MUCH}(?:(?<=dose)\b|{_IS_NO_STRENGTH}(?={_OF_A_MEDICINE}))")
_HARMLESS = re.compile(
    r"\b(?:as (?:directed|prescribed)|with (?:me|us|him|her)\b|(?:back )?to (?:the pharmacy|work|school)|away from"
    r"|(?:over|in|for) (?:\w+ ){0,3}(?:days|weeks?|months?|years?)\b)"
)


def overdoses(words: list[str]) -> Iterator[tuple[int, int]]:
    """The first and last place of each verb with its amount, in a sentence's words in lower case."""
    text = " ".join(words)
    for match in _OVERDOSE.finditer(text):
        if not _HARMLESS.search(text, match.end()):
            yield text.count(" ", 0, match.start()), text.count(" ", 0, match.end())
