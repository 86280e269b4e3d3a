"""Tell English from the languages that an English inbox also receives."""

from collections.abc import Sequence
from itertools import chain, islice

from .cues import CUES
from .sentences import Sentence

_SAMPLE = 200


def is_english(sentences: Sequence[Sentence]) -> bool:
    """False only on evidence: "knee pain" has no function word of any language, and passes."""
    sample = islice(chain.from_iterable(sentence.words for sentence in sentences), _SAMPLE)
    words = " ".join(filter(str.isalpha, sample)).lower()
    if len(words.encode("ascii", "ignore")) < len(words) / 2:
        return False
    split = words.split()
    english = CUES["english"].intersection(split)
    if len(english) > 3:
        return True
    foreign = [word for word in split if word in CUES["foreign"]]
    return len(set(foreign)) < 2 + len(english) or len(foreign) < len(split) / 6
