"""The vectorized parts, each against a plain version of itself."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.arrays import ranges
from situs.models.extraction import Document
from situs.models.learning.templates import Runs
from situs.models.spatial import recognizer
from situs.models.spatial.batch import Batch, Spans
from situs.models.spatial.layout import MentionLayout
from situs.models.text.parsing import ROOT, Parse
from situs.models.text.routes import find_route


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_ranges(bounds):
    owners, numbers = ranges(*np.array(bounds, np.intp).reshape(-1, 2).T)
    assert list(zip(owners, numbers)) == [(at, n) for at, bound in enumerate(bounds) for n in range(*bound)]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=8))
def test_runs_have_one_key_exactly_when_their_kept_values_are_equal(values):
    spans = [(start, stop) for stop in range(len(values) + 1) for start in range(stop + 1)]
    keys = Runs(np.array(values), np.array(values) > 0).key(*np.array(spans).T).tolist()
    contents = [tuple(filter(None, values[start:stop])) for start, stop in spans]
    assert len(set(keys)) == len(set(contents)) == len(set(zip(keys, contents)))


@pytest.mark.parametrize("seed", range(20))
def test_decoding_finds_the_best_spans(seed, extractor):
    batch = Batch([Document.of("one two three four")], extractor.model.lexicon)
    at = np.flatnonzero(~batch.empty)
    logits = np.random.default_rng(seed).normal(0, 1, (len(at), recognizer.TAGS)).astype(np.float32)

    def score(spans):
        tags = recognizer.tags(batch, spans)[at]
        return logits[np.arange(len(at)), tags].sum() + recognizer.EAGERNESS * (tags > 0).sum()

    def tilings(first):
        if first > at[-1]:
            yield []
            return
        yield from tilings(first + 1)
        for last, kind in product(range(first, at[-1] + 1), (0, 1, 2)):
            yield from ([(first, last, kind), *rest] for rest in tilings(last + 1))

    best = max(score(Spans.of([np.array(rows, np.intp).reshape(-1, 3)])) for rows in tilings(at[0]))
    assert score(recognizer.decode(at, logits)) == pytest.approx(best)


def test_conjuncts_share_a_short_route(extractor):
    batch = Batch([Document.of("pain in arm and leg")], extractor.model.lexicon)
    words = batch.sentences[0].words
    parse = Parse.of(
        lemmas=words, upos=words, xpos=words, heads=(ROOT, 2, 0, 4, 2), relations=("root", "case", "nmod", "cc", "conj")
    )
    pain, _, arm, _, leg = np.flatnonzero(~batch.empty)
    route = find_route(batch.parsed({words: parse}), np.array([pain, pain]), np.array([arm, leg]))
    assert route.length.tolist() == [1, 2]
    assert route.path[0] != route.path[1]
    assert route.short[0] == route.short[1]


def test_counts_between_places_are_exact_after_their_sums_overflow(extractor):
    batch = Batch([Document.of("I cough, sneeze, itch and ache, not limp.")] * 300, extractor.model.lexicon)
    gap = MentionLayout(batch, Spans.of([])).gap("", batch.begins, batch.stops - 1)
    counts = {name: set(gap[name].tolist()) for name in (".commas", ".ands", ".negators", ".sites")}
    assert counts == {".commas": {2}, ".ands": {1}, ".negators": {1}, ".sites": {0}}
