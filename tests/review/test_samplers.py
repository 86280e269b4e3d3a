"""Each of the paper's samplers is drawn from many times, and compared with its formula."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from situs.models.extraction import Document
from situs.review.labelling.anchor import Anchor
from situs.review.labelling.label_value import LabelValue
from situs.review.labelling.learning import Predictions
from situs.review.labelling.pool import Found, Pool
from situs.review.labelling.samplers import PaperSampler, SitusSampler, State

SENTENCES = [
    "the appendix was stapled",
    "the appendix was divided",
    "the skin was closed",
    "the skin was closed",
    "we sent it off",
    "the appendix was stapled twice",
]
TYPE_MARGINS, STEP_MARGINS = np.array([-1, 0.5, 0, -3, 2]), np.array([0, -0.6, np.inf, 0.6, 0.2])
DRAWS = 3000


def pool_of(sentences, found=None):
    items = ([(0, 0, len(text), text, (found or {}).get(text, Found()))] for text in sentences)
    return Pool((Anchor(str(n), text), Document.of(text), own) for n, (text, own) in enumerate(zip(sentences, items)))


def sampler_of(kind, kin=(0, 1, 2, 3, 4)):
    return kind(SimpleNamespace(pool=pool_of(SENTENCES), kin=np.array(kin)), np.random.default_rng(0))


def state_of(*labelled):
    ones = np.ones(5)
    predictions = Predictions(None, ones, (TYPE_MARGINS, STEP_MARGINS), np.array([5.0, 4, 3, 2, 1]), ones)
    return State(predictions, ~np.isin(range(6), labelled), labelled)


def assert_follows(draws, weights):
    shares = np.bincount([draw.item for draw in draws], minlength=6) / len(draws)
    assert shares == pytest.approx(np.array(weights) / sum(weights), abs=0.03)
    assert not shares[np.array(weights) == 0].any()


def test_uniform_gives_every_unlabelled_item_the_same_chance():
    sampler, state = sampler_of(PaperSampler), state_of(0)
    assert_follows([sampler.uniform(state) for _ in range(DRAWS)], [0, 1, 1, 1, 1, 1])


@pytest.mark.parametrize(
    ("labelled", "distances"),
    [((0,), [0, 1 - 3 / 5, 1 - 2 / 6, 1 - 2 / 6, 1, 1 - 4 / 5]), ((0, 2), [0, 1 - 3 / 5, 0, 0, 1, 1 - 4 / 5])],
)
def test_jaccard_squares_the_distance_to_the_nearest_labelled_sentence(labelled, distances):
    sampler, state = sampler_of(PaperSampler), state_of(*labelled)
    sampler.jaccard(state_of(4))  # A label that was undone leaves no trace.
    assert_follows([sampler.jaccard(state) for _ in range(DRAWS)], np.square(distances))


def test_classifier_follows_the_clipped_margin_of_each_classifier_in_turn():
    sampler, state = sampler_of(PaperSampler), state_of(0)
    draws = [sampler.classifier(state) for _ in range(2 * DRAWS)]
    assert_follows(draws[0::2], [0, 0.25, 0.5, 0.5, 1, 0])
    assert_follows(draws[1::2], [0, 0.8, 0, 0, 0.2, 0.4])


def test_misclassified_is_uniform_over_the_errors_of_each_classifier_in_turn():
    sampler, state = sampler_of(PaperSampler), replace(state_of(0, 1, 4), misclassified=([0, 4], [1]))
    draws = [sampler.misclassified(state) for _ in range(2 * DRAWS)]
    assert_follows(draws[0::2], [1, 0, 0, 0, 1, 0])
    assert_follows(draws[1::2], [0, 1, 0, 0, 0, 0])


def test_the_four_are_mixed_in_the_papers_shares():
    sampler, state = sampler_of(PaperSampler), replace(state_of(0), misclassified=([0], [0]))
    shares = {name: count / DRAWS for name, count in Counter(sampler.draw(state).reason for _ in range(DRAWS)).items()}
    assert shares == pytest.approx(
        {"UNIFORM": 0.1, "JACCARD": 0.2, "CLASSIFIER": 0.65, "MISCLASSIFIED": 0.05}, abs=0.02
    )


def test_the_first_draw_is_uniform():
    sampler = sampler_of(PaperSampler)
    assert {sampler.draw(state_of()).reason for _ in range(50)} == {"UNIFORM"}


@pytest.mark.parametrize("kind", [PaperSampler, SitusSampler])
def test_nothing_is_drawn_once_all_is_labelled(kind):
    sampler = sampler_of(kind)
    assert {sampler.draw(state_of(*range(6))) for _ in range(50)} == {None}


def test_situs_takes_the_worthiest_that_is_unlike_what_the_model_has_yet_to_learn():
    sampler, state = sampler_of(SitusSampler, kin=(0, 0, 1, 2, 3)), state_of(0)

    def chosen(state):
        return {draw.item for draw in (sampler.draw(state) for _ in range(40)) if draw.reason == "SITUS"}

    assert chosen(state) == {2, 3}
    assert chosen(replace(state, predictions=replace(state.predictions, trained_on=frozenset([0])))) == {1}
    assert chosen(replace(state, pending=[2])) == {4}


def test_doubt_is_worth_more_in_a_larger_cluster_and_less_once_its_features_are_known():
    pool = pool_of(["one", "two", "three"], {"two": Found("c", 100)})
    label_value = LabelValue(np.array([[1, 2], [3, 4], [5, 6]], np.uint32), pool)
    probabilities = np.array([[0.1, 0.45, 0.45], [0.1, 0.45, 0.45], [0, 1, 0]])
    alone, clustered, sure = label_value(probabilities, np.array([], int))
    assert clustered > alone > sure == 0
    assert label_value(probabilities, np.array([1]))[1] < clustered
