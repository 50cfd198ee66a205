"""Putting the portal and review together as one application."""

from contextlib import suppress

from flask import Flask, g
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from grader.errors import GraderError
from grader.web.application import new_application
from grader.web.headers import protect
from grader.web.portal import (
    access,
    api,
    assignments,
    attempts,
    errors,
    leaderboards,
    limits,
    lti_launch,
    lti_status,
    materials,
    regrades,
)
from grader.web.portal.site import Portal
from grader.web.portal.staff import REVIEW_PATH

_WITH_PAGES = access, api, assignments, attempts, leaderboards, regrades, lti_launch, lti_status


def create_portal(shared: Portal, review: Flask) -> Flask:
    app = new_application(
        __name__, shared.out, stylesheet="portal.css", largest_form=limits.FORM_BYTES
    )
    app.extensions["portal"] = shared
    app.config["MAX_FORM_PARTS"] = limits.UPLOAD_FILES + 10
    for module in _WITH_PAGES:
        app.register_blueprint(module.pages)
    app.after_request(_protect)
    app.register_error_handler(HTTPException, errors.show_refusal)
    app.register_error_handler(GraderError, errors.show_fault)
    app.register_error_handler(OSError, errors.show_fault)

    app.jinja_env.globals.update(
        handout_file=materials.handout_file,
        limits=limits,
        portal=shared,
        REVIEW_PATH=REVIEW_PATH,
        TOO_LARGE=errors.TOO_LARGE,
    )
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {REVIEW_PATH: review})  # type: ignore[method-assign]
    return app


def _protect(response: Response) -> Response:
    framers = []
    with suppress(GraderError):  # The page that reports it needs its headers too.
        framers = lti_status.framers() if response.mimetype == "text/html" else []
    # Pages fetch their own updates, and a report sizes its bars with `style`.
    also = "connect-src 'self'; style-src-attr 'unsafe-inline'"
    return protect(response, g.get("framers", framers), also, g.get("form_target", "'self'"))
