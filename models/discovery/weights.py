"""Find the weights of words by which a file's reader puts the sentences in the steps that discovery gave them."""

import numpy as np

from ..arrays import Indices
from ..events.procedure import Step
from ..events.steps.weighted import out_of_place, step_chances
from ..learning.linear import Scores
from .grouping import NO_STEP
from .sentences import Sentences, one_hot
from .vocabulary import PublicWords

_RIDGE, _LASSO = 0.1, 0.05
_MOST_WORDS, _LEAST_WEIGHT = 30, 0.25


def weighted_steps(sentences: Sentences, groups: Indices, words: PublicWords) -> list[Step]:
    """A nameless step for each group."""
    stems, bag = sentences.shared_stems
    allowed = [column for column, each in enumerate(stems) if each in words.by_stem]
    count = groups.max(initial=NO_STEP) + 1
    if not count:
        return []
    places = np.array([np.median(sentences.place[groups == each]) for each in range(count)]).round(2)
    offsets = np.column_stack([-out_of_place(sentences.place, places), sentences.lines.no_step[sentences.rows]])
    weights = _fit(bag[:, allowed], offsets, one_hot(np.where(groups == NO_STEP, count, groups), count + 1))
    steps = []
    for place, of_step in zip(places.tolist(), weights.T):
        best = [row for row in np.argsort(-of_step, kind="stable")[:_MOST_WORDS] if of_step[row] >= _LEAST_WEIGHT]
        weighted = {words.by_stem[stems[allowed[row]]]: round(float(of_step[row]), 1) for row in best}
        steps.append(Step(id="1", name="step", words=weighted, place=round(place, 2)))
    return [step for step in steps if step.words]


def read_steps(sentences: Sentences, steps: list[Step]) -> tuple[Indices, Scores]:
    """Each sentence's step as the reader of the file will find it, and that step's chance."""
    chances = step_chances(sentences.lines, sentences.rows, steps)
    return np.where(chances.sum(1) > 0.5, chances.argmax(1), NO_STEP), chances.max(1)


def _fit(bag: Scores, offsets: Scores, targets: Scores) -> Scores:
    """Multinomial logistic regression with no weight below 0, so that two steps merge by joining their words."""
    from scipy.optimize import Bounds, minimize
    from scipy.sparse import csr_array
    from scipy.special import log_softmax

    shape, rows = (bag.shape[1], targets.shape[1] - 1), csr_array(bag.astype(float))
    if not bag.size:
        return np.zeros(shape, np.float32)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(offsets + np.pad(rows @ flat.reshape(shape), ((0, 0), (0, 1))), axis=1)
        slope = (rows.T @ (np.exp(logs) - targets)[:, :-1]).ravel()
        penalty = _RIDGE * flat @ flat / 2 + _LASSO * flat.sum()
        return penalty - (logs * targets).sum(), slope + _RIDGE * flat + _LASSO

    start = np.zeros(shape).ravel()
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=Bounds(0, 20), options={"maxiter": 60})
    return fitted.x.reshape(shape)
