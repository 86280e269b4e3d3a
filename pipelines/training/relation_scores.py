"""Cross-validate a model of mentions and relations, and print its tables."""

from collections.abc import Iterable
from functools import partial

from ...models.learning.scores import Score
from ...models.spatial.evaluation import Evaluation
from ...models.spatial.scoring import Tally
from .score_tables import print_scores

_POST_PROCESSORS = {"indicator": "NoArgFilter", "trajector": "AddCoords", "landmark": "AddCoords"}
_RELATIONS = (*_POST_PROCESSORS, "triple", "compound", "predicate site")
_CONTEXT = ("negated", "hypothetical", "someone else's", "laterality")
_MEASURES = ("disorder", "anatomy", "predicate", *_RELATIONS, *_CONTEXT)

print_table = partial(print_scores, width=18)


def table_3(paper: Evaluation) -> Iterable[tuple[str, Score]]:
    for role, post_processor in _POST_PROCESSORS.items():
        yield role, paper.stages[""][role]
        yield f"  + {post_processor}", paper.stages[post_processor][role]


def print_figures(title: str, evaluation: Evaluation) -> None:
    print_table(f"{title}, mentions given", score_rows(evaluation.given, (*_RELATIONS, *_CONTEXT)))
    print_table(f"{title}, raw text", score_rows(evaluation.raw, _MEASURES))


def score_rows(tally: Tally, measures: Iterable[str]) -> list[tuple[str, Score]]:
    """Leaves out what the labels do not have."""
    return [(measure, tally[measure]) for measure in measures if tally[measure].wanted]
