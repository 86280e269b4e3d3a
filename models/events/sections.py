"""Tell a note's sections by their headings."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ..text.parsing import Sentence, Words
from ..text.parsing.boundaries import is_heading
from ..text.phrases import lower
from .lexicon import CUES

_LONGEST_HEADING = 10
_HEADING_WORDS = frozenset[str]().union(*(words for name, words in CUES.items() if name.startswith("heading_")))


class Kind(IntEnum):
    """In the order in which a heading's words are tried."""

    HISTORY = 0
    DIAGNOSIS = 1
    FIELD = 2
    PLAN = 3
    FINDINGS = 4
    PROCEDURE = 5
    OTHER = 6
    NONE = 7


class Section(NamedTuple):
    """`sentences` starts at the heading, if there is one."""

    kind: Kind
    heading: frozenset[str]
    sentences: range

    @property
    def body(self) -> range:
        return self.sentences[bool(self.heading) :]


def find_sections(sentences: Sequence[Sentence]) -> list[Section]:
    """Sections that cover the note, in order."""
    starts = {0: (Kind.NONE, frozenset[str]())}
    for index, sentence in enumerate(sentences):
        may_be = len(sentence.words) <= _LONGEST_HEADING and sentence.words[-1] != "."
        if may_be and (heading := _read_heading(sentence.words)):
            starts[index] = heading
    ends = [*list(starts)[1:], len(sentences)]
    return [Section(*heading, range(start, end)) for (start, heading), end in zip(starts.items(), ends)]


def findings_sentences(sections: Sequence[Section]) -> list[int]:
    """Those of the findings, with the fields that may follow their heading: "Appendix: perforated"."""
    found, inside = [], False
    for section in sections:
        inside = section.kind == Kind.FINDINGS or (inside and section.kind == Kind.OTHER)
        found += section.sentences if inside else ()
    return found


@lru_cache(4096)
def _read_heading(words: Words) -> tuple[Kind, frozenset[str]] | None:
    heading = frozenset(lower(words))
    kinds = [kind for kind in Kind if heading & CUES.get(f"heading_{kind.name.lower()}", frozenset())]
    # Without its colon a heading is known by its words, since capitals may be absent, or everywhere.
    if words[-1] != ":" and (not kinds or not heading <= _HEADING_WORDS):
        return None
    if words[-1] == ":" and not is_heading(words):
        return None
    both = Kind.FINDINGS in kinds and "and" in heading
    if Kind.PROCEDURE in kinds and Kind.HISTORY not in kinds and (both or "name" in heading):
        return Kind.PROCEDURE, heading
    return (kinds[0] if kinds else Kind.OTHER), heading
