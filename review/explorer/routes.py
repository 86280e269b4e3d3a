"""The requests of the explorer."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from threading import Lock, Thread, main_thread
from typing import cast

from flask import Blueprint, Response, redirect, request
from markupsafe import Markup
from werkzeug.wrappers import Response as Redirection

from ...models.comparison.cases import EVERY_OPERATION
from ...models.errors import SitusError
from ...models.events import EventExtractor
from ...transforms.analysis.contents import Tables
from ..access import HEADERS, POLICY
from ..once import once
from ..pages import Contents, Selection, cohort_page, render, surgeon_page
from ..pages.heat import Columns
from ..pages.subjects import cohort_of, notes_of
from .addresses import Addresses, read_selection
from .body import body_page
from .documents import check_page, document_page, pair_page
from .form import Form
from .index import Index
from .lists import PAGE, as_download, page_of
from .naming import conditions
from .note_index import NoteIndex
from .question_index import QuestionIndex
from .request import RequestReader

LONGEST_PASTED = 50_000
_KEPT_PAGES = 16
_POLICY = HEADERS[POLICY].replace("form-action 'none'", "form-action 'self'")
_POLICY += "; style-src-attr 'unsafe-inline'"
"""The explorer has forms, and the report's bars and tints are style attributes."""


def explorer_page(tables: Tables, token: str, extractor: Callable[[], EventExtractor]) -> Blueprint:
    """The report is made at once, and the run is indexed in a thread. `extractor` reads a pasted note."""
    page, job = Blueprint("explorer", __name__, static_folder="static"), tables.run.job
    indexed = once(lambda: (NoteIndex if job.name == "notes" else QuestionIndex)(tables.run, tables.analysis))
    form = once(lambda: Form(indexed()))
    reader = once(lambda: RequestReader(indexed(), form()))
    link = Addresses(job.name, token)
    contents = Contents(tables=tables, link=link, templates=__package__)
    report, style = job.report()(contents), render("explorer.css", contents)

    @page.after_request
    def set_policy(response: Response) -> Response:
        response.headers[POLICY] = _POLICY
        return response

    @page.errorhandler(SitusError)
    def explain(error: SitusError) -> tuple[str, int]:
        return render("error.html", contents, message=str(error), asked=request.args.get("for", "")), 400

    @page.get("/")
    def whole_report() -> str:
        return report

    @page.get("/style.css")
    def stylesheet() -> Response:
        return Response(style, mimetype="text/css")

    @page.get(f"/{job.name}")
    def listing() -> str:
        selection, index = _selection(), indexed()
        found = index.find(selection)
        listed = index.listed(found)
        pages = max(-(-len(listed) // PAGE), 1)
        number = min(max(request.args.get("page", 1, int), 1), pages)
        menus, rest = form().shown(selection)
        return render(
            "list.html",
            contents,
            selection=selection,
            conditions=conditions(selection, index),
            menus=menus,
            rest=rest,
            total=len(listed),
            complaints=int(index.counted(selection, found).sum()) if isinstance(index, QuestionIndex) else None,
            documents=page_of(index, selection, found, listed[(number - 1) * PAGE : number * PAGE]),
            number=number,
            pages=pages,
        )

    @page.get(f"/{job.name}.csv")
    def download() -> Response:
        selection, index = _selection(), indexed()
        headers = {"Content-Disposition": f"attachment; filename={job.name}.csv"}
        return Response(as_download(index, selection, index.find(selection)), mimetype="text/csv", headers=headers)

    @page.get("/search")
    def search() -> Redirection:
        """From the form to the search's own address."""
        selection = read_selection("&".join(request.args.getlist("with")))
        return _to(link(selection.where(words=request.args.get("words", "").strip() or None)))

    @page.get("/ask")
    def ask() -> Redirection:
        """Plain words, a document's id, or the link of a search from before the server was started again."""
        asked = request.args.get("for", "").strip()
        if indexed().has(asked):
            return _to(link.page(Selection(document=asked)))
        if asked.startswith(("http://", "https://")):
            return _to(link(read_selection(asked.partition("?")[2].partition("#")[0])))
        return _to(link(reader().read(asked)))

    @page.get("/document")
    def document() -> str:
        return document_page(contents, link, indexed(), request.args.get("id", ""), _selection())

    ahead: list[Callable[[], object]] = [reader, lambda: indexed().read_texts()]
    if job.name == "notes":
        _add_note_pages(page, contents, indexed, extractor)
        # A surgeon's page needs the columns of each of their operations.
        cohorts = map(cohort_of, tables.rows("operations", unless={"procedure": None}))
        ahead += [extractor, *(partial(Columns.of, contents, cohort) for cohort in (EVERY_OPERATION, *cohorts))]
    else:
        page.add_url_rule("/body", "body", lambda: body_page(contents, cast(QuestionIndex, indexed()), _selection()))
    Thread(target=_prepare, args=ahead).start()
    return page


def _prepare(*steps: Callable[[], object]) -> None:
    """Do early what pages will need. If a step fails, the page that needs it tries again and gives the cause."""
    for step in steps:
        if main_thread().is_alive():
            with suppress(Exception):
                step()


def _add_note_pages(
    page: Blueprint, contents: Contents, indexed: Callable[[], Index], extractor: Callable[[], EventExtractor]
) -> None:
    tables, reading = contents.tables, Lock()
    surgeons = tables.rows("surgeons", "surgeon_id", unless={"surgeon_id": None})
    operations = tables.rows("operations", "-notes procedure operation approach", unless={"procedure": None})
    of_surgeon, of_cohort = lru_cache(_KEPT_PAGES)(surgeon_page), lru_cache(_KEPT_PAGES)(cohort_page)

    @page.get("/pair")
    def pair() -> str:
        return pair_page(contents, indexed(), [request.args.get(name, "") for name in ("id", "other")])

    @page.get("/surgeons")
    def all_surgeons() -> str:
        return render("surgeons.html", contents, surgeons=surgeons)

    @page.get("/operations")
    def all_operations() -> str:
        return render("operations.html", contents, operations=[(row, notes_of(cohort_of(row))) for row in operations])

    @page.get("/surgeon")
    def surgeon() -> str:
        if (id_ := _selection().surgeon) not in {row["surgeon_id"] for row in surgeons}:
            raise SitusError("This run has no such surgeon.")
        return of_surgeon(contents, id_)

    @page.get("/operation")
    def operation() -> str:
        cohort = cohort_of({name: value or None for name, value in _selection().fields().items()})
        if cohort not in map(cohort_of, operations):
            raise SitusError("This run has no such operation.")
        return of_cohort(contents, *cohort)

    @page.route("/check", methods=["GET", "POST"])
    def check() -> str:
        """A browser sends each line break as two characters."""
        text = request.form.get("text", "").replace("\r\n", "\n")
        if len(text) > LONGEST_PASTED:
            raise SitusError(f"A pasted note may have up to {LONGEST_PASTED:,} characters. Use `situs check` for it.")
        if not text.strip():
            return render("check.html", contents, text="", checked=None)
        with reading:
            return check_page(contents, text, extractor())


def _selection() -> Selection:
    return read_selection(request.args.items())


def _to(address: Markup) -> Redirection:
    return redirect(address.unescape())
