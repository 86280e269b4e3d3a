"""The report on a questions run."""

from typing import NamedTuple

from .highlights import Stretch, highlight
from .page import Contents, Row, render

_MOST_ROWS = 12


class ShownQuestion(NamedTuple):
    id: str
    text: list[Stretch]
    relations: list[tuple[Row, Row, Row]]
    """The trajector, the relation and the landmark."""
    phrases: list[tuple[Row, Row]]
    """Each with the mention that heads it."""


def questions_report(contents: Contents) -> str:
    def question(row: Row) -> ShownQuestion:
        tables = contents.document(row["part"], row["question_id"], ("texts", "mentions", "relations", "phrases"))
        mentions = {mention["mention_id"]: mention for mention in tables["mentions"]}
        return ShownQuestion(
            row["question_id"],
            list(highlight(tables["texts"][0]["text"], tables["mentions"])),
            [(mentions[r["trajector_id"]], r, mentions[r["landmark_id"]]) for r in tables["relations"][:_MOST_ROWS]],
            [(phrase, mentions[phrase["mention_id"]]) for phrase in tables["phrases"][:_MOST_ROWS]],
        )

    return render("questions.html", contents, questions=[question(row) for row in contents.shown["questions"]])
