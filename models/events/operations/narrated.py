"""Tell which operations a narrative describes, by the words that are particular to each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ...text.assertion import Assertion, Span, read_spans
from ...text.documents import DocumentWords
from ...text.parsing import Sentence
from .catalog import Operation, Phrase
from .words import LISTS, Passage, all_forms, forms, is_act

_SHORTEST_NAME = 3
"""In letters. Among prose, a shorter abbreviation is too often something else."""
_LONGEST_ABBREVIATION = 5


class Mention(NamedTuple):
    """An operation's name among a note's prose."""

    sentence: int
    first: int
    last: int


class NarrativeReader:
    def __init__(self, operations: Sequence[Operation]) -> None:
        self.operations = operations
        self._signs: dict[str, dict[Phrase, list[Operation]]] = defaultdict(lambda: defaultdict(list))
        self._named: dict[str, list[tuple[Phrase, int]]] = defaultdict(list)
        for number, operation in enumerate(operations):
            for name in operation.synonyms:
                self._named[max(name, key=len)].append((name, number))
            for sign in operation.signs:
                self._signs[max(sign, key=len)][sign].append(operation)

    def signs(self, story: Passage) -> dict[Operation, list[Phrase]]:
        found = defaultdict(list)
        for form in sorted(story.forms & self._signs.keys()):
            for sign, operations in self._signs[form].items():
                for operation in operations if story.has(sign) else ():
                    found[operation].append(sign)
        return found

    def named_in(self, note: Passage) -> list[Operation]:
        """Those that have a name among its words, in the order of the catalog."""
        names = (pair for form in note.forms & self._named.keys() for pair in self._named[form])
        return [self.operations[number] for number in sorted({number for name, number in names if note.has(name)})]

    def evidence(self, signs: dict[Operation, list[Phrase]]) -> Counter[Operation]:
        """A sign counts once, and for less if several operations have it."""
        sharing = Counter(sign for found in signs.values() for sign in found)
        return Counter({each: sum(sharing[sign] ** -0.5 for sign in found) for each, found in signs.items()})  # pyright: ignore[reportArgumentType]


class Prose(Passage):
    """Some of a note's sentences."""

    def __init__(self, sentences: Sequence[Sentence], words: DocumentWords, chosen: Sequence[int]) -> None:
        self._sentences, self._chosen, self._forms = sentences, chosen, words.reworded(forms, chosen)
        super().__init__(list(chain.from_iterable(self._forms)))

    def mention(self, operation: Operation) -> Mention | None:
        """The first place that names it as something done."""
        names = [name for name in self.among(operation.synonyms) if len("".join(name)) >= _SHORTEST_NAME]
        # "Inguinal hernia" is a finding as often as it is a name.
        names = [name for name in names if any(map(is_act, name)) or len(" ".join(name)) <= _LONGEST_ABBREVIATION]
        if not names:
            return None
        names.sort(key=len, reverse=True)
        openings = {name[0] for name in names}
        candidates = (index for index, own in zip(self._chosen, self._forms) if not openings.isdisjoint(own))
        found = [each for index in candidates for each in _places(names, self._sentences, index)]
        said = read_spans([Span(self._sentences, *each) for each in found])
        return next((each for each, assertion in zip(found, said) if assertion == Assertion.AFFIRMED), None)


def _places(names: Sequence[Phrase], sentences: Sequence[Sentence], index: int) -> Iterator[Mention]:
    words = sentences[index].words
    found = all_forms(words)
    for name in (name for name in names if name[0] in found):
        owners = [place for place, word in enumerate(words) for _ in forms(word)]
        for start in (at for at, form in enumerate(found) if form == name[0] and found[at : at + len(name)] == name):
            first, last = owners[start], owners[start + len(name) - 1]
            if LISTS["not_today"].isdisjoint(map(str.lower, words[max(first - 4, 0) : first])):
                yield Mention(index, first, last)
                return
