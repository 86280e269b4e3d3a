"""One form for the singular and the plural of a word.

Vocabularies are indexed by it and models hash it, so a change here needs new format versions of both.
"""

import re
from functools import lru_cache

_BRITISH = re.compile(
    r"(?<=h)a(?=em)|a(?=emi|esth|edi|ec[au]|ece)|o(?=edem|esoph|eliac)|(?<=rrh)o(?=ea)|(?<=pn)o(?=ea)"
    r"|(?<=tumo|colo)u(?=r)|(?<=odo)u(?=r)"
)
_PLURALS = [
    (re.compile(pattern), ending)
    for pattern, ending in [
        (r"(?<=\w\w)ies$", "y"),
        (r"(?<=[^a]ch|.sh|.ss|.[^a]x)es$|(?<=\w[^aob]us)es$", ""),
        (r"(?<=\w\w\w)oses$", "osis"),
        (r"ae$", "a"),
        (r"(?<=\w\w[^sui])s$", ""),
    ]
]


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A word's singular, in American spelling. It need not be English, only the same for every form of the word."""
    if "ae" in word or "oe" in word or "our" in word:  # far quicker than the pattern, which few words match
        word = _BRITISH.sub("", word)
    if word.endswith(("s", "ae")):
        for pattern, ending in _PLURALS:
            if match := pattern.search(word):
                return word[: match.start()] + ending
    return word


@lru_cache(maxsize=1 << 12)
def plurals(word: str) -> tuple[str, ...]:
    """The forms that a word's plural may have."""
    others = word + "es", word[:-1] + "ies", word + "e"
    return word + "s", *(other for other in others if singular(other) == singular(word))
