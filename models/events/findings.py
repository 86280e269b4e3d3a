"""Read the findings that a procedure file names. It takes no parse, so the findings section needs none."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from ..text.parsing import UNFILLED, Sentence, Words
from ..text.phrases import Match, Phrases, lower
from .lexicon import CUES
from .records import Finding
from .templates import unchosen

_UNREAL = CUES["risks"] | CUES["aims"] | CUES["future"]


def read_findings(phrases: Phrases, sentences: Sequence[Sentence]) -> list[Finding]:
    """A row a mention. What is only feared, avoided or looked for is no finding."""
    findings = []
    for sentence, following in zip_longest(sentences, sentences[1:]):
        # A form's field, as in "Abscess: none", is split off as a heading.
        value = following.words[:1] if following and sentence.words[-1] == ":" else ()
        for match, negated in _stated(phrases, sentence.words + value):
            if match.last < len(sentence.words):
                findings.append(Finding(match.name, negated, sentence.starts[match.first], sentence.ends[match.last]))
    return findings


@lru_cache(20_000)
def _stated(phrases: Phrases, sentence: Words) -> tuple[tuple[Match, bool], ...]:
    words = lower(sentence)
    stated, offered = [], unchosen(words)
    for match in phrases.find(words):
        before, after = _clause_before(words, match.first), words[match.last + 1 :]
        if match.first in offered or UNFILLED in (*before[-1:], *after[:2]) or _is_unreal(before, after):
            continue
        stated.append((match, _is_denied(before, words[match.first], after)))
    return tuple(stated)


def _clause_before(words: list[str], at: int) -> list[str]:
    """The words that lead up to one, back to where a new statement starts."""
    for index in range(at - 1, -1, -1):
        word, following = words[index], words[index + 1]
        if word in CUES["contrasts"] or (word in (",", "and", "with") and following in CUES["openers"]):
            return words[index + 1 : at]
    return words[:at]


def _is_unreal(before: list[str], after: list[str]) -> bool:
    sought = "for" in before[-5:] and not CUES["searches"].isdisjoint(before) and "none" not in after
    bygone = not CUES["past"].isdisjoint(before[-2:]) and "from" not in before[-3:]
    return sought or bygone or (not _UNREAL.isdisjoint(before) and "despite" not in before)


def _is_denied(before: list[str], word: str, after: list[str]) -> bool:
    if (
        word.startswith(("non", "un"))
        or "none" in after[:8]
        or (after[:1] == [":"] and CUES["negators"] & {*after[1:2]})
    ):
        return True
    if after[:1] and after[0] in CUES["copulas"] and not {"not", "absent", "excluded", "ruled"}.isdisjoint(after[1:2]):
        return after[1] != "not" or not CUES["presences"].isdisjoint(after[2:4])
    for index, cue in enumerate(before):
        scope = before[index + 1 :]
        denies = cue in CUES["negators"] or (cue == "free" and scope[:1] == ["of"] and "dissected" not in before)
        if denies and CUES["manners"].isdisjoint(scope[:2]) and CUES["causes"].isdisjoint(scope):
            return True
    return False
