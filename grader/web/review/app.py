"""Putting the pages together as a Flask application."""

import secrets
from pathlib import Path

from flask import Flask, g, render_template, request
from werkzeug import Response
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException

from grader.errors import GraderError
from grader.gradebook.edits import Conflict, Subject
from grader.reports import markup, templating
from grader.web.cookies import FrameAwareSession, cookie_name, in_frame
from grader.web.headers import protect
from grader.web.request_book import book, use_gradebook
from grader.web.review import (
    access,
    addresses,
    describing,
    forms,
    log,
    marking,
    names,
    overview,
    reach,
    regrades,
    similar,
    student,
    team,
)
from grader.web.review.site import Site, room, site

LARGEST_FORM = 500_000  # Bytes.


def create_app(shared: Site) -> Flask:
    app = Flask(__name__)
    app.extensions["site"] = shared
    use_gradebook(app, shared.out)
    app.config.update(
        PROVIDE_AUTOMATIC_OPTIONS=False,
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        SECRET_KEY=secrets.token_bytes(),  # The session holds only passing messages.
        SESSION_COOKIE_NAME=cookie_name(shared.out, "messages"),
    )
    app.session_interface = FrameAwareSession()
    for module in access, overview, marking, student, log, similar, team, regrades:
        app.register_blueprint(module.pages)
    app.add_url_rule("/style.css", "stylesheet", _stylesheet)
    app.url_value_preprocessor(addresses.take_assignment)
    app.url_defaults(addresses.complete)
    app.before_request(lambda: shared.course.catch_up(book()))
    app.before_request(addresses.keep_ids_out)
    app.after_request(forms.confirm_saved)
    app.after_request(lambda reply: protect(reply, shared.host.framers() if shared.host else ()))
    app.register_error_handler(Conflict, log.show_conflict)
    app.register_error_handler(GraderError, _show_error)
    app.register_error_handler(HTTPException, _show_error)

    templating.install(app.jinja_env)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        called=names.called,
        handle=names.handle,
        masked=names.masked,
        masked_note=names.masked_note,
        tags=describing.tags,
    )
    app.jinja_env.globals.update(
        in_frame=in_frame,
        Subject=Subject,
        describe=describing.describe,
        describe_subject=describing.describe_subject,
        draft_key=forms.draft_key,
        here=addresses.here,
        limits_of_reach=reach.limits_of_reach,
        regrades=regrades,
        room=room,
        site=site,
        way_back=addresses.way_back,
    )
    return app


def warm_up(app: Flask) -> None:
    """Load the templates and libraries now, so that the first visit to each page is quick."""
    for name in app.jinja_env.list_templates(filter_func=lambda name: "/" not in name):
        app.jinja_env.get_template(name)
    markup.highlight("pass")
    markup.markdown("Text")


def _stylesheet() -> Response:
    own = (Path(__file__).parent / "static" / "review.css").read_text(encoding="utf-8")
    return Response(str(templating.stylesheet()) + own, mimetype="text/css")


def _show_error(error: GraderError | HTTPException) -> tuple[str, int] | Response:
    if "who" not in g:
        return Response("The gradebook cannot be opened just now.\n", 503, mimetype="text/plain")
    g.assignment = None  # The error page must not link to an assignment that does not exist.
    message, status = str(error), 400
    if isinstance(error, HTTPException):
        message, status = error.description or error.name, error.code or 500
    if status == 413:
        request.form = ImmutableMultiDict()  # The page reads the form, which would fail again.
    return render_template("error.html", message=message, status=status), status
