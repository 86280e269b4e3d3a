"""Give a template's answer the part of the body that its heading names."""

from collections.abc import Iterable, Sequence
from functools import cache

from ..text.anatomy import OPERATIVE_PARTS
from ..text.parsing import Sentence
from ..text.phrases import Phrases, lower

_LONGEST_HEADING = 5
_IRREGULAR = ("cut", "sewn", "oversewn", "taken", "left")


def with_their_parts(sentences: Sequence[Sentence], indices: Iterable[int]) -> list[Sentence]:
    """Read "Cystic duct: Clipped" as "Cystic duct clipped". Any other sentence is given back."""
    return [
        _under(sentences[index - 1], sentences[index])
        if index and sentences[index - 1].words[-1] == ":"
        else sentences[index]
        for index in indices
    ]


def _under(heading: Sentence, sentence: Sentence) -> Sentence:
    if len(heading.words) > _LONGEST_HEADING:
        return sentence
    opening = lower(sentence.words[:2])
    verb = opening[-1] if opening[0].endswith("ly") else opening[0]
    is_part = any(match.last == len(heading.words) - 2 for match in _parts().find(lower(heading.words)))
    if not is_part or not (verb.endswith("ed") or verb in _IRREGULAR):
        return sentence
    return Sentence(
        (*heading.words[:-1], opening[0], *sentence.words[1:]),
        starts=heading.starts[:-1] + sentence.starts,
        ends=heading.ends[:-1] + sentence.ends,
        quoted=sentence.quoted,
    )


@cache
def _parts() -> Phrases:
    return Phrases(OPERATIVE_PARTS)
