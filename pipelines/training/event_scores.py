"""Cross-validate a model of events and steps, and print its tables."""

from collections.abc import Iterable

from ...models.events import EventExtractor, LabelledNote
from ...models.events.evaluation import Evaluation, cross_validate
from ...models.events.procedure import Procedures
from ...models.learning.scores import Score
from ...models.learning.storage import StoredModel
from ...models.text.parsing import Parser
from ..options import EventLabelOptions
from .events import fit, read_notes
from .score_tables import print_scores


def cross_validated(
    notes: list[LabelledNote], base: StoredModel | None, args: EventLabelOptions, parser: Parser
) -> Evaluation:
    tested = {note.document.text for note in notes}
    extra = [note for path in args.extra for note in read_notes(path, args) if note.document.text not in tested]

    def extractor(training: list[LabelledNote]) -> EventExtractor:
        return EventExtractor(fit(training + extra, base, args, parser), procedures=args.procedures, parser=parser)

    return cross_validate(notes, extractor)


def summary(evaluation: Evaluation, procedures: Procedures) -> list[tuple[str, Score]]:
    return [
        *((name, evaluation.score(name)) for name in ("mention", "type", "step")),
        *((f"  {name}", evaluation.score("step", name)) for name in procedures),
        *((name, evaluation.score(name)) for name in ("negated", "missing")),
    ]


def print_table(title: str, rows: Iterable[tuple[str, Score]]) -> None:
    """Leaves out what is neither labelled nor found."""
    print_scores(title, ((name, score) for name, score in rows if score.wanted or score.found), width=40)
