"""Labels that a model keeps as they were given, and finds again by the hash of their sentence. It keeps no text."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..extraction import Document
from ..fingerprints import fingerprint

T = TypeVar("T", bound=Hashable)

_LONGEST_ANSWER = 3
"""In words. "None." means nothing without the heading before it."""


class Given(NamedTuple, Generic[T]):
    """A label on a part of a sentence, such as a word. `scope` is where it holds first, such as a procedure."""

    document: Document
    sentence: int
    part: int
    label: T
    scope: str = ""
    holds_in_any_scope: bool = True


class Memory(msgspec.Struct, Generic[T], frozen=True):
    """A sentence that was labelled in several ways takes the commonest, except in the documents that say otherwise."""

    sentences: dict[str, dict[int, T]] = {}
    """By the hash of a scope and a sentence's words, and then by part."""
    exceptions: dict[str, dict[int, dict[int, T]]] = {}
    """By the hash of a whole document, then by sentence, and then by part."""

    def __bool__(self) -> bool:
        return bool(self.sentences)

    def recall(self, document: Document, scope: str = "") -> dict[int, dict[int, T]]:
        """By sentence, and then by part."""
        if not self:
            return {}
        exceptions, found = self.exceptions.get(fingerprint(document.text), {}), {}
        for index in range(len(document.sentences)):
            if labels := self._usual(sentence_key(document, index), scope) | exceptions.get(index, {}):
                found[index] = labels
        return found

    def with_labels(self, given: Iterable[Given[T]]) -> Self:
        """They overrule what it held of the same parts."""
        keyed = [(sentence_key(each.document, each.sentence), each) for each in given]
        votes: defaultdict[tuple[str, int], Counter[T]] = defaultdict(Counter)
        for key, each in keyed:
            for scope in dict.fromkeys([each.scope, "" if each.holds_in_any_scope else each.scope]):
                votes[scope + key, each.part][each.label] += 1
        sentences = {key: dict(parts) for key, parts in self.sentences.items()}
        for (key, part), counts in votes.items():
            sentences.setdefault(key, {})[part] = counts.most_common(1)[0][0]
        exceptions = {key: {index: dict(parts) for index, parts in own.items()} for key, own in self.exceptions.items()}
        for key, each in keyed:
            is_usual = sentences[each.scope + key][each.part] == each.label
            if not is_usual or (exceptions and fingerprint(each.document.text) in exceptions):
                own = exceptions.setdefault(fingerprint(each.document.text), {})
                own.setdefault(each.sentence, {})[each.part] = each.label
        return type(self)(sentences, exceptions)

    def _usual(self, key: str, scope: str) -> dict[int, T]:
        return self.sentences.get(key, {}) | self.sentences.get(scope + key, {})


def sentence_key(document: Document, index: int) -> str:
    """Case and spacing make no difference."""
    sentences = document.sentences
    is_answer = index > 0 and len(sentences[index].words) <= _LONGEST_ANSWER and sentences[index - 1].words[-1] == ":"
    words = (*(sentences[index - 1].words if is_answer else ()), *sentences[index].words)
    return fingerprint("\n".join(words).lower())


def to_arrays(name: str, memory: msgspec.Struct) -> dict[str, NDArray[Any]]:
    """An empty memory is left out of a model's file."""
    return {name: np.frombuffer(msgspec.json.encode(memory), np.uint8)} if memory else {}


def from_arrays(arrays: Mapping[str, NDArray[Any]], name: str, kind: Any) -> Any:
    return msgspec.json.decode(arrays[name].tobytes() if name in arrays else b"{}", type=kind)
