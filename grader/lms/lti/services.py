"""Asking an LMS for its roster and its grades, and sending it scores."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import requests
from msgspec import Struct

from grader.errors import GraderError
from grader.lms.http import LmsConnection, RequestRefused, json_of, typed
from grader.lms.lti import vocabulary
from grader.lms.lti.addresses import extended, secure_origin
from grader.lms.lti.members import LtiMember
from grader.lms.lti.tool_key import ToolKey
from grader.records.lti import Platform

_ASSERTION_SECONDS = 240


class LineItem(Struct, frozen=True, rename="camel"):
    id: str
    resource_id: str | None = None


class LmsResult(Struct, frozen=True, rename="camel"):
    """What a column holds for one student."""

    user_id: str | int
    result_score: float | None = None
    result_maximum: float | None = None
    comment: str | None = None


class _Members(Struct):
    members: list[LtiMember]


class _Granted(Struct):
    access_token: str
    expires_in: float = 3_600


class _AccessToken(NamedTuple):
    text: str
    renew_at: float


class _Service(NamedTuple):
    scope: str
    media_type: str  # Moodle takes no other.
    purpose: str  # For a message, after "would not".


_MEMBERS = _Service(
    vocabulary.MEMBERS_SCOPE, "lti-nrps.v2.membershipcontainer", "list the course's members"
)
_COLUMNS = _Service(vocabulary.COLUMNS_SCOPE, "lis.v2.lineitemcontainer", "list its grade columns")
_RESULTS = _Service(vocabulary.RESULTS_SCOPE, "lis.v2.resultcontainer", "show the grade it holds")
_SCORES = _Service(vocabulary.SCORES_SCOPE, "lis.v1.score", "take the grade")


class LtiServices:
    """Access tokens are kept here, for this one registration, and only in memory."""

    def __init__(self, platform: Platform, key: ToolKey) -> None:
        self._platform, self._key = platform, key
        self._tokens: dict[str, _AccessToken] = {}

    def members(self, url: str, **filters: str) -> list[LtiMember]:
        pages = self._pages(_MEMBERS, extended(url, **filters))
        listed = (each for page in pages for each in typed(page, _Members).members)
        return [each for each in listed if each.status == "Active"]

    def columns(self, url: str) -> list[LineItem]:
        return [each for page in self._pages(_COLUMNS, url) for each in typed(page, list[LineItem])]

    def result(self, column_url: str, user: str) -> LmsResult:
        pages = self._pages(_RESULTS, extended(column_url, "/results", user_id=user))
        listed = (each for page in pages for each in typed(page, list[LmsResult]))
        return next((each for each in listed if str(each.user_id) == user), LmsResult(user))

    def send_score(self, column_url: str, score: dict[str, Any]) -> None:
        url = extended(column_url, "/scores")
        self._call(_SCORES, url, url, score)

    def _pages(self, service: _Service, first: str) -> Iterator[Any]:
        # No `limit` is asked for: Moodle's links to further columns and results are broken.
        url, seen = first, set()
        while url:
            if url in seen:
                raise GraderError(f"{secure_origin(first)}: its pages go round in a circle.")
            seen.add(url)
            reply = self._call(service, first, url)
            yield json_of(reply)
            url = reply.links.get("next", {}).get("url", "")

    def _call(
        self, service: _Service, home: str, url: str, body: object = None
    ) -> requests.Response:
        """The token goes only to the site of `home`."""
        token = self._token(service)
        headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type" if body else "Accept": f"application/vnd.ims.{service.media_type}+json",
        }
        with LmsConnection(secure_origin(home), token) as connection:
            reply = connection.request("POST" if body else "GET", url, headers=headers, json=body)
        if reply.status_code == 401:
            self._tokens.pop(service.scope, None)
        return _accepted(reply, service.purpose)

    def _token(self, service: _Service) -> str:
        token = self._tokens.get(service.scope)
        if not token or token.renew_at < time.time():
            granted = self._ask_for_token(service)
            token = _AccessToken(granted.access_token, time.time() + granted.expires_in / 2)
            self._tokens[service.scope] = token
        return token.text

    def _ask_for_token(self, service: _Service) -> _Granted:
        us, url = self._platform.client_id, self._platform.token_url
        claims = {"iss": us, "sub": us, "aud": self._platform.audience or url}
        assertion = self._key.sign(claims, _ASSERTION_SECONDS)
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": assertion,
            "scope": service.scope,
        }
        with LmsConnection(secure_origin(url), assertion) as connection:
            reply = connection.post(url, form)
        advice = (
            f" Check that the tool is allowed to, and that the LMS can reach {vocabulary.KEYS_PATH}"
            " on the portal."
        )
        return typed(data_of(reply, service.purpose, advice), _Granted)


def data_of(reply: requests.Response, purpose: str, advice: str = "") -> Any:
    return json_of(_accepted(reply, purpose, advice))


def _accepted(reply: requests.Response, purpose: str, advice: str = "") -> requests.Response:
    if not reply.ok:  # Its body is left out, since it may quote what we sent.
        raise RequestRefused(f"The LMS would not {purpose} (HTTP {reply.status_code}).{advice}")
    return reply
