"""Print precision, recall and F1."""

from collections.abc import Iterable

from ...models.learning.scores import Score

SEEN_LABELS = "These figures hold only if {} was not trained on these labels. If it was, leave out --models."


def print_scores(title: str, rows: Iterable[tuple[str, Score]], width: int) -> None:
    """`width` is that of the column of names. A table with no rows is left out."""
    if rows := list(rows):
        print(f"\n{title}\n{'':<{width}}{'P':>7}{'R':>7}{'F1':>7}{'labels':>8}")
    for name, score in rows:
        figures = "".join(f"{value:7.1f}" for value in score.percentages)
        print(f"{name[: width - 1]:<{width}}{figures}{score.wanted:8,}")
