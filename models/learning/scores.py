"""Precision, recall and F1: their counts, and their table."""

from collections.abc import Iterable, Set
from typing import Any, NamedTuple, Self


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


class Score(NamedTuple):
    hits: int = 0
    found: int = 0
    wanted: int = 0

    @classmethod
    def of(cls, found: Set[Any], wanted: Set[Any]) -> Self:
        return cls(len(found & wanted), len(found), len(wanted))

    @classmethod
    def total(cls, scores: Iterable["Score"]) -> Self:
        return cls(*map(sum, zip(*scores)))

    @property
    def precision(self) -> float:
        return percent(self.hits, self.found)

    @property
    def recall(self) -> float:
        return percent(self.hits, self.wanted)

    @property
    def f1(self) -> float:
        return percent(2 * self.hits, self.found + self.wanted)


class Tally:
    """Scores that add up over documents. A measure is named by a path, such as "step", "appendectomy", "APP11"."""

    def __init__(self) -> None:
        self._scores: dict[tuple[str, ...], Score] = {}

    def add(self, score: Score, *measure: str) -> None:
        self._scores[measure] = Score.total([score, self._scores.get(measure, Score())])

    def score(self, *prefix: str) -> Score:
        """Over all the measures that start so."""
        return Score.total(score for measure, score in self._scores.items() if measure[: len(prefix)] == prefix)


def score_table(title: str, rows: Iterable[tuple[str, Score]], *, width: int = 40) -> str:
    """Lines to print, after a blank one. `width` is that of the column of names. With no rows there is no table."""
    lines = [
        f"{name[: width - 1]:<{width}}{score.precision:7.1f}{score.recall:7.1f}{score.f1:7.1f}{score.wanted:8,}\n"
        for name, score in rows
    ]
    heading = f"\n{title}\n{'':<{width}}{'P':>7}{'R':>7}{'F1':>7}{'labels':>8}\n"
    return heading + "".join(lines) if lines else ""
