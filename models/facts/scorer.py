"""Decide whether a term speaks of its variable: "a plate was applied", but not "the volar plate"."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ..learning.linear import Linear
from ..learning.storage import StoredModel
from ..text.vectors import check_vectors

SCORER = Path(__file__).with_name("weights")

Scorers = Mapping[str, Linear]
"""By variable. One that has no scorer is taken at its terms."""


@cache
def common_scorers() -> Scorers:
    stored = StoredModel.read(SCORER, "facts")
    check_vectors(stored.card.word_vectors)
    arrays = stored.arrays()
    return {name: Linear.from_arrays(arrays, name) for name in {key.partition(".")[0] for key in arrays}}
