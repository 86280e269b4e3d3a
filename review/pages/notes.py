"""The report on a notes run."""

from typing import NamedTuple

from ...models.comparison import FEWEST_NOTES
from ...models.events.procedure import step_names
from .charts import Charts
from .highlights import Stretch, highlight
from .page import Contents, Row, render

_LONGEST_TAG = 24
_TYPE_NAMES = {"P_ACTION": "other action", "OBSERVATION": "observation", "REPORT": "communication", "ACTION": "action"}


class ShownNote(NamedTuple):
    text: list[Stretch]
    """Each event has the `tag` that follows it: the numbers of its steps."""
    steps: list[Row]
    findings: list[str]


def notes_report(contents: Contents) -> str:
    procedures = contents.procedures

    def note(row: Row, column: str) -> ShownNote:
        tables = contents.document(row["part"], row[column], ("texts", "events", "note_steps", "findings"))
        names = step_names(procedures, row["procedure"])
        numbers = {step["step"]: number for number, step in enumerate(tables["note_steps"], 1)}
        events = [e | {"tag": "+".join(str(numbers[s]) for s in e["steps"])[:_LONGEST_TAG]} for e in tables["events"]]
        steps = [step | {"name": names[step["step"]], "number": numbers[step["step"]]} for step in tables["note_steps"]]
        findings = sorted({finding["finding"] for finding in tables["findings"] if not finding["negated"]})
        return ShownNote(list(highlight(tables["texts"][0]["text"], events)), steps, findings)

    def label(cluster: Row) -> str:
        names = step_names(procedures, cluster["procedure"]) | _TYPE_NAMES
        return " + ".join(names[part] for part in cluster["label"].split("+"))

    shown = contents.shown
    return render(
        "notes.html",
        contents,
        anonymous=[row["surgeon_id"] for row in shown["surgeons"]] == [None],
        fewest=FEWEST_NOTES,
        cohorts=[Charts.of(excerpt) for excerpt in contents.excerpts],
        flags=[(flag, note(flag, "example_note_id")) for flag in shown["flags"]],
        unusual=[(score, note(score, "note_id")) for score in shown["note_scores"] if score["unusualness"]],
        clusters=[(each, label(each), list(highlight(each["representative"], [each]))) for each in shown["clusters"]],
    )
