"""Putting the portal and review together as one application."""

from contextlib import suppress
from pathlib import Path

from flask import Flask, g
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from grader.errors import GraderError
from grader.reports import templating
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
from grader.web.portal.site import Portal, portal
from grader.web.portal.staff import REVIEW_PATH
from grader.web.request_book import book, use_gradebook


def create_portal(shared: Portal, review: Flask) -> Flask:
    app = Flask(__name__)
    app.extensions["portal"] = shared
    app.config.update(
        PROVIDE_AUTOMATIC_OPTIONS=False,
        MAX_CONTENT_LENGTH=limits.FORM_BYTES,
        MAX_FORM_PARTS=limits.UPLOAD_FILES + 10,
    )
    use_gradebook(app, shared.out)
    for module in access, api, assignments, attempts, leaderboards, regrades:
        app.register_blueprint(module.pages)
    for module in lti_launch, lti_status:
        app.register_blueprint(module.pages)
    app.add_url_rule("/style.css", "stylesheet", _stylesheet)
    app.after_request(_protect)
    app.register_error_handler(HTTPException, errors.show_refusal)
    app.register_error_handler(GraderError, errors.show_fault)
    app.register_error_handler(OSError, errors.show_fault)

    templating.install(app.jinja_env)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        handout_file=materials.handout_file,
        limits=limits,
        portal=shared,
        REVIEW_PATH=REVIEW_PATH,
        TOO_LARGE=errors.TOO_LARGE,
    )
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {REVIEW_PATH: review})  # type: ignore[method-assign]
    return app


@access.open_to("anyone")
def _stylesheet() -> Response:
    own = (Path(__file__).parent / "static" / "portal.css").read_text(encoding="utf-8")
    return Response(str(templating.stylesheet()) + own, mimetype="text/css")


def _protect(response: Response) -> Response:
    framers = []
    with suppress(GraderError):  # The page that reports it needs its headers too.
        framers = portal().framers(book()) if response.mimetype == "text/html" else []
    # Pages fetch their own updates, and a report sizes its bars with `style`.
    also = "connect-src 'self'; style-src-attr 'unsafe-inline'"
    return protect(response, g.get("framers", framers), also, g.get("form_target", "'self'"))
