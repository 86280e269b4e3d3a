"""What a text can say of a thing that it names."""

from dataclasses import dataclass
from enum import IntEnum

from ...arrays import Indices
from ...learning.linear import Scores


class Assertion(IntEnum):
    AFFIRMED = 0
    DENIED = 1
    """Absent, not done, ruled out or passed over: "no *leak*", "clipped rather than *stapled*"."""
    FAILED = 2
    """Tried without success, or impossible: "the duct could not be *cannulated*"."""
    CONSIDERED = 3
    """Planned, feared, suspected, guarded against or looked for: "to avoid *injury*"."""
    HISTORY = 4
    """Of an earlier time: "a prior *appendectomy*"."""
    UNANSWERED = 5
    """A form names it and gives no answer: "*Drain*: N/A"."""


@dataclass(frozen=True)
class Assertions:
    """A row for each span that was asked about."""

    probabilities: Scores
    """A column for each `Assertion`."""
    cue: Indices
    """The place in the table of the first word of the cue that weighed most, or NOTHING."""

    @property
    def values(self) -> Indices:
        return self.probabilities.argmax(1)

    @property
    def likeliest(self) -> list[Assertion]:
        return list(map(list(Assertion).__getitem__, self.values.tolist()))
