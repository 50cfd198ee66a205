"""Putting the pages together as a Flask application."""

import secrets

from flask import Flask, g, render_template, request
from werkzeug import Response
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException

from grader.errors import GraderError
from grader.gradebook.edits import Conflict, Subject
from grader.web.application import new_application
from grader.web.cookies import FrameAwareSession, cookie_name, in_frame
from grader.web.headers import protect
from grader.web.request_book import book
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
    app = new_application(__name__, shared.out, stylesheet="review.css", largest_form=LARGEST_FORM)
    app.extensions["site"] = shared
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),  # The session holds only passing messages.
        SESSION_COOKIE_NAME=cookie_name(shared.out, "messages"),
    )
    app.session_interface = FrameAwareSession()
    for module in access, overview, marking, student, log, similar, team, regrades:
        app.register_blueprint(module.pages)
    app.url_value_preprocessor(addresses.take_assignment)
    app.url_defaults(addresses.complete)
    app.before_request(lambda: shared.course.catch_up(book()))
    app.before_request(addresses.keep_ids_out)
    app.after_request(forms.confirm_saved)
    app.after_request(lambda reply: protect(reply, shared.host.framers() if shared.host else ()))
    app.register_error_handler(Conflict, log.show_conflict)
    app.register_error_handler(GraderError, _show_error)
    app.register_error_handler(HTTPException, _show_error)
    _equip_templates(app)
    return app


def _equip_templates(app: Flask) -> None:
    app.jinja_env.filters.update(
        called=names.called,
        handle=names.handle,
        masked=names.masked,
        masked_note=names.masked_note,
        tags=describing.tags,
    )
    app.jinja_env.globals.update(
        in_frame=in_frame,
        LONGEST_TEXT=forms.LONGEST_TEXT,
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
