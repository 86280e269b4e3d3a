"""How a search or an attempt ended, where only the next sentence says so."""

import re
from collections.abc import Sequence
from enum import IntEnum

from ..parsing import Sentence
from ..phrases import lower
from .cues import GROUPS
from .values import Assertion

_OPENERS = frozenset(["none", "there", "nothing", "it", "this", "that", "these"])
_SEEN = "|".join(sorted(GROUPS["see"]))
# These read words in lower case, joined by spaces.
_FOUND_NONE = re.compile(rf"(?:(?:none|nothing) (?:was|were|could be) (?:{_SEEN})|there (?:was|were) none)\b")
_SUCCEEDED = re.compile(
    r"(?:it|this|that|these) (?:show|reveal|demonstrat|confirm|succeed|work|(?:was|were) (?:success|normal|negative))"
)
_ATTEMPT = re.compile(r"\b(?:attempt|tried)")
_SETBACK = re.compile(r"\b(?:but|however|not|unable|without|unsuccessful\w*|failed)\b")


class Outcome(IntEnum):
    """Numbered after the assertions, beside which these are settings."""

    FOUND_NONE = len(Assertion)
    """As in "A leak was looked for. None was found." """
    SUCCEEDED = len(Assertion) + 1
    """As in "We attempted a cholangiogram. It showed normal ducts." """


REVISIONS = {
    Outcome.FOUND_NONE: (Assertion.CONSIDERED, Assertion.DENIED),
    Outcome.SUCCEEDED: (Assertion.FAILED, Assertion.AFFIRMED),
}
"""What a sentence would say alone, and what it says with its outcome."""


def outcome_of(sentences: Sequence[Sentence], index: int) -> Outcome | None:
    if index + 1 == len(sentences) or sentences[index + 1].words[0].lower() not in _OPENERS:
        return None
    following = " ".join(lower(sentences[index + 1].words[:4]))
    if _FOUND_NONE.match(following):
        return Outcome.FOUND_NONE
    if not _SUCCEEDED.match(following):
        return None
    own = " ".join(lower(sentences[index].words))
    return Outcome.SUCCEEDED if _ATTEMPT.search(own) and not _SETBACK.search(own) else None
