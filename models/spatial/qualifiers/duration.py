"""How long each complaint has lasted."""

from itertools import groupby
from typing import NamedTuple

from .periods import TRIGGERS, Period, periods
from .surroundings import WORDS, Surroundings

_FARTHEST = 12
_LONGEST_PERIOD, _MOST_WORDS = 10, 300


class Duration(NamedTuple):
    text: str
    days: float | None


def durations(around: Surroundings) -> dict[int, Duration]:
    """By the complaint's row. Of two periods, the first counts."""
    batch, found = around.batch, {}
    for sentence, group in groupby(around.places_of(TRIGGERS), around.sentence_of):
        triggers, begin, stop = list(group), batch.begins.item(sentence), batch.stops.item(sentence)
        if around.before(stop - 1, sentences_back=1) is None:
            continue
        offset = max(begin, triggers[0] - _LONGEST_PERIOD)
        for period in periods(around.words[offset : min(stop, triggers[-1] + _LONGEST_PERIOD, offset + _MOST_WORDS)]):
            period = period._replace(first=offset + period.first, last=offset + period.last)
            if rows := _complaints(around, period, begin):
                start, end = batch.offsets(period.first, period.last)
                text = " ".join(batch.documents[batch.owners[sentence]].text[start:end].split())
                for row in rows:
                    found.setdefault(row, Duration(text, period.days))
    return found


def _complaints(around: Surroundings, period: Period, begin: int) -> list[int]:
    if period.kind == "prefix":
        return _following(around, period)
    opening = around.words[begin : period.first]
    opens_clause = len(opening) <= 2 or opening[-1] in ("and", "but", ",", "now", ";") or "been" in opening[-2:]
    return _preceding(around, period, begin) or (_following(around, period) if opens_clause else [])


def _preceding(around: Surroundings, period: Period, begin: int) -> list[int]:
    """As in "a cough and a fever for 3 days", or in a sentence of its own: "It started a week ago"."""
    row = around.before(period.first, sentences_back=1)
    if row is None:
        return []
    start = max(around.last[row] + 1, begin)
    between, is_in_sentence = around.plain_words(start, period.first), around.last[row] >= begin
    if is_in_sentence and between[-1:] in (["and"], ["but"]):
        return []
    if len(between) > _FARTHEST or not _is_about_complaint(between):
        return []
    has_pronoun = not WORDS["pronoun"].isdisjoint(between)
    if not WORDS["subject"].isdisjoint(between) and not (has_pronoun or "have had" in " ".join(between[-2:])):
        return []
    is_fragment = not between or between[0] in WORDS["starting"] or between[0] in ("been", "going", "ongoing")
    if not is_in_sentence and not (has_pronoun or (is_fragment and around.after(period.last) is None)):
        return []
    rows = around.listed_with(row, onward=False)
    lead = around.words[max(around.first[rows[-1]] - 6, 0) : around.first[rows[-1]]]
    if period.kind == "onset" and WORDS["starting"].isdisjoint([*between, *lead * is_in_sentence]):
        return []
    # In "I have taken it for my migraines for a year", the year is the drug's.
    is_purpose = "for" in lead[-2:] or "treat" in lead[-2:]
    return [] if is_purpose and not has_pronoun else rows


def _following(around: Surroundings, period: Period) -> list[int]:
    """As in "For two weeks I have had a cough" and "3 days of fever"."""
    row = around.after(period.last)
    if row is None:
        return []
    between = around.plain_words(period.last + 1, around.first[row])
    if len(between) > (4 if period.kind == "prefix" else _FARTHEST) or not _is_about_complaint(between):
        return []
    if "for" in between or (period.kind == "prefix" and not WORDS["subject"].isdisjoint(between)):
        return []
    if period.kind == "onset" and WORDS["starting"].isdisjoint(between):
        return []
    return around.listed_with(row, onward=True)


def _is_about_complaint(words: list[str]) -> bool:
    """Whether the words bring in no other matter, such as a treatment or something that the writer did."""
    for word, before in zip(words, ["", *words]):
        is_idiom = word == "off" and (before == "and" or "on" in words)
        is_verb = word.endswith(("ing", "ed")) and len(word) > 4
        if is_idiom or word in WORDS["lasting"] or word in WORDS["starting"]:
            continue
        if word in WORDS["other_matter"] or is_verb or (word == "on" and before == "been"):
            return False
    return True
