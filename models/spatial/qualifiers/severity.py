"""Severity, from a word ("a terrible headache", "the pain is mild") or a score out of ten."""

import re

from ...phrase import Severity
from ..batch import PREDICATE
from .surroundings import WORDS, Surroundings

_GRADES: dict[str, Severity] = {word: grade for grade in ("mild", "moderate", "severe") for word in WORDS[grade]}
_GRADE_WORDS = frozenset(_GRADES) | WORDS["little"]
_NO_GRADE_IN_A_SPAN = WORDS["little"] | {"faint"}
_SCORE_WORDS = frozenset({"10", "ten", *(f"{score}/10" for score in range(1, 11))})
_SCORE = re.compile(r"(?<![\w./])(?<!on )(?<!since )(?<!from )(10|[1-9])(?:/| / | out of | of )(?:10|ten)$")
_MOST_ADJECTIVES, _FARTHEST_SUBJECT = 5, 8


def severities(around: Surroundings) -> dict[int, Severity]:
    """By the complaint's row. A score outweighs a word."""
    found: dict[int, Severity] = {}
    for place in around.places_of(_GRADE_WORDS):
        if (row := _graded(around, place)) is not None:
            found[row] = _GRADES.get(around.words[place], "mild")
            # In "a severe hoarse cough", both words are complaints.
            if (noun := around.after(around.last[row])) is not None and around.first[noun] == around.last[row] + 1:
                found[noun] = found[row]
    for place in around.places_of(_SCORE_WORDS):
        score = _SCORE.search(" ".join(around.words[place - 3 : place + 1]).replace("  ", " "))
        if score and around.words[place + 1] not in ("times", "days") and (row := _scored(around, place)) is not None:
            found[row] = _band(int(score[1]))
    return found


def _band(score: int) -> Severity:
    """The usual bands of the numeric rating scale."""
    return "mild" if score <= 3 else "moderate" if score <= 6 else "severe"


def _graded(around: Surroundings, place: int) -> int | None:
    words, start = around.words, place
    while words[start - 1] in WORDS["degree"] or words[start - 1] in _GRADE_WORDS:
        start -= 1
    if (
        words[start - 1] in ("not", "n't", "nt", "never", "nothing", "how", "as", "less")
        or words[place + 1] in WORDS["ungraded"]
    ):
        return None
    if around.is_in_mention(place):
        # The grade may be in the span, as in "hurts badly". Before a noun it is part of a name: "bad breath".
        row = around.before(place + 1)
        is_own = row is not None and around.last[row] >= place and words[place] not in _NO_GRADE_IN_A_SPAN
        return row if is_own and (words[place] != "bad" or around.last[row or 0] == place) else None
    row = _modified(around, place)
    return _described(around, start, place) if row is None else row


def _modified(around: Surroundings, place: int) -> int | None:
    """The complaint that a grade stands before: "severe, sharp lower back pain"."""
    row, words = around.after(place), around.words
    if row is None or around.first[row] - place > _MOST_ADJECTIVES + 1:
        return None
    start = place + 3 if words[place + 1 : place + 3] in (["case", "of"], ["amount", "of"]) else place + 1
    between = around.plain_words(start, around.first[row])
    if words[place] in WORDS["little"]:
        return row if not between and (around.kinds[row] == PREDICATE or _is_pain(around, row)) else None
    if around.has_function_word(start, around.first[row]) or not all(w.isalpha() or w in ",-/" for w in between):
        return None
    # In "the cough is bad and nausea comes with it", the grade has no noun.
    has_no_noun = words[place + 1] in ("and", "or", ",") and len(between) == 1
    return None if has_no_noun or words[around.first[row] - 1] in ("and", "or") else row


def _described(around: Surroundings, start: int, place: int) -> int | None:
    """The complaint that a grade comes after: "the pain in my knee is very bad", "It hurts terribly"."""
    words, following = around.words, around.words[place + 1]
    if following.isalpha() and following not in WORDS["closing"]:
        return None
    subject = start
    while (
        words[subject - 1] in WORDS["linking"] or words[subject - 1] in WORDS["degree"] or words[subject - 1] in _GRADES
    ):
        subject -= 1
    link = words[subject:start]
    if link[-1:] == ["it"] or (words[place] in WORDS["little"] and link):  # "is it bad"
        return None
    is_pronoun = not {"it", "its", "they"}.isdisjoint(link)
    row = around.before(subject, sentences_back=int(is_pronoun))
    if row is None or (is_pronoun and words[place] == "bad" and start == place):
        return None
    if is_pronoun:
        return None if following in ("to", "for") and words[place] == "bad" else row
    ends_subject = around.is_in_mention(subject - 1) and subject - around.last[row] <= _FARTHEST_SUBJECT
    return row if ends_subject and {"and", "but", ","}.isdisjoint(words[around.last[row] : subject]) else None


def _scored(around: Surroundings, place: int) -> int | None:
    """A score is of a pain: the one just after it, or else the last one before."""
    row = around.after(place)
    if row is not None and _is_pain(around, row) and not around.has_function_word(place, around.first[row]):
        return row
    row = around.before(place, sentences_back=2)
    while row is not None and not _is_pain(around, row):
        row = around.before(around.first[row])
    return row


def _is_pain(around: Surroundings, row: int) -> bool:
    return not WORDS["painful"].isdisjoint(around.words[around.first[row] : around.last[row] + 1])
