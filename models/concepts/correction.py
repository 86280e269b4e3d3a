"""Corrects the spelling of a term, with the vocabulary's names as evidence."""

from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..text.anatomy import REGIONS
from ..text.plurals import singular
from ..text.spelling import Speller, is_opposed, sound
from .lexicon import english, word_class, word_lists
from .vocabulary import Vocabulary
from .words import STOP_WORDS, Words, split

# A word this long may be corrected by its sound alone: "hammorhoide", "gangarin".
_SHORTEST_BY_SOUND = 7
_MOST_NEAR = 6


class Corrector:
    def __init__(
        self, vocabulary: Vocabulary, *, is_name: Callable[[Words], bool], is_acronym: Callable[[str], bool]
    ) -> None:
        self._is_name, self._is_acronym = is_name, is_acronym
        lists = [REGIONS, *map(word_lists, ("lay_disorder", "lay_anatomy", "equivalents", "located"))]
        listed = set(split(" ".join(" ".join([heading, *items]) for one in lists for heading, items in one.items())))
        familiar = {*listed, *map(singular, listed), *word_class("contractions")}
        self.speller = Speller(english=english(), familiar=familiar, medical=vocabulary.words, stop_words=STOP_WORDS)

    def correct(self, words: Words) -> Words:
        """Correct each word, and close a gap that left a fragment: "bac k", "stiff ness"."""
        known = self.speller.is_known
        if all(map(known, words)) and 1 not in map(len, words):
            return words
        spelled: list[str] = []
        for i, word in enumerate(words):
            before = words[i - 1] if i else ""
            broken = before and before.isalpha() and (len(word) == 1 or not known(word) or not known(before))
            if before and broken and len(before + word) > 3 and self.speller.is_familiar(before + word):
                spelled[-1] = before + word
            else:
                spelled += self._corrected(word, tuple(spelled), words[i + 1 :])
        return tuple(spelled)

    def near(self, word: str, edits: int) -> list[str]:
        """The familiar words within so many edits, the nearest first."""
        found = process.extract(
            word, self.speller.familiar_words(word[0]), scorer=OSA.distance, score_cutoff=edits, limit=_MOST_NEAR
        )
        return [other for other, _, _ in found if not is_opposed(word, other)]

    def _corrected(self, word: str, before: Words, after: Words) -> Words:
        """Of several likely spellings, one that makes a name with the words around it: "lymp node" is no lump."""
        if self.speller.is_known(word) or not word.isalpha() or self._is_acronym(word):
            return (word,)
        suggestions = self.speller.suggest(word)
        if before or after:
            # A name is evidence enough for a spelling that is too far, or too short, to be suggested: "lef ear".
            far = [] if suggestions or len(word) < 3 else self.near(word, edits=1 + len(word) // 5)
            tried = [*suggestions, *((other,) for other in far)]
        else:  # a word alone has nothing to confirm a less likely spelling, except that it is two words: "hairloss"
            tried = [meant for meant in suggestions if len(meant) > 1 or meant == suggestions[0]]
        for meant in tried if tried != suggestions[:1] else ():
            if self._is_name(before + meant + after) or (after and self._is_name(meant + after[:1])):
                return meant
        if suggestions or len(word) < _SHORTEST_BY_SOUND:
            return suggestions[0] if suggestions else (word,)
        return (next((other for other in self.near(word, len(word) * 2 // 5) if sound(other) == sound(word)), word),)
