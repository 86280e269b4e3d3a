"""Settle a note's operations, from what the user gave, what the note names and what its narrative tells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import chain

from ...extraction import Document
from ...text.documents import DocumentWords
from ...text.parsing import Words
from ...text.parsing.tokens import split_words
from ..procedure import GENERIC, Procedures, built_in_procedures
from ..sections import Kind, Section
from .approach import read_approach
from .catalog import Operation, Phrase, all_operations
from .names import VAGUE, NameReader
from .naming import as_written
from .narrated import Mention, NarrativeReader, Prose
from .words import Passage, all_forms, has_act

_EVIDENCE, _EVIDENCE_AGAINST_A_NAME, _A_MENTION, _NEARLY_AS_MUCH = 2.0, 3.0, 2.0, 0.7
"""In signs."""
_FURTHER = 3
"""How many signs of its own a further operation needs, if only the narrative names it."""
_LARGEST_UNNAMED = 2
_CODE = re.compile(r"[^\s,;|/()\[\]]+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Identity:
    procedure: str
    others: tuple[str, ...]
    group: str | None
    operation: str | None
    written: str | None
    """The names that the note lists."""
    approach: str
    naming: Sequence[int]
    """The sentences that name the operations, the main one's first."""


class Identifier:
    def __init__(self, procedures: Procedures) -> None:
        operations = all_operations(procedures)
        self._procedures = procedures
        self._files = {each.name: each for each in operations if each.has_file}
        self._codes = [(code.casefold(), name) for name in self._files for code in procedures[name].codes]
        self._names, self._narratives = NameReader(operations), NarrativeReader(operations)
        self._coded = lru_cache(1 << 12)(self._with_code)

    def names(self, words: Words) -> bool:
        """Whether the words name an operation, in a list or not."""
        return has_act(words) or self.lists(words)

    def lists(self, words: Words) -> bool:
        return any(each.operation.synonyms for each in self._names.read((words,)))

    def accepts(self, value: str) -> bool:
        return (
            value in self._procedures
            or value.lower() == GENERIC
            or bool(self._coded(value))
            or (bool(value) and self.names(split_words(value)))
        )

    def group(self, name: str) -> str | None:
        named = self._names.read(_items(name))
        return (named[0].operation.name or None) if named else None

    def __call__(
        self,
        document: Document,
        words: DocumentWords,
        given: str,
        sections: Sequence[Section],
        naming: Sequence[int],
        story: Sequence[int],
    ) -> Identity:
        """`given` is the user's `procedure` value, or empty. `story` is the narrative's sentences."""
        sentences, given = document.sentences, GENERIC if given.lower() == GENERIC else given
        told = Prose(sentences, words, story)
        signs = self._narratives.signs(told)
        items = tuple(sentences[index].words for index in naming)
        written = self._names.read(items, _diagnosis(document, sections))
        operation = listed = as_written(document, naming)
        found = [each.operation for each in written]
        if not found or found[0].size < VAGUE:
            described, place = self._described(document, words, sections, signs, is_named=bool(found))
            found = [*described, *found]
            operation = operation or _text(document, place)
        elif written[0].clause.item:
            naming = sorted(naming, key=lambda index: index != naming[written[0].clause.item])

        named, stated = written, self._stated(given)
        if given and not stated and given != GENERIC:
            items, operation = _items(given) + items, given
            named = self._names.read(_items(given), _diagnosis(document, sections))
            stated = [each.operation for each in named]
            named = [*named, *written]
        # The user's operation stands for the note's own main one, unless the note names both.
        replaced = found[:1] if stated and stated[0] not in found else []
        found = [*stated, *(each for each in found if each not in replaced)]

        main = found[0] if found else None
        name = Passage(all_forms(chain.from_iterable(items)))
        narrated = self._further(told, signs, [*found, *replaced])
        # One that the name has and that was not found there has given way to a user's file.
        further = [*found[1:], *(each for each in narrated if not name.count(each.synonyms))]
        # The biceps tenodesis of a shoulder replacement is a part of it, and no shoulder repair.
        separate = (each for each in further if each in stated or not name.count(each.unless))
        others = dict.fromkeys(each.name for each in separate if each.has_file and each is not main)
        return Identity(
            procedure=main.name if main and main.has_file and given != GENERIC else GENERIC,
            others=() if given == GENERIC else tuple(others),
            group=(main.name or None) if main else None,
            operation=operation,
            written=listed,
            approach=read_approach(main, named, items, told),
            naming=naming,
        )

    def _stated(self, given: str) -> list[Operation]:
        return [self._files[given]] if given in self._files else self._coded(given)

    def _with_code(self, value: str) -> list[Operation]:
        """The largest first. A code may carry a modifier, "47562-22", or come from a spreadsheet, "47562.0"."""
        parts = _CODE.findall(value.casefold())
        codes = {value.casefold(), *parts, *(re.sub(r"-\w\w\Z|\.0\Z", "", part) for part in parts)} - {""}
        names = dict.fromkeys(name for listed, name in self._codes if any(fnmatchcase(each, listed) for each in codes))
        return sorted(map(self._files.__getitem__, names), key=lambda each: (-each.size, not each.is_added))

    def _described(
        self,
        document: Document,
        words: DocumentWords,
        sections: Sequence[Section],
        signs: dict[Operation, list[Phrase]],
        *,
        is_named: bool,
    ) -> tuple[list[Operation], Mention | None]:
        """The operation with most evidence, or a larger one with nearly as much; and where the prose names it."""
        today = [index for each in sections if each.kind != Kind.PLAN for index in each.body]
        note = Prose(document.sentences, words, today)
        evidence = self._narratives.evidence(signs)
        named = (each for each in self._narratives.named_in(note) if each in signs or each.size >= VAGUE)
        mentions = {each: note.mention(each) for each in named}
        evidence.update({each: _A_MENTION for each, place in mentions.items() if place})  # pyright: ignore[reportCallIssue, reportArgumentType]
        most = max(evidence.values(), default=0)
        if most < (_EVIDENCE_AGAINST_A_NAME if is_named else _EVIDENCE):
            return [], None
        enough = min(most, max(_NEARLY_AS_MUCH * most, _EVIDENCE_AGAINST_A_NAME))
        likely = (each for each in evidence if evidence[each] >= enough)
        best = max(likely, key=lambda each: (each.is_added, each.size, evidence[each]))
        return [best], mentions.get(best)

    def _further(
        self, told: Prose, signs: dict[Operation, list[Phrase]], found: Sequence[Operation]
    ) -> list[Operation]:
        """Those that only the narrative tells of, such as the cystoscopy at the end of a sling."""
        explained = {sign for each in found for sign in each.signs}
        largest = max((each.size for each in found), default=_LARGEST_UNNAMED)
        names = {synonym for each in found for synonym in each.synonyms}
        unnamed = (each for each in signs if each.has_file and each.size <= largest and names.isdisjoint(each.synonyms))
        further = []
        for operation in unnamed:
            own, is_look = len(set(signs[operation]) - explained), operation.usual_approach == "endoscopic"
            is_mentioned = own >= (1 if is_look else _FURTHER) and told.mention(operation)
            if is_mentioned or (is_look and own > _FURTHER):
                further.append(operation)
        return further


def group_of(name: str | None) -> str | None:
    """The kind of operation that a name stands for, with no note to go by."""
    return _built_in().group(name) if name else None


@cache
def _built_in() -> Identifier:
    return Identifier(built_in_procedures())


def _items(name: str) -> tuple[Words, ...]:
    return (split_words(name),)


def _diagnosis(document: Document, sections: Sequence[Section]) -> frozenset[str]:
    """The first of each list, since the later ones are often the patient's other troubles."""
    firsts = (document.sentences[each.body[0]] for each in sections if each.kind == Kind.DIAGNOSIS and each.body)
    return frozenset(all_forms(chain.from_iterable(sentence.words for sentence in firsts)))


def _text(document: Document, place: Mention | None) -> str | None:
    if place is None:
        return None
    sentence = document.sentences[place.sentence]
    return " ".join(document.text[sentence.starts[place.first] : sentence.ends[place.last]].split())
