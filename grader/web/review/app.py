"""Putting the pages together as a Flask application."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, current_app, g, render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from grader.errors import GraderError
from grader.gradebook.edits import Conflict, Subject
from grader.policy.marks import starting_score
from grader.reports import markup, templating
from grader.web.headers import protect
from grader.web.review import access, log, marking, overview, similar, student, wording
from grader.web.review.site import Site, book, room, site

LARGEST_FORM = 500_000  # Bytes.


def create_app(shared: Site) -> Flask:
    app = Flask(__name__)
    app.extensions["site"] = shared
    with app.app_context():
        app.config.update(
            PROVIDE_AUTOMATIC_OPTIONS=False,
            MAX_CONTENT_LENGTH=LARGEST_FORM,
            SECRET_KEY=secrets.token_bytes(),  # The session holds only passing messages.
            SESSION_COOKIE_NAME=access.cookie_name("messages"),
            SESSION_COOKIE_SAMESITE="Lax",
        )
    for module in access, overview, marking, student, log, similar:
        app.register_blueprint(module.pages)
    app.add_url_rule("/style.css", "stylesheet", _stylesheet)
    app.url_value_preprocessor(_take_assignment)
    app.url_defaults(_give_assignment)
    app.before_request(lambda: shared.course.catch_up(book()))
    app.after_request(protect)
    app.teardown_request(_close_book)
    app.register_error_handler(Conflict, log.show_conflict)
    app.register_error_handler(GraderError, _show_error)
    app.register_error_handler(HTTPException, _show_error)

    templating.install(app.jinja_env)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(called=wording.called, tags=wording.tags)
    app.jinja_env.globals.update(
        Subject=Subject,
        describe=wording.describe,
        describe_subject=wording.describe_subject,
        here=_here,
        room=room,
        site=site,
        starting_score=starting_score,
    )
    return app


def warm_up(app: Flask) -> None:
    """Pay now for what would slow the first visit to each page."""
    for name in app.jinja_env.list_templates(filter_func=lambda name: "/" not in name):
        app.jinja_env.get_template(name)
    markup.highlight("pass")
    markup.markdown("Text")


def _take_assignment(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.assignment = values.pop("assignment", None) if values else None
    g.hide_names = request.cookies.get(access.cookie_name("names")) == "hidden"


def _give_assignment(endpoint: str, values: dict[str, Any]) -> None:
    if current_app.url_map.is_endpoint_expecting(endpoint, "assignment"):
        values.setdefault("assignment", g.assignment)


def _here(**changes: object) -> str:
    """Return this page's address, with some of its query changed. None removes a key."""
    query = urlencode({k: v for k, v in (request.args.to_dict() | changes).items() if v})
    return quote(request.script_root + request.path) + (f"?{query}" if query else "")


def _stylesheet() -> Response:
    own = (Path(__file__).parent / "static" / "review.css").read_text(encoding="utf-8")
    return Response(str(templating.stylesheet()) + own, mimetype="text/css")


def _close_book(_: BaseException | None) -> None:
    if opened := g.pop("book", None):
        opened.close()


def _show_error(error: GraderError | HTTPException) -> tuple[str, int] | Response:
    if "who" not in g:
        return Response("The gradebook cannot be opened just now.\n", 503, mimetype="text/plain")
    g.assignment = None  # It may be the thing that is wrong.
    message, status = str(error), 400
    if isinstance(error, HTTPException):
        message, status = error.description or error.name, error.code or 500
    return render_template("error.html", message=message, status=status), status
