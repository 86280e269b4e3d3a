import numpy as np

from situs.models.learning.features import Features, hashes
from situs.models.learning.softmax import fit_softmax


def test_labels_that_leave_a_choice_settle_it_together():
    words = Features.of_columns([hashes(["a", "a", "b", "b"] * 5)])
    allowed = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]] * 5, bool)
    fitted = fit_softmax(words, allowed, epochs=5, rate=0.1, dropout=0.2, least=2)
    assert fitted.scores(words).argmax(1).tolist() == [1, 1, 0, 0] * 5
