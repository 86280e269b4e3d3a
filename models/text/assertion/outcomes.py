"""How a search, an attempt or a deliberation ended, where only the next sentence or a later clause says so."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum

from ..parsing import Sentence, Words
from ..phrases import lower
from .cues import GROUPS
from .values import Assertion

_OPENERS = frozenset(["none", "there", "nothing", "it", "this", "that", "these"])
_DECLINING = frozenset(["against", "not", "n't", "unnecessary"])
_TURNING = _DECLINING | {"but", "until"}
"""A sentence needs one of these to tell its own outcome."""
_LONGEST = 60
"""In words. A longer sentence speaks of too many things for one outcome."""
_SEEN = "|".join(sorted(GROUPS["see"]))
# These read words in lower case, joined by spaces.
_FOUND_NONE = re.compile(rf"(?:(?:none|nothing) (?:was|were|could be) (?:{_SEEN})|there (?:was|were) none)\b")
_SUCCEEDED = re.compile(
    r"(?:it|this|that|these) (?:show|reveal|demonstrat|confirm|succeed|work|(?:was|were) (?:success|normal|negative))"
)
_ATTEMPT = re.compile(r"\b(?:attempt|tried)")
_SETBACK = re.compile(r"\b(?:but|however|not|unable|without|unsuccessful\w*|failed)\b")
_AT_LAST = re.compile(
    r"(?!.*\b(?:no|without)\b).*\b(?:initially|at first)\b.* but (?:(?!not |never |n't )\S+ )*?"
    r"(?:(?:it|this) was|(?<=but )was) (?:\w+ly |then |later )?(?:achieved|obtained|found|seen|identified)\b"
)
_DENIAL = r"\b(?:no|not|n't|never|without)\b"
_NOT_UNTIL = re.compile(
    rf"(?:(?!{_DENIAL}).)*\b(?:was|were|did) (?:not|n't) (?:(?!and |but )\w+ ){{1,5}}until\b(?!.*{_DENIAL})"
)
_DECIDED_AGAINST = r"(?:decided|elected|opted|chose) (?:against(?: it| this| one)?|not to)"
_DID_NOT = r"did (?:not|n't)(?: do so| \w+ (?:one|it)(?: (?:was |to be )?\w+)?)?"
_NOT_NEEDED = r"(?:it|this|that|one|which) (?:was|proved) (?:\w+ly )?(?:not (?:needed|necessary|required)|unnecessary)"
_CLAUSE_ENDS = r"(?= [.,;]| because| given| since| as |$)"
_NOT_PURSUED = rf"(?:we |i )?(?:\w+ly |in the end |then )?(?:{_DECIDED_AGAINST}|{_DID_NOT}|{_NOT_NEEDED}){_CLAUSE_ENDS}"
_DECLINED_LATER = re.compile(rf"(?:\b(?:but|and|so|however)|[,;]) {_NOT_PURSUED}")
_DECLINED_NEXT = re.compile(_NOT_PURSUED)


class Outcome(IntEnum):
    """Numbered after the assertions, beside which these are settings."""

    FOUND_NONE = len(Assertion)
    """As in "A leak was looked for. None was found." """
    SUCCEEDED = len(Assertion) + 1
    """As in "We attempted a cholangiogram. It showed normal ducts." """
    AT_LAST = len(Assertion) + 2
    """As in "The view was not obtained at first, but it was then achieved", or "It was not cut until then." """
    DECLINED = len(Assertion) + 3
    """As in "We discussed a drain, but decided against it." """


REVISIONS = (
    (Outcome.FOUND_NONE, Assertion.CONSIDERED, Assertion.DENIED),
    (Outcome.SUCCEEDED, Assertion.FAILED, Assertion.AFFIRMED),
    (Outcome.AT_LAST, Assertion.FAILED, Assertion.AFFIRMED),
    (Outcome.AT_LAST, Assertion.DENIED, Assertion.AFFIRMED),
    (Outcome.DECLINED, Assertion.CONSIDERED, Assertion.DENIED),
)
"""An outcome, what a sentence would say without it, and what it says with it."""


def outcome_of(sentences: Sequence[Sentence], index: int) -> Outcome | None:
    words = sentences[index].words
    if not _TURNING.isdisjoint(words) and (outcome := _in_later_clause(words)):
        return outcome
    following = sentences[index + 1].words if index + 1 < len(sentences) else None
    if following and (following[0].lower() in _OPENERS or not _DECLINING.isdisjoint(following)):
        return _in_next_sentence(words, following)
    return None


def _in_later_clause(words: Words) -> Outcome | None:
    if "but" in words and len(words) <= _LONGEST and _AT_LAST.match(" ".join(lower(words))):
        return Outcome.AT_LAST
    if "until" in words and len(words) <= _LONGEST and _NOT_UNTIL.match(" ".join(lower(words))):
        return Outcome.AT_LAST
    return Outcome.DECLINED if _says(_DECLINED_LATER.search, words) else None


def _in_next_sentence(words: Words, following: Words) -> Outcome | None:
    if _says(_DECLINED_NEXT.match, following):
        return Outcome.DECLINED
    opening = " ".join(lower(following[:4]))
    if _FOUND_NONE.match(opening):
        return Outcome.FOUND_NONE
    if not _SUCCEEDED.match(opening):
        return None
    own = " ".join(lower(words))
    return Outcome.SUCCEEDED if _ATTEMPT.search(own) and not _SETBACK.search(own) else None


def _says(declining: Callable[[str], re.Match[str] | None], words: Words) -> bool:
    is_likely = not _DECLINING.isdisjoint(words) and len(words) <= _LONGEST
    return is_likely and declining(" ".join(lower(words))) is not None
