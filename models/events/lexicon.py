"""The word lists of this folder, and those of them that a model keeps."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..learning.features import Keys, hashes
from ..learning.linear import KeyIndex
from ..text.anatomy import OPERATIVE_PARTS
from ..text.phrases import Phrases
from ..text.table import WordTable
from ..text.wordlists import alternatives, phrase_lists, word_lists

CUES = word_lists(Path(__file__).with_name("cues.toml"))
TERMS = phrase_lists(Path(__file__).with_name("terms.toml"))
_FEATURE_CUES = ("negators", "refusals", "manners", "contrasts", "using", "pronouns", "function_words")
_VERSION_1 = Path(__file__).with_name("lexicon_version_1.json")
"""The lists of the models that were stored without any. It never changes."""


def any_of(cues: str) -> str:
    """A regular expression for any word of one of the lists."""
    return alternatives(CUES[cues])


class Lexicon:
    """The lists that features are made from. A model keeps its own, so that an edit never changes what it learned."""

    def __init__(self, lists: dict[str, dict[str, list[str]]]) -> None:
        self.lists = lists
        self.cues = {name: frozenset(words) for name, words in lists["cues"].items()}
        self.topics = {name: frozenset(words) for name, words in lists["topics"].items()}
        self.instruments = Phrases(lists["instruments"])
        topic_of = {word: topic for topic, words in lists["topics"].items() for word in words}
        keys, rows = np.unique(hashes(topic_of), return_index=True)
        self._topic_rows = KeyIndex(keys)
        self._topic_keys = np.append(hashes(topic_of.values())[rows], np.uint32(0))

    @classmethod
    def current(cls) -> Self:
        """As the lists are now, for a new model."""
        topics = word_lists(Path(__file__).with_name("topics.toml"))
        lists = {
            "cues": {name: sorted(CUES[name]) for name in _FEATURE_CUES},
            "topics": {name: sorted(words) for name, words in topics.items()},
            "instruments": TERMS["instruments"],
            "parts": OPERATIVE_PARTS,
        }
        return cls(lists)

    def topic(self, table: WordTable) -> Keys:
        """Each word's topic, as it is written or else by its lemma, or 0."""
        by_form, by_lemma = (self._topic_keys[self._topic_rows(words)] for words in (table.form, table.lemma))
        return np.where(by_form, by_form, by_lemma)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"lexicon": np.frombuffer(json.dumps(self.lists).encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(json.loads(arrays["lexicon"].tobytes() if "lexicon" in arrays else _VERSION_1.read_bytes()))
