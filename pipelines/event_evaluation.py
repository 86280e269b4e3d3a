"""Cross-validate a model of events and steps, and print its tables."""

import argparse
from collections.abc import Iterable

from ..models.events import STARTER, TYPES, EventExtractor, LabelledNote, load_procedures
from ..models.events.evaluation import Evaluation, cross_validate
from ..models.events.procedure import Procedures
from ..models.learning.scores import Score
from ..models.learning.storage import StoredModel
from ..models.text.parsing import Parser
from .event_training import fit, read_notes
from .score_tables import SEEN_LABELS, print_scores


def evaluate_events(args: argparse.Namespace) -> None:
    procedures, parser = load_procedures(args.procedures), Parser(args.parser)
    base = args.models and StoredModel.read(STARTER if args.models == "starter" else args.models, "events")
    notes = read_notes(args.labels, args)
    print(f"{sum(len(note.labels) for note in notes):,} labels in {len(notes):,} notes")
    if base:
        print(SEEN_LABELS.format(args.models))
        as_it_is = Evaluation()
        as_it_is.add(EventExtractor(base, procedures=args.procedures, parser=parser), notes)
        _print_table(f"{args.models}, as it is", _summary(as_it_is, procedures))
    evaluation = _cross_validated(notes, base, args, parser)
    _print_table("Event types", ((name, evaluation.score("type", name)) for name in TYPES[::-1]))
    for name, procedure in procedures.items():
        steps = ((f"{step.id} {step.name}", evaluation.score("step", name, step.id)) for step in procedure.steps)
        _print_table(f"Steps: {name}", steps)
    print(f"\n{'Confidence':<12}{'right':>7}{'events':>8}")
    for each in evaluation.reliability():
        print(f"{100 * each.confidence:<12.1f}{100 * each.accuracy:7.1f}{each.events:8,}")
    print(f"Expected calibration error: {100 * evaluation.calibration_error():.1f} points")
    how = f"Built on {args.models}" if base else "The paper's method" if args.features == "paper" else "From scratch"
    _print_table(f"{how}, cross-validated", _summary(evaluation, procedures))


def _cross_validated(
    notes: list[LabelledNote], base: StoredModel | None, args: argparse.Namespace, parser: Parser
) -> Evaluation:
    tested = {note.document.text for note in notes}
    extra = [note for path in args.extra for note in read_notes(path, args) if note.document.text not in tested]

    def extractor(training: list[LabelledNote]) -> EventExtractor:
        return EventExtractor(fit(training + extra, base, args, parser), procedures=args.procedures, parser=parser)

    return cross_validate(notes, extractor)


def _summary(evaluation: Evaluation, procedures: Procedures) -> list[tuple[str, Score]]:
    return [
        *((name, evaluation.score(name)) for name in ("mention", "type", "step")),
        *((f"  {name}", evaluation.score("step", name)) for name in procedures),
        *((name, evaluation.score(name)) for name in ("negated", "missing")),
    ]


def _print_table(title: str, rows: Iterable[tuple[str, Score]]) -> None:
    """Leaves out what is neither labelled nor found."""
    print_scores(title, ((name, score) for name, score in rows if score.wanted or score.found), width=40)
