"""How often each classifier's features occur in ordinary questions. recipes/relations/frequencies.py counts them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.features import ABSENT, Features, Keys

FILE = Path(__file__).with_name("frequencies.npz")
_FEWEST = 5


def frequencies(classifier: str, keys: Keys) -> NDArray[Any]:
    """A rare feature has 0."""
    known, counts = (_tables()[f"{classifier}.{part}"] for part in ("keys", "counts"))
    found, is_known = np.zeros(len(keys), int), np.isin(keys, known)
    found[is_known] = counts[known.searchsorted(keys[is_known])]
    return found


def write_frequencies(features_by_classifier: Iterable[tuple[str, Features]]) -> None:
    arrays = {}
    for name, features in features_by_classifier:
        keys, counts = np.unique(features.keys[features.keys != ABSENT], return_counts=True)
        arrays[f"{name}.keys"], arrays[f"{name}.counts"] = keys[counts >= _FEWEST], counts[counts >= _FEWEST]
    np.savez_compressed(FILE, allow_pickle=False, **arrays)


@cache
def _tables() -> Mapping[str, NDArray[Any]]:
    with np.load(FILE, allow_pickle=False) as arrays:
        return dict(arrays)
