"""Share a note's events among its operations."""

from collections.abc import Sequence

from .checklist import Circumstances, check_steps
from .procedure import GENERIC, Procedure
from .records import Event, NoteStep
from .steps.story import own_steps

_SHARED = ("access", "closure")
"""Two operations are often done through one opening."""


def with_further(
    events: Sequence[Event], others: Sequence[Procedure], further: Sequence[Event], procedure: Procedure
) -> list[Event]:
    """Add the steps of a further operation. A word that two operations claim goes to the surer, and the frame stays."""
    phases = {step.id: step.phase for step in own_steps(procedure)}
    rival_phases = {step.id: step.phase for each in others for step in each.steps}
    vague = {step for each in others if each.name == GENERIC for step in each.step_ids if rival_phases[step] == "main"}
    by_start = {event.start: event for event in events}
    for event in further:
        if not event.steps or not phases.keys() >= {*event.steps}:
            continue
        rival = by_start.get(event.start)
        if rival is None or vague.issuperset(rival.steps):
            by_start[event.start] = event
        elif phases[event.steps[0]] in _SHARED and phases[event.steps[0]] == rival_phases[rival.steps[0]]:
            by_start[event.start] = rival._replace(steps=(*dict.fromkeys(rival.steps + event.steps),))
        elif rival_phases[rival.steps[0]] in (*_SHARED, "main") and event.confidence > rival.confidence:
            by_start[event.start] = event
    return sorted(by_start.values(), key=lambda event: event.start)


def further_steps(procedure: Procedure, events: Sequence[Event], circumstances: Circumstances) -> list[NoteStep]:
    """The rows of a further operation's own steps. Its access and closure are the main one's, and never missing."""
    phases = {step.id: step.phase for step in own_steps(procedure)}
    return [
        row._replace(status="not_applicable", reason="optional")
        if row.status == "missing" and phases[row.step] in _SHARED
        else row
        for row in check_steps(procedure, events, circumstances)
        if row.step in phases
    ]
