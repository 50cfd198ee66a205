"""The cookie that holds a browser's session."""

from datetime import timedelta

from flask import request
from werkzeug import Response

from grader.gradebook import sessions
from grader.gradebook.sessions import Visitor
from grader.web.cookies import cookie_name, set_cookie
from grader.web.portal.site import Portal
from grader.web.request_book import book

STUDENT_SESSION = timedelta(days=14)
STAFF_SESSION = timedelta(hours=12)


def session_token(portal: Portal) -> str:
    return request.cookies.get(cookie_name(portal.out, "session"), "")


def signed_in(portal: Portal) -> Visitor | None:
    token = session_token(portal)
    return sessions.in_session(book(), token, "browser") if token else None


def sign_in(portal: Portal, response: Response, who: Visitor, *, framed: bool = False) -> Response:
    """Begin a session. A `framed` one also works inside another site's page, given HTTPS."""
    sign_out(portal, response)
    token = sessions.begin(
        book(), who, "browser", STAFF_SESSION if who.is_staff else STUDENT_SESSION
    )
    _set(portal, response, token, framed=framed)
    return response


def sign_out(portal: Portal, response: Response) -> Response:
    # A browser may hold both a framed cookie and a plain one.
    for token in request.cookies.getlist(cookie_name(portal.out, "session")):
        sessions.end(book(), token)
        for framed in True, False:
            _set(portal, response, "", framed=framed)
    return response


def _set(portal: Portal, response: Response, token: str, *, framed: bool) -> None:
    set_cookie(response, cookie_name(portal.out, "session"), token, portal.address, framed=framed)
