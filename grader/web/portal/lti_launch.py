"""The way in from an LMS: registration, login and launch."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from grader.errors import GraderError
from grader.gradebook.lti import LtiRecords
from grader.lms.http import ReplyLost, RequestRefused
from grader.lms.lti import registration
from grader.lms.lti.login import LOGIN_SECONDS, LaunchRefused, Login, authorisation_url
from grader.lms.lti.vocabulary import KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, REGISTER_PATH
from grader.records.lti import Platform
from grader.web.cookies import cookie_name, set_cookie
from grader.web.portal.access import open_to
from grader.web.portal.lti_arrival import arrive
from grader.web.portal.site import portal
from grader.web.request_book import book

_HINTS = "login_hint", "lti_message_hint"  # The LMS wants them back unchanged.

pages = Blueprint("lti", __name__)


@pages.before_request
def allow_any_frame() -> None:
    """These pages act for nobody, and must be readable in an LMS that we do not know yet."""
    g.framers = ["*"]


@pages.get(KEYS_PATH)
@open_to("anyone")
def keys() -> dict[str, object]:
    return {"keys": [portal().lti.key.public()]}


@pages.get(REGISTER_PATH)
@open_to("anyone")
def register() -> str:
    records, given = LtiRecords(book()), request.args
    with portal().lti.registering:  # So that one key makes one registration.
        if not records.is_invited(given.get("key", "")):
            portal().wrong_tokens.spend(request.remote_addr)
            abort(403, "This link is used up or has expired. `grader lti register` makes another.")
        url, token = given.get("openid_configuration"), given.get("registration_token")
        if not (url and token):
            abort(400, "Do not open this link. The LMS's administrator pastes it into the LMS.")
        try:
            platform = registration.register(portal().address, url, token)
        except GraderError as error:
            abort(502, f"Nothing was registered, and the link still works. {error}")
        with book().database.transaction():
            records.save_platform(platform)
            records.end_invitation()
    return render_template("lti_registered.html", platform=platform)


@pages.route(LOGIN_PATH, methods=["GET", "POST"])
@open_to("anyone")
def login() -> Response:
    platform = _platform(request.values.get("iss", ""), request.values.get("client_id"))
    state, secret = portal().lti.logins.begin(platform)
    response = redirect(url_for(".check_cookie", state=state, **_hints()), 303)  # type: ignore[arg-type]
    return _keep(response, portal().lti.logins.read(state), secret)


@pages.get(LOGIN_PATH + "/check")
@open_to("anyone")
def check_cookie() -> Response | str:
    """Find out now whether cookies work here, since Moodle's hints can be used only once."""
    state = request.args.get("state", "")
    with _explaining():
        begun = portal().lti.logins.read(state)
    platform = _platform(begun.issuer, begun.client_id)
    if not _is_this_browsers(begun):
        again = {"iss": begun.issuer, "client_id": begun.client_id} | _hints()
        return render_template("lti_new_window.html", again=again)
    launch_url = portal().address + LAUNCH_PATH
    return redirect(authorisation_url(platform, begun, state, launch_url, _hints()), 303)


@pages.post(LAUNCH_PATH)
@open_to("anyone")
def launch() -> Response:
    with _explaining():
        begun = portal().lti.logins.read(request.form.get("state", ""))
        if not _is_this_browsers(begun):
            raise LaunchRefused("This sign-in is over, or began in another browser.")
        if "id_token" not in request.form:
            raise LaunchRefused("The LMS did not sign you in.")
        platform = _platform(begun.issuer, begun.client_id)
        message = portal().lti.logins.finish(begun, platform, request.form["id_token"])
        portal().forms.spend((platform, message.sub))
        return _keep(arrive(platform, message), begun, "")


@contextmanager
def _explaining() -> Iterator[None]:
    """Show what went wrong between us and the LMS."""
    try:
        yield
    except LaunchRefused as error:
        portal().wrong_tokens.spend(request.remote_addr)
        abort(401, f"{error} Open the activity again from your course's page.")
    except (ReplyLost, RequestRefused) as error:
        abort(502, f"{error} Try again, and tell the course staff if it happens again.")


def _platform(issuer: str, client_id: str | None) -> Platform:
    if not (platform := LtiRecords(book()).platform(issuer, client_id)):
        portal().wrong_tokens.spend(request.remote_addr)
        abort(403, "This LMS is not registered with the portal. Tell the course staff.")
    return platform


def _hints() -> dict[str, str]:
    return {name: request.values[name] for name in _HINTS if name in request.values}


def _cookie_of(begun: Login) -> str:
    """Each login has its own, since a page may hold several frames."""
    return cookie_name(portal().out, f"login-{begun.nonce[:12]}")


def _is_this_browsers(begun: Login) -> bool:
    return begun.is_held_by(request.cookies.get(_cookie_of(begun), ""))


def _keep(response: Response, begun: Login, secret: str) -> Response:
    name, address = _cookie_of(begun), f"{portal().address}/lti/"
    return set_cookie(response, name, secret, address, framed=True, seconds=LOGIN_SECONDS)
