import numpy as np
from sklearn.linear_model import LogisticRegression

from situs.models.learning.adapting import fit_changes
from situs.models.learning.features import Features, hashes
from situs.models.learning.linear import Linear

FEATURES = Features.of_columns([hashes(["cut", "cut", "tied", "seen", "seen"]), hashes(["was", "", "was", "is", ""])])
ANSWERS = np.array([0, 0, 1, 2, 2])


def changes(scores, wanted=np.eye(3)[ANSWERS]):  # noqa: B008
    return fit_changes(FEATURES, scores, wanted, deviations=lambda counts: np.ones(len(counts)))


def test_with_no_model_it_is_logistic_regression():
    plain = Linear.fit(LogisticRegression(C=1, fit_intercept=False), FEATURES, ANSWERS)
    assert np.allclose(changes(np.zeros((5, 3))).weights, plain.weights, atol=0.02)


def test_features_of_the_same_rows_share_a_change_by_their_variances():
    twins = Features.of_columns([hashes(["cut", "tied"]), hashes(["cuts", "ties"])])
    keys = np.unique(twins.keys)
    deviations = np.where(np.isin(keys, hashes(["cut", "tied"])), 3.0, 4.0)
    both = fit_changes(twins, np.zeros((2, 2)), np.eye(2), deviations=lambda _: deviations)
    alone = Features.of_columns([hashes(["cut", "tied"])])
    one = fit_changes(alone, np.zeros((2, 2)), np.eye(2), deviations=lambda _: np.full(2, 5.0))
    assert np.allclose(both.scores(twins), one.scores(alone), atol=0.01)
    assert np.allclose(both.scores(alone), one.scores(alone) * 9 / 25, atol=0.01)


def test_nothing_changes_where_the_model_is_right_or_nothing_is_wanted():
    assert np.abs(changes(20 * np.eye(3)[ANSWERS]).weights).max() < 0.001
    assert not changes(np.zeros((5, 3)), np.zeros((5, 3))).weights.any()


def test_a_classifier_takes_on_the_changes():
    other = Features.of_columns([hashes(["cut", "held", "left"])])
    model, change = Linear.fit(LogisticRegression(), other, [2, 1, 0]), changes(np.zeros((5, 3)))
    for features in (FEATURES, other):
        summed = model.scores(features) + change.scores(features)
        assert np.allclose(model.plus(change).scores(features), summed, atol=0.002)
