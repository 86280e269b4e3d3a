"""A note's events as standoff: an entity for each, named for its type, with its steps and negation as attributes."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from ...models.errors import SitusError
from ...models.event_types import ACTION, TYPES
from ...models.labels.records import EventLabel, LabelledNote, LabelledWord
from .standoff import Entity, Standoff

_STEP = re.compile(r"Step[0-9]*")


def configuration(steps: Iterable[str], most: int) -> str:
    """For an annotation.conf. A word may have up to `most` steps."""
    values = "|".join(map(quote, steps))
    attributes = [f"{_step_name(place)}\tArg:{ACTION}, Value:{values}" for place in range(most)] if values else []
    return "\n".join(
        ["[entities]", *TYPES, "[relations]", "[events]", "[attributes]", "Negated\tArg:<ENTITY>", *attributes, ""]
    )


def to_standoff(note: LabelledNote) -> Standoff:
    standoff = Standoff()
    for start, end, label in note.words:
        attributes = {_step_name(place): quote(step) for place, step in enumerate(label.steps)}
        standoff.add(Entity(label.event_type, start, end), attributes | ({"Negated": ""} if label.negated else {}))
    return standoff


def from_standoff(standoff: Standoff, file: str) -> list[LabelledWord]:
    events = {}
    # Where the types were configured as brat events, the attributes are on those and not on their triggers.
    through = {link.arguments[0][1]: id_ for id_, link in standoff.links.items() if id_.startswith("E")}
    for id_, (type_, start, end) in standoff.entities.items():
        if not knows(type_):
            continue
        attributes = standoff.attributes.get(id_, {}) | standoff.attributes.get(through.get(id_, ""), {})
        steps = dict.fromkeys(unquote(step) for name, step in sorted(attributes.items()) if _STEP.fullmatch(name))
        try:
            if start in events:
                raise ValueError("a word has one label")
            label = EventLabel(type_.upper(), tuple(filter(None, steps)), "Negated" in attributes)
            events[start] = LabelledWord(start, end, label)
        except ValueError as error:
            raise SitusError(f"{file}, at offset {start}: {error}. Mend the annotation.") from error
    return [events[start] for start in sorted(events)]


def knows(type_: str) -> bool:
    return type_.upper() in TYPES


def _step_name(place: int) -> str:
    return f"Step{place + 1}" if place else "Step"
