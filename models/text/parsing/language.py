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
    foreign = CUES["foreign"].intersection(split)
    if len(foreign) < 2:
        return True
    english = CUES["english"].intersection(split)
    if len(english) > 3 or len(foreign) < 2 + len(english):
        return True
    return sum(word in foreign for word in split) < len(split) / 6
