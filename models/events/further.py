"""Share a note's events among its operations."""

from collections.abc import Sequence

from .checklist import Circumstances, check_steps
from .procedure import GENERIC, Procedure, Step
from .records import Event, NoteStep
from .steps.story import own_steps

_OPENING = ("access", "closure")
_SURE = 0.8
"""Most of a note is about its main operation, so a further one takes a word only when it is this sure of it."""


def with_further(
    events: Sequence[Event], others: Sequence[Procedure], further: Sequence[Event], procedure: Procedure
) -> list[Event]:
    """Add the events of a further operation's own steps. A word that two operations claim goes to the surer."""
    steps = {step.id: step for step in own_steps(procedure)}
    rivals = {step.id: (each, step) for each in others for step in each.steps}
    by_start = {event.start: event for event in events}
    for event in _convincing(further, steps):
        rival = by_start.get(event.start)
        if rival is None or not rival.steps:
            by_start[event.start] = event
            continue
        owner, step = rivals[rival.steps[0]]
        if step.phase in _OPENING and step.phase == steps[event.steps[0]].phase and _share_opening(owner, procedure):
            by_start[event.start] = rival._replace(steps=(*dict.fromkeys(rival.steps + event.steps),))
        elif step.phase in (*_OPENING, "main") and (owner.name == GENERIC or event.confidence > rival.confidence):
            by_start[event.start] = event
    return sorted(by_start.values(), key=lambda event: event.start)


def further_steps(
    procedure: Procedure, main: Procedure, events: Sequence[Event], circumstances: Circumstances
) -> list[NoteStep]:
    """The rows of a further operation's own steps.

    Its access and closure may be the main operation's, and an endoscopy during surgery is often only a quick check.
    Those steps are never missing.
    """
    steps, is_check = own_steps(procedure), _is_endoscopy(procedure) and not _is_endoscopy(main)
    is_optional = {step.id: is_check or step.phase in _OPENING for step in steps}
    return [
        row._replace(status="not_applicable", reason="optional")
        if row.status == "missing" and is_optional[row.step]
        else row
        for row in check_steps(procedure, events, circumstances)
        if row.step in is_optional
    ]


def _convincing(events: Sequence[Event], steps: dict[str, Step]) -> list[Event]:
    """The sure events of these steps, and the best one of each step that would otherwise be missing."""
    own = [event for event in events if event.steps and steps.keys() >= {*event.steps}]
    by_confidence = sorted(own, key=lambda event: event.confidence)
    best = {step: event for event in by_confidence for step in event.steps if steps[step].importance != "optional"}
    return [event for event in own if event.confidence >= _SURE or event in best.values()]


def _share_opening(one: Procedure, other: Procedure) -> bool:
    return {one.usual_approach, other.usual_approach}.isdisjoint({"endoscopic", "vaginal"})


def _is_endoscopy(procedure: Procedure) -> bool:
    return procedure.usual_approach == "endoscopic"
