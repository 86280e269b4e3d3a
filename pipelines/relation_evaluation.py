"""Cross-validate a model of mentions and relations, and print its tables."""

import argparse
from collections.abc import Iterable
from functools import partial

from ..models.learning.scores import Score
from ..models.spatial.evaluation import Evaluation, cross_validate
from ..models.spatial.model import Model
from ..models.spatial.scoring import Tally
from ..models.spatial.training import adapt, size, train
from ..models.text.parsing import Parser
from .relation_training import read_label_sets
from .score_tables import SEEN_LABELS, print_scores

_POST_PROCESSORS = {"indicator": "NoArgFilter", "trajector": "AddCoords", "landmark": "AddCoords"}
_RELATIONS = (*_POST_PROCESSORS, "triple", "compound", "predicate site")
_CONTEXT = ("negated", "hypothetical", "someone else's", "laterality")
_MEASURES = ("disorder", "anatomy", "predicate", *_RELATIONS, *_CONTEXT)

_print_table = partial(print_scores, width=18)


def evaluate_relations(args: argparse.Namespace) -> None:
    base, parser = Model.read(None if args.models == "starter" else args.models), Parser(args.parser)
    examples, *more = read_label_sets(args)
    extra = [example for examples in more for example in examples]
    print(f"{size(examples)['sentences']:,} labelled sentences in {len(examples):,} documents")
    if args.models:
        print(SEEN_LABELS.format(args.models))
        as_it_is = Evaluation()
        as_it_is.add(base, examples, parser)
        _print_figures(f"{args.models}, as it is", as_it_is)
        built_on = cross_validate(examples, extra, partial(adapt, base=base, parser=parser), parser)
        _print_figures(f"Built on {args.models}, cross-validated", built_on)
        return
    paper = cross_validate(
        examples, extra, partial(train, lexicon=base.lexicon, parser=parser, features="paper"), parser
    )
    _print_table("The paper's method, mentions given (its Table 3)", _table_3(paper))
    _print_table("The paper's method, raw text", _rows(paper.raw, ("disorder", "anatomy", "triple")))
    if args.features != "paper":
        own = cross_validate(examples, extra, partial(train, lexicon=base.lexicon, parser=parser), parser)
        _print_figures("Situs", own)


def _table_3(paper: Evaluation) -> Iterable[tuple[str, Score]]:
    for role, post_processor in _POST_PROCESSORS.items():
        yield role, paper.stages[""][role]
        yield f"  + {post_processor}", paper.stages[post_processor][role]


def _print_figures(title: str, evaluation: Evaluation) -> None:
    _print_table(f"{title}, mentions given", _rows(evaluation.given, (*_RELATIONS, *_CONTEXT)))
    _print_table(f"{title}, raw text", _rows(evaluation.raw, _MEASURES))


def _rows(tally: Tally, measures: Iterable[str]) -> list[tuple[str, Score]]:
    """Leaves out what the labels do not have."""
    return [(measure, tally[measure]) for measure in measures if tally[measure].wanted]
