"""The tables of `situs evaluate relations`."""

from collections.abc import Iterable

from ...models.learning.scores import Tally, score_table
from ...models.spatial.evaluation import Evaluation

_POST_PROCESSORS = {"indicator": "NoArgFilter", "trajector": "AddCoords", "landmark": "AddCoords"}
_MENTIONS = ("disorder", "anatomy", "predicate", "complaint")
_RELATIONS = ("indicator", "trajector", "landmark", "triple", "compound", "predicate site")
_CONTEXT = ("negated", "current", "past", "denied", "hypothetical", "other", "laterality")
_WIDTH = 18


def tables(title: str, evaluation: Evaluation) -> str:
    given = _table(f"{title}, mentions given", evaluation.given, (*_RELATIONS, *_CONTEXT))
    return given + _table(f"{title}, raw text", evaluation.raw, (*_MENTIONS, *_RELATIONS, *_CONTEXT))


def paper_tables(evaluation: Evaluation) -> str:
    rows = []
    for role, post_processor in _POST_PROCESSORS.items():
        rows.append((role, evaluation.stages[""].score(role)))
        rows.append((f"  + {post_processor}", evaluation.stages[post_processor].score(role)))
    given = score_table("The paper's method, mentions given (its Table 3)", rows, width=_WIDTH)
    return given + _table("The paper's method, raw text", evaluation.raw, ("disorder", "anatomy", "triple"))


def _table(title: str, tally: Tally, measures: Iterable[str]) -> str:
    """Leaves out what the labels do not have."""
    rows = ((measure, tally.score(measure)) for measure in measures)
    return score_table(title, ((measure, score) for measure, score in rows if score.wanted), width=_WIDTH)
