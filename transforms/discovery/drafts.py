"""Draft a group's procedure file."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from ...models.discovery import Discovery, draft_procedure
from ...models.discovery.drafting import ROUTINE
from ...models.events import EventExtractor
from ...models.events.frame import FRAME_KINDS
from ...models.events.operations import recognition_fields
from ...models.events.procedure import GENERIC, built_in_procedures
from .samples import Group

_SHARE_TO_NAME, _NOTES_TO_NAME = 0.2, 3
"""A file answers to the names of the kinds of operation that make up this much of its notes."""


def draft_group(sample: tuple[str, list[str]], groups: Mapping[str, Group]) -> Discovery:
    name, texts = sample
    group = groups[name]
    procedure = draft_procedure(name, texts, _extractor())
    return Discovery(
        procedure=procedure, notes=group.notes, recognition=_recognition(group), seldom_told=_seldom_told(group)
    )


def _seldom_told(group: Group) -> tuple[str, ...]:
    """The kinds of the frame's steps that too many of the notes leave out to be asked of each, as a delivery's prep."""
    steps = (step for step in built_in_procedures()[GENERIC].steps if step.shared_kind in FRAME_KINDS)
    return tuple(step.shared_kind for step in steps if 1 - group.missing[step.id] / group.notes < ROUTINE)


@cache
def _extractor() -> EventExtractor:
    return EventExtractor()


def _recognition(group: Group) -> dict[str, Any]:
    fewest = max(_SHARE_TO_NAME * group.notes, _NOTES_TO_NAME)
    kinds = [kind for kind, notes in _ranked(group.kinds) if notes >= fewest]
    approach = next((approach for approach, _ in _ranked(group.approaches)), None)
    return {"usual_approach": approach, **recognition_fields(kinds)}


def _ranked(counts: Counter[str | None]) -> list[tuple[str, int]]:
    return sorted(((key, count) for key, count in counts.items() if key), key=lambda pair: (-pair[1], pair[0]))
