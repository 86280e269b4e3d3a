"""What the sentences round a sentence say of it: a form's answer after it, or the opening of the list that it is in."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ..parsing import Sentence, Words
from ..phrases import Phrases, lower
from ..table import WordTable
from ..wordlists import phrase_lists
from .cues import GROUPS, has_cue
from .model import weigh_cues
from .outcomes import Outcome, outcome_of
from .values import Assertion

Setting = Assertion | Outcome | None

_ANSWERS = phrase_lists(Path(__file__).with_name("answers.toml"))
_NOT_SO = [f"not {word}" for group in ("see", "make", "need") for word in sorted(GROUPS[group])]
_OPENINGS = Phrases(_ANSWERS["openings"] | {"denied": _NOT_SO + _ANSWERS["openings"]["denied"]})
_WHOLE = Phrases(_ANSWERS["whole"])
_TICKED = re.compile(r"\[ [^\s\]_] \] ([^\[]+)")
_BOX_AFTER_CHOICE = re.compile(r"([^\[\]]+) \[ [^\s\]_] \]")
_UNRESOLVED_LIST = re.compile(r"\{[^{}]*(?:[/:]|$)")
_MARKER = re.compile(r"[•*-] |\(? ?(?:\d\d?|[a-z]) [.)] ")
_OF_A_CLAUSE = frozenset(["was", "were", "is", "are", "am", "has", "have", "had", "i", "we", "he", "she", "it", "they"])
_MARKS = frozenset([":", "-", "--", "="])
_PUNCTUATION = frozenset(".,;(-!")
_SUCCESS = frozenset(["successful", "successfully", "completed", "obtained", "achieved"])
_LONGEST_LIST, _LONGEST_PLAIN_ITEM, _LONGEST_QUESTION, _LONGEST_ANSWER = 30, 3, 12, 4
_ANY_ITEM = "infection"


def setting_of(sentences: Sequence[Sentence], index: int) -> Setting:
    """What a form's answer or a list's opening says of a document's sentence, or None where they say nothing.

    Failing those, the next sentence may tell how a search or an attempt ended.
    """
    return _in_form(sentences, index) or outcome_of(sentences, index)


def _in_form(sentences: Sequence[Sentence], index: int) -> Assertion | None:
    words = sentences[index].words
    if len(words) > _LONGEST_QUESTION:
        return _in_list(sentences, index)
    if words[-1] not in (":", "?"):
        # A heading in capitals may have no colon, and its answer on the next line.
        answer = sentences[index + 1].words if words[-1].isupper() and index + 1 < len(sentences) else ()
        is_none = answer and len(answer) <= _LONGEST_PLAIN_ITEM and answer[0].lower() == "none"
        if is_none and sentences[index].is_heading:
            return Assertion.DENIED
        return _own_answer(words) or _in_list(sentences, index)
    if index + 1 < len(sentences):
        return _answer(words, sentences[index + 1].words)
    return Assertion.UNANSWERED if sentences[index].is_heading else None


def _own_answer(words: Words) -> Assertion | None:
    """Of a line that holds one question and its answer: "- Appendix was perforated: no", "Drain - N/A"."""
    if _MARKS.isdisjoint(words[1:]):
        # Typists leave the colon out: "COMPLICATIONS None."
        last = len(words) - 1 - (words[-1] == ".")
        is_answer = 0 < last <= _LONGEST_PLAIN_ITEM and words[last].lower() in ("none", "nil") and "," not in words
        return Assertion.DENIED if is_answer and _OF_A_CLAUSE.isdisjoint(lower(words[:last])) else None
    marks = [place for place, word in enumerate(words) if word in _MARKS and place]
    colons = [place for place in marks if words[place] == ":"]
    if len(colons) > 1 or "," in words:
        return None
    after = (colons or marks)[-1] + 1
    answer = words[after:]
    # A dash also joins clauses, so only a single word answers after it.
    is_answer = 0 < len(answer) <= _LONGEST_ANSWER if colons else len(answer) - (words[-1] == ".") == 1
    return _answer(words[:after], answer) if is_answer else None


@lru_cache(4096)
def _answer(question: Words, answer: Words) -> Assertion | None:
    words = _ticked(lower(answer))
    if words is None or _UNRESOLVED_LIST.match(" ".join(words)):
        return Assertion.UNANSWERED
    opening, whole = (next(phrases.find(words), None) for phrases in (_OPENINGS, _WHOLE))
    # What follows a writer's own question is seldom its answer: "What is this rash? None of the creams help."
    may_run_on = question[-1] != "?" or (opening and _PUNCTUATION.issuperset(words[opening.last + 1 :][:1]))
    if opening and opening.first == 0 and may_run_on:
        # "Attempted, and successful."
        succeeded = words[0] == "attempted" and not _SUCCESS.isdisjoint(words) and "not" not in words
        return None if succeeded else Assertion[opening.name.upper()]
    if whole and whole.first == 0:
        rest = [word for word in words[whole.last + 1 :] if word not in GROUPS["quality"]]
        stands_alone = not rest or (whole.name != "unanswered" and rest[0] in _PUNCTUATION)
        if stands_alone or rest[0].rstrip("s") in {word.rstrip("s") for word in lower(question)}:
            return Assertion[whole.name.upper()]
    is_next_field = question[-1] == answer[-1] == ":"
    return Assertion.UNANSWERED if is_next_field else None


def _ticked(answer: list[str]) -> list[str] | None:
    """Of "[ ] Yes [x] No", the choice that is ticked, or None. An answer with no boxes is given back whole."""
    text = " ".join(answer)
    if "[ ]" not in text and not _TICKED.match(text):
        return answer
    choice = (_TICKED if answer[0] == "[" else _BOX_AFTER_CHOICE).search(text)
    return choice[1].split() if choice else None


def _in_list(sentences: Sequence[Sentence], index: int) -> Assertion | None:
    """Items are marked alike, with bullets or numbers, or else are short lines. The first may be a list in itself."""
    if not _OF_A_CLAUSE.isdisjoint(sentences[index].words):
        return None
    for opening in range(index - 1, max(index - _LONGEST_LIST, -1), -1):
        words = sentences[opening].words
        if words[-1] == ":":
            setting = _opening(words)
            return setting if setting and _are_items(sentences[opening + 1 : index + 1]) else None
        if not _OF_A_CLAUSE.isdisjoint(words):
            break
    return None


def _are_items(sentences: Sequence[Sentence]) -> bool:
    items = [lower(sentence.words) for sentence in sentences]
    if any(not _OF_A_CLAUSE.isdisjoint(words) for words in items):
        return False
    if len(items) == 1 or all(_MARKER.match(" ".join(words)) for words in items):
        return True
    is_plain = (len(words) <= _LONGEST_PLAIN_ITEM and not _MARKER.match(" ".join(words)) for words in items)
    return all(is_plain) and all(words[-1] != "." for words in items[:-1])


@lru_cache(4096)
def _opening(words: Words) -> Assertion | None:
    """What the words before a colon would say of anything that came after it."""
    if not has_cue(words):
        return None
    table = WordTable([Sentence((*words, _ANY_ITEM), starts=[], ends=[], quoted=False)])
    item = table.stops - 1
    return Assertion(weigh_cues(table, item, item).values[0]) or None
