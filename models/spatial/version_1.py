"""Bring the weights of feature version 1 up to date. They find the same mentions and relations as they did.

Their features are a part of today's, and a feature that a classifier has no weight for counts for nothing.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.features import combine, hashes
from ..learning.linear import Linear
from ..text.vectors import word_vectors
from .lexicon import Lexicon
from .recognizer import EAGERNESS, TAGS
from .status import StatusModel

Arrays = Mapping[str, NDArray[Any]]

_IMPOSSIBLE = -1000
_EAGERNESS, _HYPOTHETICAL_LEANING = 1.2, 0.4
"""Log odds that were added to every tag of a mention, and to the flag."""


def upgraded(arrays: Arrays, starter_lexicon: Lexicon, starter_status: StatusModel) -> Arrays:
    """Denial and the past come from the starter. So does all of the status for the paper's method, which had none."""
    groups = [*arrays["lexicon.group_names"]]
    groups += [name for name in starter_lexicon.arrays["lexicon.group_names"] if name not in groups]
    changed = dict(starter_status.classifiers)
    if "mention.keys" in arrays:
        changed["mention"] = _tagger(Linear.from_arrays(arrays, "mention"))
        changed["apposition"] = _never()
        for name, leaning in (("hypothetical", _HYPOTHETICAL_LEANING), ("other", 0)):
            changed[name] = _flag(Linear.from_arrays(arrays, name), len(changed[name].dense_weights), leaning)
    stored = {key: array for name, part in changed.items() for key, array in part.to_arrays(name).items()}
    return {**arrays, **stored, "lexicon.group_names": np.array(groups)}


def _tagger(old: Linear) -> Linear:
    """It had no tags for predicates, and was never shown a function word."""
    more = TAGS - len(old.classes)
    bias = np.pad(old.bias, (0, more), constant_values=_IMPOSSIBLE)
    bias[1:] += _EAGERNESS - EAGERNESS
    wide = Linear.of(np.arange(TAGS), old.keys, np.pad(old.coefficients, ((0, 0), (0, more))), bias)
    yes = np.ones(1, np.uint32)
    is_function_word = combine("", hashes(["is_function"]), yes, yes, yes)
    veto = np.zeros((1 + len(old.dense_weights), TAGS))
    veto[0, 1:] = _IMPOSSIBLE
    return wide.plus(Linear.of(wide.classes, is_function_word, veto, np.zeros(TAGS)))


def _never() -> Linear:
    dense_weights = np.zeros((word_vectors().table.shape[1], 2))
    return Linear.of(np.arange(2), np.empty(0, np.uint32), dense_weights, np.array([0, _IMPOSSIBLE]))


def _flag(old: Linear, dense_values: int, leaning: float) -> Linear:
    dense_weights = np.pad(old.dense_weights, ((0, dense_values - len(old.dense_weights)), (0, 0)))
    return replace(old, dense_weights=dense_weights, bias=old.bias + np.array([0, leaning], np.float32))
