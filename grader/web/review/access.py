"""Letting in only those who hold a personal link."""

import hashlib
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from grader.gradebook import reviewers
from grader.web.forgery import form_token, is_secret, refuse_forged_form
from grader.web.review.addresses import go_back
from grader.web.review.site import book, site

pages = Blueprint("access", __name__)


def cookie_name(purpose: str) -> str:
    """Browsers share cookies between ports, so each gradebook has names of its own."""
    return f"grader-{purpose}-{hashlib.sha256(bytes(site().out)).hexdigest()[:8]}"


def remember(response: Response, purpose: str, value: str) -> Response:
    secure = urlsplit(site().address).scheme == "https"
    response.set_cookie(cookie_name(purpose), value, secure=secure, httponly=True, samesite="Lax")
    return response


@pages.before_app_request
def admit() -> Response | None:
    g.hide_names = request.cookies.get(cookie_name("names")) == "hidden"
    if request.endpoint == "access.sign_in":
        return None
    token = request.cookies.get(cookie_name("token"), "")
    if not (who := _holder(token)):
        return _turn_away("Open your personal sign-in link first.")
    g.who, g.is_owner = who, is_secret(token, site().owner_token)
    g.form_token = form_token(token)
    refuse_forged_form(g.form_token)
    return None


@pages.get("/sign-in/<token>")
def sign_in(token: str) -> Response:
    if not _holder(token):
        return _turn_away("This link has been revoked or replaced, or was not copied whole.")
    return remember(redirect(url_for("overview.assignments")), "token", token)


@pages.post("/sign-out")
def sign_out() -> Response:
    return remember(Response("You are signed out.\n", mimetype="text/plain"), "token", "")


@pages.post("/names")
def toggle_names() -> Response:
    return remember(go_back(), "names", "" if g.hide_names else "hidden")


def _holder(token: str) -> str | None:
    return site().owner if is_secret(token, site().owner_token) else reviewers.holder(book(), token)


def _turn_away(why: str) -> Response:
    text = f"Not signed in. {why}\nWhoever runs `grader review` can give you a new link.\n"
    if request.method == "POST":
        text += "Nothing was saved. What you typed will be in its form again once you sign in.\n"
    return Response(text, 401, mimetype="text/plain")
