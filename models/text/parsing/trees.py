"""The best dependency tree under a matrix of scores: `scores[i, j]` is for word j as the head of word i.

Position 0 is the root symbol, and exactly one word depends on it. Stanza has a decoder, but importing it loads torch.
"""

import numpy as np
from numpy.typing import NDArray

Heads = NDArray[np.int64]


def best_trees(scores: NDArray[np.float32]) -> Heads:
    """For a stack of sentences of one length. Each word's best head nearly always makes a tree already."""
    count, length, _ = scores.shape
    scores.reshape(count, -1)[:, :: length + 1] = -np.inf
    heads = scores.argmax(2)
    heads[:, 0] = 0
    firsts = np.arange(count)[:, None] * length
    ancestors = (heads + firsts).ravel()
    for _ in range(length.bit_length()):
        ancestors = ancestors[ancestors]
    is_tree = (ancestors.reshape(count, length) == firsts).all(1) & ((heads == 0).sum(1) == 2)
    for sentence in np.flatnonzero(~is_tree):
        heads[sentence] = _search(scores[sentence].astype(np.float64))
    return heads


def _search(scores: NDArray[np.float64]) -> list[int]:
    heads = _chu_liu_edmonds(scores.copy())
    if heads.count(0) > 2:
        # Once an arc from the root costs more than any tree can gain, only one is taken.
        scores[:, 0] -= np.ptp(scores[np.isfinite(scores)]) * len(scores) + 1
        heads = _chu_liu_edmonds(scores)
    return heads


def _chu_liu_edmonds(scores: NDArray[np.float64]) -> list[int]:
    """Contract a cycle into its first word, in place, solve the rest, and open the cycle where its head comes in."""
    heads = [0, *scores[1:].argmax(1).tolist()]
    if not (cycle := _cycle(heads)):
        return heads
    merged = cycle[0]
    gains = scores[cycle] - scores[cycle].max(1, keepdims=True)
    entries, exits = gains.argmax(0), scores[:, cycle].argmax(1)
    scores[:, merged] = scores[:, cycle].max(1)
    scores[:, cycle[1:]] = -np.inf
    gains[:, cycle] = -np.inf
    # The other words of the cycle are left with only the root to choose, which keeps them out of the way.
    scores[cycle] = -np.inf
    scores[merged] = gains.max(0)

    rest = _chu_liu_edmonds(scores)
    for word, head in enumerate(rest):
        if word not in cycle:
            heads[word] = cycle[exits[word]] if head == merged else head
    heads[cycle[entries[rest[merged]]]] = rest[merged]
    return heads


def _cycle(heads: list[int]) -> list[int]:
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        path, word = [], start
        while word and not reached_from[word]:
            reached_from[word] = start
            path.append(word)
            word = heads[word]
        if word and reached_from[word] == start:
            return path[path.index(word) :]
    return []
