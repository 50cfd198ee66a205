"""Letting in only those who hold a personal link."""

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from grader.gradebook import sessions
from grader.web.cookies import cookie_name, in_frame, set_cookie
from grader.web.forgery import form_token, is_secret, refuse_forged_form
from grader.web.request_book import book
from grader.web.review.addresses import go_back
from grader.web.review.site import Reviewer, site

pages = Blueprint("access", __name__)


@pages.before_app_request
def admit() -> Response | None:
    g.hide_names = request.cookies.get(cookie_name(site().out, "names")) == "hidden"
    host, token = site().host, request.cookies.get(cookie_name(site().out, "token"), "")
    if request.endpoint == "access.sign_in" and not host:
        return None
    if not (reviewer := host.reviewer() if host else _holder(token)):
        return _turn_away("Open your personal sign-in link first.")
    g.who, g.is_owner = reviewer.name, reviewer.is_owner
    g.form_token = form_token(reviewer.token)
    refuse_forged_form(g.form_token)
    return None


@pages.get("/sign-in/<token>")
def sign_in(token: str) -> Response:
    if not _holder(token):
        return _turn_away("This link has been revoked or replaced, or was not copied whole.")
    return _remember(redirect(url_for("overview.assignments")), "token", token)


@pages.post("/sign-out")
def sign_out() -> Response:
    host, response = site().host, Response("You are signed out.\n", mimetype="text/plain")
    return host.sign_out(response) if host else _remember(response, "token", "")


@pages.post("/names")
def toggle_names() -> Response:
    return _remember(go_back(), "names", "" if g.hide_names else "hidden")


def _remember(response: Response, purpose: str, value: str) -> Response:
    name = cookie_name(site().out, purpose)
    return set_cookie(response, name, value, site().address, framed=in_frame())


def _holder(token: str) -> Reviewer | None:
    if is_secret(token, site().owner_token):
        return Reviewer(site().owner, True, token)
    who = sessions.link_holder(book(), token)
    return Reviewer(who.name, who.role == "instructor", token) if who and who.is_staff else None


def _turn_away(why: str) -> Response:
    text = f"Not signed in. {why}\nWhoever runs this server can give you a new link.\n"
    if request.method == "POST":
        text += "Nothing was saved. What you typed will be in its form again once you sign in.\n"
    return Response(text, 401, mimetype="text/plain")
