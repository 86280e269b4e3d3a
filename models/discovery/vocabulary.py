"""The words that a drafted file may hold. The file leaves the hospital's hands more easily than a note does."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Self

from ..events.lexicon import TERMS
from ..events.steps.weighted import stem
from ..learning.features import among
from ..text.anatomy import OPERATIVE_PARTS
from ..text.vectors import word_vectors
from .sentences import Sentences

_BEFORE_A_NAME = frozenset(
    ("mr", "mrs", "ms", "miss", "mx", "dr", "drs", "doctor", "prof", "professor", "nurse", "sister", "named", "called")
)
_EMPTY = frozenset(
    """patient he she his her him we i our my they them then this these those there which who also had has have been
    being did next now would will could not no very some both each such so but about again""".split()  # noqa: SIM905
)
_NOTES_FOR_A_WORD = 0.03
"""As a share of the notes, and never fewer than two."""


@dataclass(frozen=True)
class PublicWords:
    """A word must stand in several notes, and be no number and no one's name."""

    words: frozenset[str]
    by_stem: dict[str, str]
    """Each stem's commonest word."""

    @classmethod
    def of(cls, sentences: Sentences) -> Self:
        notes, fewest = _notes_of_words(sentences), max(2, _NOTES_FOR_A_WORD * sentences.notes)
        shared = sorted((word for word in notes if len(notes[word]) >= fewest), key=lambda w: (len(notes[w]), w))
        return cls(frozenset(shared), {stem(word): word for word in shared})


def _notes_of_words(sentences: Sentences) -> dict[str, set[int]]:
    mentions, (rows, places) = sentences.lines.story.mentions, sentences.tokens
    titled, is_name = _after_titles(sentences), among(mentions.table.tag, "NNP NNPS")
    has_case = [_has_case(draft.document.text) for draft in mentions.drafts]
    notes = defaultdict(set)
    for note, place in zip(sentences.lines.note[sentences.rows[rows]].tolist(), places.tolist()):
        written = mentions.table.words[place]
        word = written.lower()
        # A capital marks a name. Where a note is all of one case, the tagger and the common words have to.
        is_common = written.islower() if has_case[note] else not is_name[place] and word in word_vectors().index
        is_public = word in _surgical_words() or (is_common and word not in titled)
        if is_public and word.isalpha() and len(word) > 1 and word not in _EMPTY:
            notes[word].add(note)
    return notes


def _after_titles(sentences: Sentences) -> set[str]:
    """Anywhere in the notes: "smith" in "Dr. Smith", and both names in "Mrs. Ann Smith"."""
    found = set()
    for draft in sentences.lines.story.mentions.drafts:
        for sentence in draft.document.sentences:
            words = [word for word in sentence.words if word != "."]
            for at, word in enumerate(words[:-1]):
                if word.lower().rstrip(".") in _BEFORE_A_NAME:
                    first, *more = words[at + 1 : at + 3]
                    found |= {first.lower(), *(each.lower() for each in more if each.istitle())}
    return found


def _has_case(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return 0.005 * letters < sum(map(str.isupper, text)) < 0.5 * letters


@cache
def _surgical_words() -> frozenset[str]:
    """Instruments and parts of the body, though they may bear a surgeon's or a maker's name: "Foley", "Vicryl"."""
    phrases = (
        phrase for lists in (TERMS["instruments"], OPERATIVE_PARTS) for each in lists.values() for phrase in each
    )
    return frozenset(phrase for phrase in phrases if phrase.isalpha())
