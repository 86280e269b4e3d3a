"""The labelling page's server."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Flask, Response, request

from ...models.concepts import Normalizer
from ...models.errors import SitusError
from ...models.events import Procedure
from ...models.labels.records import Job, Label, Span
from .access import HEADERS, Access
from .figures import agreements, tallies
from .views import screen
from .work_queue import StaleOffer, Way, WorkQueue

_LARGEST_REQUEST = 1 << 20
_CONCEPTS_OFFERED = 9


@dataclass(frozen=True)
class Project:
    """`procedures` are those on offer, the likeliest first, and `notices` are shown above the work."""

    job: Job
    open_queue: Callable[[str | None], WorkQueue]
    procedures: Sequence[Procedure] = ()
    normalizer: Normalizer | None = None
    notices: Sequence[str] = ()


class Visit(msgspec.Struct, kw_only=True):
    who: Annotated[str, msgspec.Meta(pattern=r"\S", max_length=80)]
    procedure: str | None = None
    mode: Way = "active"


class Answer(Visit, kw_only=True):
    """`word` is given for another word than the one that was asked about."""

    offer: str
    label: Label | None = None
    unticked: list[int] = []
    word: Span | None = None


class Line(Visit, kw_only=True):
    offer: str
    line: int


class Search(msgspec.Struct):
    text: str


_Body = TypeVar("_Body")


def create_app(project: Project, access: Access) -> Flask:
    app = Flask(__name__, static_folder="page")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    queues: dict[str | None, WorkQueue] = {}
    names, opening = [each.name for each in project.procedures] or [None], Lock()

    def queue_of(procedure: str | None) -> WorkQueue:
        if procedure not in names:
            raise SitusError("The run has no notes of that procedure. Reload the page.")
        with opening:
            if procedure not in queues:
                queues[procedure] = project.open_queue(procedure)
            return queues[procedure]

    queue_of(names[0])

    @app.before_request
    def guard() -> Response | None:
        refusal = access.refusal(request)
        return _json({"error": refusal}, 403) if refusal else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(SitusError)
    def explain(error: SitusError) -> Response:
        return _json({"error": str(error)}, 409 if isinstance(error, StaleOffer) else 400)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/project")
    def describe() -> Response:
        return _json({"job": project.job, "procedures": project.procedures, "notices": project.notices})

    @app.post("/api/next")
    def draw() -> Response:
        visit = _body(Visit)
        queue = queue_of(visit.procedure)
        return _json(screen(queue, visit.who, queue.next(visit.who, visit.mode)))

    @app.post("/api/decide")
    def decide() -> Response:
        answer = _body(Answer)
        queue = queue_of(answer.procedure)
        if answer.word:
            return _json(screen(queue, answer.who, queue.mark(answer.who, answer.offer, answer.word, answer.label)))
        queue.decide(answer.who, answer.offer, answer.label, answer.unticked)
        return draw()

    @app.post("/api/open")
    def open_line() -> Response:
        chosen = _body(Line)
        queue = queue_of(chosen.procedure)
        return _json(screen(queue, chosen.who, queue.open_line(chosen.who, chosen.offer, chosen.line)))

    @app.post("/api/skip")
    def skip() -> Response:
        answer = _body(Answer)
        queue_of(answer.procedure).skip(answer.who, answer.offer)
        return draw()

    @app.post("/api/undo")
    def undo() -> Response:
        visit = _body(Visit)
        queue = queue_of(visit.procedure)
        return _json(screen(queue, visit.who, queue.undo(visit.who, visit.mode)))

    @app.post("/api/move-on")
    def move_on() -> Response:
        queue_of(_body(Visit).procedure).move_on()
        return draw()

    @app.post("/api/figures")
    def figures() -> Response:
        procedure = _body(Visit).procedure
        store = queue_of(procedure).store
        return _json({"modes": tallies(store, procedure), "agreements": agreements(store, procedure)})

    @app.post("/api/concepts")
    def concepts() -> Response:
        text = _body(Search).text
        return _json({"concepts": project.normalizer.candidates(text, _CONCEPTS_OFFERED) if project.normalizer else []})

    return app


def _body(kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SitusError(f"The request is malformed: {error}.") from error


def _json(content: Mapping[str, Any], status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, mimetype="application/json")
