"""What a text can say of a thing that it names."""

from enum import IntEnum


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
