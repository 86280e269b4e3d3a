"""The body map: a figure whose parts are tinted by their complaints, and the complaints of one part."""

from collections.abc import Iterator
from typing import NamedTuple

from ...models.text.body_map import wholes
from ..pages import Contents, render
from ..pages.selection import ANY, NONE, Selection
from .naming import COMPLAINT_STATUSES, ROLES, conditions
from .question_index import QuestionIndex

_LISTED_CONCEPTS = 40
_FRONT, _BACK = 95, 290
"""The midlines of the two figures."""

# Each shape's distance from the midline, top, width, height and rounding. One that is off the midline is a pair.
_SHAPES = {
    "head": (0, 4, 50, 58, 24),
    "face": (0, 24, 32, 34, 15),
    "neck": (0, 63, 24, 15, 5),
    "shoulder": (47, 79, 25, 24, 11),
    "upper arm": (51, 104, 21, 40, 8),
    "elbow": (54, 145, 20, 16, 7),
    "forearm": (58, 162, 18, 38, 7),
    "wrist": (61, 201, 16, 12, 5),
    "hand": (64, 214, 23, 31, 10),
    "hip": (30, 196, 20, 32, 9),
    "thigh": (20, 229, 33, 62, 12),
    "knee": (19, 292, 28, 22, 10),
    "lower leg": (19, 315, 25, 58, 10),
    "ankle": (19, 374, 20, 13, 5),
    "foot": (23, 388, 32, 17, 8),
}
_FRONT_SHAPES = _SHAPES | {
    "chest": (0, 79, 67, 58, 10),
    "abdomen": (0, 138, 67, 57, 10),
    "pelvis": (0, 196, 38, 32, 10),
}
_BACK_SHAPES = {part: shape for part, shape in _SHAPES.items() if part not in ("face", "hip")} | {
    "back": (0, 79, 67, 116, 10),
    "upper back": (0, 86, 50, 34, 8),
    "lower back": (0, 154, 50, 34, 8),
    "buttock": (19, 196, 36, 32, 13),
}


class Shape(NamedTuple):
    part: str
    x: float
    y: float
    width: float
    height: float
    rounding: float
    is_chosen: bool


def body_page(contents: Contents, index: QuestionIndex, selection: Selection) -> str:
    """With no status chosen, the complaints are those that the report leads with."""
    selection = selection.where(
        status=selection.status or "current", part=None if selection.part == ANY else selection.part
    )
    counts, part = index.by_part(selection), selection.part
    within = selection.where(part=part or ANY)
    found, concepts = index.find(within), index.by_concept(within)
    shapes = list(_shapes(index, part))
    return render(
        "body.html",
        contents,
        selection=selection,
        conditions=conditions(selection.where(status=None, part=None, role=None), index),
        statuses=COMPLAINT_STATUSES | {ANY: "all"},
        roles=ROLES if index.run.has("sites") else {},
        shapes=shapes,
        most=max([counts[shape.part] for shape in shapes] + [1]),
        counts=counts,
        wholes=index.wholes(part)[::-1],
        parts=sorted((each for each, whole in index.parents.items() if whole == part), key=lambda each: -counts[each]),
        within=within,
        complaints=sum(row[1] for row in concepts),
        questions=int(found.wanted.sum()),
        concepts=[
            (within.where(concept=id_ or NONE), index.concept_names.get(id_ or ""), *numbers)
            for id_, *numbers in concepts[:_LISTED_CONCEPTS]
        ],
        is_cut=len(concepts) > _LISTED_CONCEPTS,
    )


def _shapes(index: QuestionIndex, chosen: str | None) -> Iterator[Shape]:
    for midline, shapes in ((_FRONT, _FRONT_SHAPES), (_BACK, _BACK_SHAPES)):
        for name, (distance, top, width, height, rounding) in shapes.items():
            # In a run that knows only regions, a shape stands for its region.
            part = name if name in index.parents else wholes(name)[-1]
            for x in sorted({midline - distance, midline + distance}) if part in index.parents else ():
                yield Shape(part, x - width / 2, top, width, height, rounding, chosen in index.wholes(part))
