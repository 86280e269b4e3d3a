"""What the pages that Situs serves have in common: the guards of `Access`, plain errors, and JSON in and out."""

import sys
import traceback
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Flask, Response, request
from werkzeug.exceptions import HTTPException

from ..models.errors import SitusError
from .access import HEADERS, POLICY, Access

LARGEST_REQUEST = 1 << 20

_Body = TypeVar("_Body")


class Conflict(SitusError):
    """The request was made of a state that is gone."""


def create_app(access: Access, pages: Mapping[str, Blueprint]) -> Flask:
    """`pages` are by their path, such as "/" or "/label"."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    for path, page in pages.items():
        app.register_blueprint(page, url_prefix=path.rstrip("/"))

    @app.before_request
    def guard() -> Response | None:
        refusal = access.refusal(request)
        return _error(refusal, 403) if refusal else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        """A page may have a content security policy of its own."""
        response.headers.update(HEADERS | ({POLICY: response.headers[POLICY]} if POLICY in response.headers else {}))
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return _error(f"{error.name}.", error.code or 500)
        if isinstance(error, SitusError):
            return _error(str(error), 409 if isinstance(error, Conflict) else 400)
        return _error(f"Situs failed: {report_failure(error)}", 500)

    return app


def report_failure(error: Exception) -> str:
    """Tell the terminal, and give the cause for the page. Only our own messages are known to quote no text."""
    if isinstance(error, SitusError):
        cause = str(error)
    else:
        last = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {last.filename}, line {last.lineno}. This is a fault in Situs."
    print(f"error: {cause}", file=sys.stderr, flush=True)
    return cause


def read_body(kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SitusError(f"The request is malformed: {error}.") from error


def json_response(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, mimetype="application/json")


def _error(message: str, status: int) -> Response:
    """JSON for a page's script, and a sentence for someone who has opened a link."""
    if "/api/" in request.path:
        return json_response({"error": message}, status)
    return Response(message, status, mimetype="text/plain")
