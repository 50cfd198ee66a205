"""Who may reach which route. One that says nothing needs a signed-in browser."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, NoReturn, TypeVar

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from grader.gradebook import sessions
from grader.gradebook.sessions import Visitor
from grader.web.forgery import form_token, refuse_forged_form
from grader.web.portal import limits, session_cookie
from grader.web.portal.site import portal
from grader.web.request_book import book

View = TypeVar("View", bound=Callable[..., object])
# "anyone" needs no session and no form token. "key holders" are students with a bearer token.
Audience = Literal["anyone", "signed in", "students", "staff", "key holders"]

pages = Blueprint("access", __name__)


def open_to(audience: Audience, *, upload: bool = False) -> Callable[[View], View]:
    def declare(view: View) -> View:
        view.__dict__.update(audience=audience, takes_upload=upload)
        return view

    return declare


def visitor() -> Visitor:
    found: Visitor = g.visitor
    return found


@pages.before_app_request
def admit() -> None:
    g.now = datetime.now(UTC)  # Taken first, so that our own work never makes an upload late.
    if request.endpoint is None or request.endpoint in ("static", "stylesheet"):
        return
    view = current_app.view_functions[request.endpoint]
    audience: Audience = getattr(view, "audience", "signed in")
    if audience == "anyone":
        return
    g.visitor = _key_holder() if audience == "key holders" else _browser()
    if audience != "signed in" and visitor().is_staff != (audience == "staff"):
        abort(403, f"This is only for {'the course staff' if audience == 'staff' else 'students'}.")
    if getattr(view, "takes_upload", False):
        portal().uploads.spend(visitor().student)
        request.max_content_length = limits.UPLOAD_BYTES + limits.UPLOAD_FILES * 1_024
    elif request.method == "POST":
        portal().forms.spend(visitor())
    if audience != "key holders":
        refuse_forged_form(g.form_token)
    portal().follower.wait_briefly()


@pages.get("/sign-in/<token>")
@open_to("anyone")
def sign_in(token: str) -> Response | str:
    if not (holder := sessions.link_holder(book(), token)):
        _wrong_token("This link has been replaced, or was not copied whole. Ask for a new one.")
    # Otherwise a classmate's page could switch this browser to their account, and get its work.
    is_from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    current = session_cookie.signed_in(portal())
    if is_from_elsewhere and current and current.student != holder.student:
        return render_template("switch.html", current=current, holder=holder)
    portal().forms.spend(holder)
    return session_cookie.sign_in(portal(), redirect(url_for("assignments.home"), 303), holder)


@pages.post("/sign-out")
def sign_out() -> Response:
    g.pop("visitor")
    text = "Open your personal link, or your course's page, to come back."
    page = render_template("message.html", heading="You are signed out", message=text)
    return session_cookie.sign_out(portal(), Response(page, mimetype="text/html"))


def _browser() -> Visitor:
    if not (who := session_cookie.signed_in(portal())):
        abort(401, "Open the personal link that your instructor sent, or your course's page.")
    g.form_token = form_token(session_cookie.session_token(portal()))
    return who


def _key_holder() -> Visitor:
    given = request.authorization
    token = (given.token or "") if given and given.type == "bearer" else ""
    who = sessions.link_holder(book(), token) or sessions.in_session(book(), token, "api")
    return who or _wrong_token(
        "Send the header `Authorization: Bearer TOKEN`, with a submission key that has not "
        "expired, or with the end of your personal link."
    )


def _wrong_token(advice: str) -> NoReturn:
    # Only wrong tokens are held back. Behind a proxy, a whole class has one address.
    portal().wrong_tokens.spend(request.remote_addr)
    raise Unauthorized(advice, www_authenticate=WWWAuthenticate("bearer"))
