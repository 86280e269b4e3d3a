"""The learned part: how likely each cue is to deny a span, or to make it failed, considered or history."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Indices
from ...learning.features import Features
from ...learning.linear import Linear
from ..table import NOTHING, WordTable
from .cues import Cues
from .features import pair_features
from .pairs import Pairs
from .values import Assertion, Assertions

WEIGHTS = Path(__file__).with_name("weights.npz")
LEARNED = (Assertion.DENIED, Assertion.FAILED, Assertion.CONSIDERED, Assertion.HISTORY)
NAMES = {True: "parsed", False: "unparsed"}
"""There are two sets of weights, for sentences with a parse and without."""
_SPANS_AT_ONCE = 20_000


@cache
def _weights(*, parsed: bool) -> Linear:
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        return Linear.from_arrays(arrays, NAMES[parsed])


def weigh_cues(table: WordTable, first: Indices, last: Indices) -> Assertions:
    """Each cue gives odds for each assertion, against odds of 1 that the span is affirmed."""
    odds, deciding = np.zeros((len(first), len(Assertion)), np.float32), np.full(len(first), NOTHING)
    odds[:, Assertion.AFFIRMED] = 1
    cues, has_parse = Cues.find(table), table.tag[first] != 0
    near_cue = np.isin(table.sentence[first], table.sentence[cues.first])
    for parsed in NAMES:
        chosen = np.flatnonzero(near_cue & (has_parse == parsed))
        for start in range(0, len(chosen), _SPANS_AT_ONCE):
            spans = chosen[start : start + _SPANS_AT_ONCE]
            if pairs := Pairs.find(table, cues, first[spans], last[spans]):
                by_cue = np.exp(_weights(parsed=parsed).scores(_features(table, cues, pairs, parsed=parsed)))
                np.add.at(odds[:, LEARNED[0] : LEARNED[-1] + 1], spans[pairs.span], by_cue)
                weakest_first = np.argsort(by_cue.sum(1), kind="stable")
                deciding[spans[pairs.span[weakest_first]]] = cues.first[pairs.cue[weakest_first]]
    return Assertions(probabilities=odds / odds.sum(1, keepdims=True), cue=deciding)


def _features(table: WordTable, cues: Cues, pairs: Pairs, *, parsed: bool) -> Features:
    """Features take many passes over their table, so they are given one of only the pairs' sentences."""
    sentences = np.unique(table.sentence[pairs.first])
    if len(sentences) == len(table.sentences):
        return pair_features(table, cues, pairs, parsed=parsed)
    some, shift = table.take(sentences), np.zeros(len(table.sentences), np.intp)
    shift[sentences] = some.begins - table.begins[sentences]
    kept = np.flatnonzero(np.isin(table.sentence[cues.first], sentences))
    of_cues, of_pairs = shift[table.sentence[cues.first[kept]]], shift[table.sentence[pairs.first]]
    cues = Cues(first=cues.first[kept] + of_cues, last=cues.last[kept] + of_cues, kind=cues.kind[kept])
    pairs = replace(pairs, cue=kept.searchsorted(pairs.cue), first=pairs.first + of_pairs, last=pairs.last + of_pairs)
    return pair_features(some, cues, pairs, parsed=parsed)
