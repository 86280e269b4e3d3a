"""The tables of `situs evaluate events`."""

from collections.abc import Iterable

from ...models.event_types import TYPES
from ...models.events.evaluation import Evaluation
from ...models.events.procedure import Procedures
from ...models.learning.scores import Score, score_table


def summary(title: str, evaluation: Evaluation, procedures: Procedures) -> str:
    rows = [(name, evaluation.score(name)) for name in ("mention", "type", "step")]
    rows += [(f"  {name}", evaluation.score("step", name)) for name in procedures]
    rows += [(name, evaluation.score(name)) for name in ("negated", "missing")]
    rows += [("steps of a sentence", evaluation.score("sentence"))]
    rows += [(f"  {name}", evaluation.score("sentence", name)) for name in procedures]
    critical = [(name, step.id) for name, each in procedures.items() for step in each.steps if step.critical]
    rows += [("critical steps of a note", Score.total(evaluation.score("told", *step) for step in critical))]
    return _table(title, rows)


def details(evaluation: Evaluation, procedures: Procedures) -> str:
    """Each type, each step, and the reliability curve."""
    text = _table("Event types", ((name, evaluation.score("type", name)) for name in reversed(TYPES)))
    for name, procedure in procedures.items():
        for measure, title in (("step", "Steps"), ("sentence", "Steps of a sentence"), ("told", "Steps of a note")):
            steps = ((f"{step.id} {step.name}", evaluation.score(measure, name, step.id)) for step in procedure.steps)
            text += _table(f"{title}: {name}", steps)
    text += f"\n{'Confidence':<12}{'right':>7}{'events':>8}\n"
    for each in evaluation.reliability():
        text += f"{100 * each.confidence:<12.1f}{100 * each.accuracy:7.1f}{each.events:8,}\n"
    return text + f"Expected calibration error: {100 * evaluation.calibration_error():.1f} points\n"


def _table(title: str, rows: Iterable[tuple[str, Score]]) -> str:
    """Leaves out what is neither labelled nor found."""
    return score_table(title, ((name, score) for name, score in rows if score.wanted or score.found), width=40)
