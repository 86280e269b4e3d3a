"""What the sentences round a sentence say of it."""

from collections.abc import Sequence

from ..parsing import Sentence
from .values import Assertion

Setting = Assertion | None
_ANSWERS = {"no": Assertion.DENIED, "none": Assertion.DENIED, "yes": Assertion.AFFIRMED, "n/a": Assertion.UNANSWERED}


def setting_of(sentences: Sequence[Sentence], index: int) -> Setting:
    """What a form's answer or a list's opening says of a document's sentence. It is hashable, and mostly None."""
    if sentences[index].words[-1] in (":", "?") and index + 1 < len(sentences):
        return _ANSWERS.get(sentences[index + 1].words[0].lower())
    return None
