"""The requests of the labelling page."""

from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response

from ..server import json_response, read_body
from .actions import ACTIONS, OfLine, Open, Outcome, Visit
from .figures import agreements, disagreements, tallies
from .project import Project
from .session import Session
from .views import in_document, overview, screen

_CONCEPTS_OFFERED = 9


class Search(msgspec.Struct):
    text: str


def link_to(token: str, document: str, offset: int = 0, *, facts: bool = False) -> str:
    """Follows the page's own path. The id is in the fragment, which reaches no proxy's log."""
    place = {"document": document, "offset": offset} | ({"mode": "facts"} if facts else {})
    return f"?{urlencode({'token': token})}#{urlencode(place)}"


def labelling_page(project: Project) -> Blueprint:
    page = Blueprint("labelling", __name__, static_folder="page")
    sessions: dict[tuple[Any, ...], Session] = {}
    last_outcomes: dict[str, tuple[str | None, Outcome]] = {}
    """By tab, with the id of the request."""

    def session_of(visit: Visit) -> Session:
        queue = project.queue(visit.procedure, of_cases=visit.mode == "facts")
        return sessions.setdefault((queue, visit.tab, visit.who), Session(queue, visit.who))

    @page.post(f"/api/<any({', '.join(map(repr, ACTIONS))}):name>")
    def act(name: str) -> Response:
        """The reply is the screen to show next."""
        visit = read_body(ACTIONS[name])
        if isinstance(visit, Open) and not visit.settle:
            visit.procedure = project.procedure_of(visit.document)
            visit.mode = "facts" if project.job == "notes" and not visit.procedure else visit.mode
        session = session_of(visit)
        with session.queue.lock:
            request, outcome = last_outcomes.get(visit.tab, (None, Outcome()))
            if not request or request != visit.request:
                outcome = visit.act(session)
            if visit.request:
                last_outcomes[visit.tab] = visit.request, outcome
            way = outcome.offer.way if outcome.offer else visit.way
            view = screen(session, way, outcome.offer or session.current(way))
        mode = "facts" if visit.mode == "facts" else way
        return json_response(view | outcome.told | {"procedure": visit.procedure, "mode": mode})

    @page.get("/")
    def index() -> Response:
        return page.send_static_file("index.html")

    @page.get("/api/project")
    def describe() -> Response:
        return json_response(overview(project))

    @page.post("/api/line")
    def line() -> Response:
        chosen = read_body(OfLine)
        return json_response(in_document(session_of(chosen).offer(chosen.offer).line(chosen.line)))

    @page.post("/api/figures")
    def figures() -> Response:
        queue = session_of(read_body(Visit)).queue
        parts = {"modes": tallies, "agreements": agreements, "disagreements": disagreements}
        return json_response({name: part(queue.store, queue.task.name) for name, part in parts.items()})

    @page.post("/api/concepts")
    def concepts() -> Response:
        text = read_body(Search).text
        return json_response(project.normalizer.candidates(text, _CONCEPTS_OFFERED) if project.normalizer else [])

    return page
