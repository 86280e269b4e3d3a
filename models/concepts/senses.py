"""Reads an ambiguous term or an abbreviation by its case, its sentence, and how common each sense is."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from .lexicon import word_class, word_lists
from .matcher import Matcher
from .vocabulary import Record
from .words import content, split

# Words that most names share, and so choose between none of them.
_COMMON = frozenset({"disease", "disorder", "syndrome", "type", "and", "with"})
# An acronym's evidence is its length, one more for capitals, one for a disorder that is not rare, and two for a digit.
_ENOUGH_EVIDENCE = 5
# Less than one cue, so that any cue for another sense wins.
_PRIOR_VOTE = 0.5
_CAPITALS = re.compile(r"\b[A-Z]{2,3}\b")


class Sense(NamedTuple):
    """With no cue, a sense is taken only if it is the usual one of the term, or of the term in capitals."""

    meaning: str
    cues: frozenset[str]
    usual: bool = False
    usual_in_capitals: bool = False


class Senses:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._vocabulary = matcher, matcher.vocabulary
        self._listed: dict[str, list[Sense]] = {}
        self._abbreviations: set[str] = set()
        for heading, cues in word_lists("senses").items():
            term, meaning = heading.split(" = ")
            words = frozenset(cue if " " in cue else content(split(cue))[0] for cue in cues)
            sense = Sense(meaning, words, usual_in_capitals=term.isupper())
            self._listed.setdefault(self._vocabulary.thesaurus.key(term), []).append(sense)
            if term.isupper():
                self._abbreviations.add(term)
        self._senses = lru_cache(maxsize=1 << 15)(self._senses_of)

    def may_reword(self, text: str) -> bool:
        return bool(self._senses(text) or _CAPITALS.search(text))

    def reword(self, text: str, context: str, *, located: bool = False) -> str:
        """The sense with the most votes, or the text itself if none is ahead. A site says enough of a whole word."""
        senses = self._senses(text)
        if senses and not (located and self._is_word(text)):
            return self._choose(text, senses, context)
        if text.islower() or " " not in text or text.isupper():
            return text
        return _CAPITALS.sub(lambda found: self._within_term(found[0], context), text)

    def _within_term(self, word: str, context: str) -> str:
        return self._choose(word, self._senses(word), context) if word in self._abbreviations else word

    def _is_word(self, text: str) -> bool:
        return len(text) > 2 and text.upper() not in self._abbreviations and not self._matcher.readings(text.lower())

    def _choose(self, text: str, senses: list[Sense], context: str) -> str:
        words = split(context)
        around = {*content(words), *map(" ".join, pairwise(words))}
        # In a sentence that is all in capitals, the case says nothing.
        in_capitals = text.split()[-1].isupper() and not (context.isupper() and len(words) > 1)
        votes = [
            (len(sense.cues & around) + _PRIOR_VOTE * (sense.usual or (in_capitals and sense.usual_in_capitals)), sense)
            for sense in senses
        ]
        most = max(count for count, _ in votes)
        ahead = [sense.meaning for count, sense in votes if count == most]
        return ahead[0] if most and len(ahead) == 1 else text

    def _senses_of(self, text: str) -> list[Sense]:
        words = split(text) if " " in text else split("".join(split(text)))  # "MDR-TB" is one word
        terms = self._matcher.terms(words)
        if len(terms) != 1:
            return []
        # "PADS" and "HAE" have the keys of "PAD" and "HA".
        if terms[0] in self._listed and (terms[0].upper() not in self._abbreviations or words[0] == terms[0]):
            return self._listed[terms[0]]
        readings = [record for record in self._matcher.readings(words[-1]) if record.group != "anatomy"]
        if not readings or self._matcher.find("disorder", terms[0]):
            return []
        return [self._reading(words[-1], record, alone=len(readings) == 1) for record in readings]

    def _reading(self, acronym: str, record: Record, *, alone: bool) -> Sense:
        name = record.concept.name
        evidence = len(acronym) + (not self._is_rare(record)) + 2 * (not acronym.isalpha()) if alone else 0
        return Sense(
            meaning=name,
            cues=frozenset(word for word in content(split(name)) if len(word) > 3) - _COMMON - {acronym},
            usual=evidence >= _ENOUGH_EVIDENCE,
            usual_in_capitals=evidence + 1 >= _ENOUGH_EVIDENCE,
        )

    def _is_rare(self, record: Record) -> bool:
        if not word_class("rare words").isdisjoint(split(record.concept.name)):
            return True
        return not self._rare_classes.isdisjoint(self._vocabulary.ancestors(record.row))

    @cached_property
    def _rare_classes(self) -> set[int]:
        found = (self._matcher.match("disorder", split(name)) for name in word_class("rare classes"))
        return {match.record.row for match in found if match}
