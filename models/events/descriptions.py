"""How well a word fits each step, by the procedure file alone. For models that have no step model."""

from functools import lru_cache

import numpy as np

from ..arrays import Indices
from ..learning.features import hashes
from ..learning.linear import Scores
from ..text.parsing.tokens import split_words
from ..text.vectors import word_vectors
from .mentions import Mentions
from .procedure import Step

_UNRELATED = 0.5
"""Words whose vectors are less alike than this have nothing to do with each other."""
_WEIGHTS = np.array([2.1, 1.4, 0.7, 0.7], np.float32)
"""Of the word itself, what it acts on, and its first and last obliques."""
_OWN_ANATOMY = 1.4


@lru_cache(1024)
def _vectors(text: str, ignored: frozenset[str]) -> Scores:
    words = [word for word in split_words(text.lower()) if word.isalpha() and word not in ignored]
    return word_vectors().table[word_vectors().rows([*words, ""])]


def description_scores(steps: tuple[Step, ...], mentions: Mentions, occurrences: Indices) -> Scores:
    """Log odds, a row an occurrence and a column a step."""
    table, words = mentions.table, mentions.word[occurrences]
    slots = np.column_stack([words, table.theme[words], table.oblique[words], table.last_oblique[words]])
    distinct, places = np.unique(table.vector[slots], return_inverse=True)
    vectors = word_vectors().table[distinct]
    texts = (" ".join((step.name, step.description, *step.anatomy)) for step in steps)
    described = (_vectors(text, mentions.lexicon.cues["function_words"]) for text in texts)
    likeness = np.column_stack([(vectors @ each.T).max(1) for each in described])
    likeness = np.maximum(likeness - _UNRELATED, 0) / (1 - _UNRELATED)
    anatomy = mentions.arguments.parts.keys[mentions.anatomy[occurrences]]
    is_own = np.column_stack([(anatomy[:, None] == hashes(mentions.part_names(step.anatomy))).any(1) for step in steps])
    return (_WEIGHTS @ likeness[places.reshape(slots.shape)] + _OWN_ANATOMY * is_own).astype(np.float32)
