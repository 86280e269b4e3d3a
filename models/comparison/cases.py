"""A note as the comparisons see it: its surgeon, its cohort and its traits."""

from typing import Literal, NamedTuple, Self

from ..events.operations import group_of
from ..events.procedure import GENERIC

_NOBODY = frozenset(("unknown", "n/a", "none", "null", "nan", "-", "?"))


def surgeon_key(surgeon_id: str | None) -> str:
    """The same for ids that differ only in case or spacing. Empty where no surgeon is named."""
    key = "".join((surgeon_id or "").casefold().split())
    return "" if key in _NOBODY else key


class Cohort(NamedTuple):
    """Like operations."""

    procedure: str | None
    operation: str | None
    """The procedure's name; for a generic note, its `operation_group`; or the user's own code."""
    approach: str | None

    @classmethod
    def of(
        cls,
        procedure: str | None,
        written: str | None,
        approach: str | None,
        group: str | None = None,
        code: str | None = None,
    ) -> Self:
        """A run that is older than `operation_group` has only the written name to go by."""
        if procedure and code:
            return cls(procedure, code, None)
        return cls(procedure, (group or group_of(written)) if procedure == GENERIC else procedure, approach)

    @property
    def is_comparable(self) -> bool:
        """Operations with no name may be anything."""
        return self.operation is not None


EVERY_OPERATION = Cohort(None, None, None)
"""In the rows of a comparison across operations."""

Kind = Literal[
    # Of a step. One that is "equipped" has some instrument named.
    "documented", "not_done", "missing", "not_applicable", "out_of_order", "instrument", "equipped",
    # Of the case. A variable is "stated" if it has any value, and "confirmed" if a note with a narrative says yes.
    "finding", "fact", "number", "stated", "confirmed",
    # Of the user's own columns.
    "outcome", "has_outcome", "case_mix",
    # These count something other than notes.
    "total", "event_type", "step_events",
]  # fmt: skip


class Trait(NamedTuple):
    """Something that a note says, fails to say, or has an amount of."""

    kind: Kind
    subject: str
    """A step's id, a finding, a variable or a column."""
    value: str = ""


OF_ANY_OPERATION = "any operation"
"""The value of a step's trait whose subject is a kind of step, such as "prep", in place of an id."""

NOTES, NARRATED, FURTHER, CONVERTIBLE = (
    Trait("total", name) for name in ("notes", "narrated", "further", "convertible")
)
"""A note counts as FURTHER, and as nothing else, in the cohort of an operation that is not its main one."""
