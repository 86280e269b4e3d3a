"""The notes or questions that a figure stands for."""

from dataclasses import dataclass
from typing import Any, Self

ANY, NONE = "*", ""
"""As a field's value: there is one, whatever it is; there is none."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """All fields must hold. One that is None says nothing."""

    procedure: str | None = None
    operation: str | None = None
    approach: str | None = None
    """These three are a cohort's, as the analysis names it."""
    further: bool | None = None
    """True also takes the notes with a narrative in which the cohort's operation is not the main one."""
    shared: bool | None = None
    """Of an operation that `operations.shared` marks."""
    narrated: bool | None = None
    """An operative note with a narrative."""
    surgeon: str | None = None
    other_than: str | None = None
    """By anyone but this surgeon."""
    since: str | None = None
    before: str | None = None
    """Months, such as 2023-10. A note with no date is neither since nor before any."""
    dated: bool | None = None

    step: str | None = None
    """A step's id."""
    kind: str | None = None
    """In place of `step`: the main operation's last step whose `shared_kind` this is, such as "prep"."""
    status: str | None = None
    """Of the step: one of `note_steps`, "out_of_order", or "expected" for any but not_applicable. Of a complaint: its
    own."""
    instrument: str | None = None
    """Named by an event of the step that is not negated."""
    structure: str | None = None
    """The `anatomy` of that same event, or in the name of its step."""
    variable: str | None = None
    value: str | None = None
    """The fact's value; "not yes", which a silent note also is; or ">50" for a number over 50.
    The variable "converted" is that of `notes`, and with it "*" is a note that was converted or is not open."""
    finding: str | None = None
    outcome: str | None = None
    """A kept column that has a value, in a note whose operation has a name."""
    sentence: str | None = None
    """A sentence with an event, case and spacing aside."""

    concept: str | None = None
    """What a complaint counts under: the phrase's concept_id or broader_id, or else its mention's."""
    complaint: str | None = None
    """That concept or its mention's, so that pain takes in knee pain."""
    wording: str | None = None
    """A complaint's mention, in lower case."""
    region: str | None = None
    part: str | None = None
    """Of the body map: the complaint has a site in it, or in a part within it."""
    role: str | None = None
    """Of that site. With a `part`, it is "at" unless it is given."""

    words: str | None = None
    """In the text, as in `bile "cystic duct" stapl* -drain`."""
    cluster: str | None = None
    document: str | None = None
    """One note or question, by its id."""

    def where(self, **fields: Any) -> Self:
        merged: dict[str, Any] = self.fields() | fields
        return type(self)(**merged)

    def fields(self) -> dict[str, Any]:
        """Those that say something."""
        return {name: value for name, value in vars(self).items() if value is not None}
