"""The operations most like each note's, by the Jaccard similarity of their steps and instruments."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..arrays import Indices
from .cases import OF_ANY_OPERATION, Trait
from .tally import Tally

NEIGHBOURS = 3
_CHUNK = 256


def is_compared(trait: Trait) -> bool:
    return trait.kind in ("documented", "not_done", "instrument") and trait.value != OF_ANY_OPERATION


def most_similar(cases: Tally, candidates: Tally) -> pa.Table:
    """The rows of `similar_notes`: for each case, its nearest candidates but itself. Ties go to the earlier one."""
    traits = [[trait] for trait in sorted({*cases.traits, *candidates.traits}) if is_compared(trait)]
    ours, theirs = (each.sums(traits).astype(np.float32) for each in (cases, candidates))
    # Notes with the same traits have the same neighbours, so each set is sought once, with one to spare for itself.
    keys = np.packbits(np.column_stack([ours > 0, np.ones(len(ours), bool)]), axis=1)
    _, firsts, numbers = np.unique(keys.view(f"V{keys.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    places, similarity = (each[numbers] for each in _nearest(ours[firsts], theirs))

    ids, other_ids = cases.rows["note_id"], candidates.rows["note_id"]
    itself = pc.index_in(ids, other_ids).fill_null(-1).to_numpy()
    is_neighbour = (similarity > 0) & (places != itself[:, None])
    ranks = is_neighbour.cumsum(1)
    rows, columns = np.nonzero(is_neighbour & (ranks <= NEIGHBOURS))
    return pa.table(
        {
            "note_id": ids.take(rows),
            "rank": ranks[rows, columns],
            "similar_note_id": other_ids.take(places[rows, columns]),
            "similarity": similarity[rows, columns].round(6),
        }
    )


def _nearest(ours: NDArray[np.float32], theirs: NDArray[np.float32]) -> tuple[Indices, NDArray[np.float64]]:
    places, values = np.zeros((len(ours), NEIGHBOURS + 1), int), np.zeros((len(ours), NEIGHBOURS + 1))
    sizes = theirs.sum(1)
    for first in range(0, len(ours), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        shared = ours[chunk] @ theirs.T
        similarity = shared / (ours[chunk].sum(1, keepdims=True).clip(1) + sizes - shared)
        rows = np.arange(len(similarity))
        for rank in range(NEIGHBOURS + 1):
            places[chunk, rank] = best = similarity.argmax(1)
            values[chunk, rank] = similarity[rows, best]
            similarity[rows, best] = 0
    return places, values
