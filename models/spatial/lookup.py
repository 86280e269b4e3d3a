"""The baseline's mentions: the longest names that the vocabularies or the labels have."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..learning.features import Keys
from ..learning.linear import KeyIndex
from .batch import ANATOMY, DISORDER, Batch, Spans
from .gold import Gold
from .lexicon import LONGEST_NAME, Name

_NO_MENTION, _UNSEEN = -1, -2


@dataclass(frozen=True, slots=True)
class Lookup:
    """What the labels say of a name overrules the vocabularies, to which "can" and "as" are disorders."""

    keys: Keys
    kinds: NDArray[np.int8]

    def __call__(self, batch: Batch) -> Spans:
        learned = np.append(self.kinds, _UNSEEN)[KeyIndex(self.keys)(batch.name_keys.ravel())]
        listed = np.select([batch.names & Name.ANATOMY > 0, batch.names & Name.DISORDER > 0], [ANATOMY, DISORDER], -1)
        kinds = np.where(learned == _UNSEEN, listed.ravel(), learned).reshape(listed.shape)
        kinds[np.arange(LONGEST_NAME)[:, None] >= batch.room] = _NO_MENTION
        found, free = [], 0
        for first in np.flatnonzero((kinds >= 0).any(0)).tolist():
            if first >= free:
                extra = int(np.flatnonzero(kinds[:, first] >= 0)[-1])
                found.append((first, first + extra, kinds[extra, first]))
                free = first + extra + 1
        return Spans.of([np.array(found, np.intp).reshape(-1, 3)])

    @classmethod
    def fit(cls, gold: Gold) -> Self:
        """A name gets the kind that it has most often, which may be none."""
        batch, mentions = gold.batch, gold.mentions
        mentions = mentions[mentions.last - mentions.first < LONGEST_NAME]
        # A word inside a longer mention ("clot" in "blood clot") counts neither way.
        kinds = np.tile(np.where(mentions.kinds_by_place(batch), _UNSEEN, _NO_MENTION), (LONGEST_NAME, 1))
        kinds[mentions.last - mentions.first, mentions.first] = mentions.kind
        labelled = batch.name_keys[kinds >= 0]
        known = (batch.names & (Name.ANATOMY | Name.DISORDER) > 0) | np.isin(batch.name_keys, labelled)
        counted = known & gold.labelled & (kinds != _UNSEEN)
        keys, rows = np.unique(batch.name_keys[counted], return_inverse=True)
        votes = np.zeros((len(keys), 3), np.intp)
        np.add.at(votes, (rows, kinds[counted]), 1)
        return cls(keys, np.array([DISORDER, ANATOMY, _NO_MENTION], np.int8)[votes.argmax(1)])
