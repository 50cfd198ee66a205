"""Saying what went wrong, as a page or as JSON."""

import json
import logging

from flask import render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from grader.errors import GraderError
from grader.intake.limits import MB
from grader.web.portal import limits

_HEADINGS = {
    401: "Please sign in",
    403: "That is not open to you",
    404: "There is nothing here",
    413: "That is too large",
    429: "Please wait",
}
TOO_LARGE = (
    f"An upload may hold up to {limits.UPLOAD_BYTES // MB} MB in {limits.UPLOAD_FILES:,} files. "
    "Leave out data sets and environments, or clear your notebook's outputs."
)


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"


def show_refusal(error: HTTPException) -> Response:
    message = TOO_LARGE if error.code == 413 else error.description
    response = Response(status=error.code, headers=error.get_headers())
    if wants_json():
        response.mimetype, response.data = "application/json", json.dumps({"error": message}) + "\n"
    else:
        heading = _HEADINGS.get(response.status_code, "That did not work")
        response.data = render_template("message.html", heading=heading, message=message)
    return response


def show_fault(error: GraderError | OSError) -> Response:
    """The cause may name files and classmates, so only the log has it."""
    logging.getLogger(__name__).error("Error: %s", error)
    message = "The server has a problem, and nothing was saved. Try again, or tell the staff."
    return show_refusal(ServiceUnavailable(message))
