"""Add the overdoses that the tagger misses. It sees two words either way, and the medicine is often further off."""

import numpy as np

from ..arrays import ranges
from ..learning.features import among
from ..text.overdoses import TAKING, overdoses
from .batch import PREDICATE, Batch, Spans


def with_overdoses(batch: Batch, mentions: Spans) -> Spans:
    """Each takes the place of the mentions that it overlaps."""
    sentences = np.unique(batch.sentence[among(batch.form, TAKING)])
    found = [
        (begin + first, begin + last, PREDICATE)
        for begin, stop in zip(batch.begins[sentences].tolist(), batch.stops[sentences].tolist())
        for first, last in overdoses(batch.lowered[begin:stop])
    ]
    if not found:
        return mentions
    added = Spans.of([np.array(found, np.intp)])
    owners, places = ranges(mentions.first, mentions.last + 1)
    is_displaced = np.bincount(owners[added.kinds_by_place(batch)[places] > 0], minlength=len(mentions)) > 0
    return mentions[~is_displaced].merge(added)
