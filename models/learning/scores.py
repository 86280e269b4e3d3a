"""The counts behind precision, recall and F1."""

from typing import NamedTuple


class Score(NamedTuple):
    hits: int
    found: int
    wanted: int

    @property
    def percentages(self) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        shares = (self.hits, self.found), (self.hits, self.wanted), (2 * self.hits, self.found + self.wanted)
        precision, recall, f1 = (100 * part / whole if whole else 0.0 for part, whole in shares)
        return precision, recall, f1
