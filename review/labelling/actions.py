"""What the page can ask of a session. Each request is a record that carries itself out."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec

from ...models.labels.records import Label, Span
from .offers import DISAGREEMENT, LABELLER, Offer, Way
from .session import Session

_Name = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=80)]


@dataclass(frozen=True)
class Outcome:
    """What there is to tell, and the offer to show if not the current one."""

    told: dict[str, Any] = field(default_factory=dict)
    offer: Offer | None = None


class Visit(msgspec.Struct, kw_only=True):
    """A request that is sent again under its `request` id, after a lost reply, is not carried out again."""

    who: _Name
    tab: _Name
    request: _Name | None = None
    procedure: str | None = None
    mode: Way | Literal["facts"] = "active"

    @property
    def way(self) -> Way:
        """Cases are labelled one by one."""
        return "batch" if self.mode == "batch" else "active"

    def act(self, session: Session) -> Outcome:
        return Outcome()


class Answer(Visit, kw_only=True):
    offer: str
    labels: list[Label | None]

    def act(self, session: Session) -> Outcome:
        return Outcome({"saved": session.answer(session.offer(self.offer), self.labels)})


class OfLine(Visit, kw_only=True):
    offer: str
    line: int


class AnswerLine(OfLine, kw_only=True):
    label: Label

    def act(self, session: Session) -> Outcome:
        return Outcome({"saved": session.answer_line(session.offer(self.offer), self.line, self.label)})


class Mark(Visit, kw_only=True):
    offer: str
    word: Span
    label: Label

    def act(self, session: Session) -> Outcome:
        return Outcome({"saved": session.mark(session.offer(self.offer), self.word, self.label)})


class Skip(Visit, kw_only=True):
    offer: str

    def act(self, session: Session) -> Outcome:
        session.skip(session.offer(self.offer))
        return Outcome()


class Unskip(Visit, kw_only=True):
    def act(self, session: Session) -> Outcome:
        session.skipped[self.way].clear()
        return Outcome()


class Undo(Visit, kw_only=True):
    def act(self, session: Session) -> Outcome:
        offer, was_skip = session.undo()
        return Outcome({"was_skip": was_skip}, offer)


class Open(Visit, kw_only=True):
    """A link, or a disagreement to settle."""

    document: str
    offset: int = 0
    settle: bool = False

    def act(self, session: Session) -> Outcome:
        return Outcome(offer=session.open_at(self.document, self.offset, DISAGREEMENT if self.settle else LABELLER))


class MoveOn(Visit, kw_only=True):
    def act(self, session: Session) -> Outcome:
        session.queue.move_on()
        return Outcome()


ACTIONS: dict[str, type[Visit]] = {
    "next": Visit,
    "answer": Answer,
    "answer-line": AnswerLine,
    "mark": Mark,
    "skip": Skip,
    "unskip": Unskip,
    "undo": Undo,
    "open": Open,
    "move-on": MoveOn,
}
