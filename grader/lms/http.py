"""HTTP to an LMS, with retries. The token is sent to no other address."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar
from urllib.parse import quote_plus, urlsplit

import msgspec
import requests
from urllib3.util import parse_url

from grader.errors import GraderError

T = TypeVar("T")
TIMEOUT_SECONDS = 60.0
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 120
TRIES = 5
TRIES_WHEN_THROTTLED = 10
MAX_LOST_IN_A_ROW = 5  # A pull or a push gives up after losing this many students' replies.
_ADDRESS_ADVICE = "The LMS's address should read like https://lms.example.edu."


class RequestRefused(GraderError):
    """The LMS said no to one request. Others may still succeed."""


class ReplyLost(GraderError):
    """No usable reply came, so the LMS may or may not have acted."""


class LmsConnection(requests.Session):
    """Every request, redirects included, passes through `send`."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__()
        self.url = url
        self.token = token
        self.auth = lambda request: request  # Else a password in ~/.netrc would displace the token.

    def is_own(self, url: str) -> bool:
        return _origin(url) == _origin(self.url)

    def without_token(self, text: str) -> str:
        """Return a server's message as one short line, with the token removed."""
        return " ".join(text.replace(self.token, "[token]").split())[:300]

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        if not self.is_own(url) and self._carries_token(request):
            raise GraderError(
                f"{self.url} pointed to {_origin(url)}, and the token goes to no other address. "
                "If that is your LMS's real address, configure that."
            )
        options["timeout"] = TIMEOUT_SECONDS
        for attempt in range(TRIES_WHEN_THROTTLED):
            try:
                reply = super().send(request, **options)
            except requests.exceptions.SSLError:
                raise GraderError(f"{_origin(url)}: its TLS certificate was refused.") from None
            except requests.RequestException as error:  # Its text may hold the token.
                raise ReplyLost(f"{_origin(url)}: no reply ({type(error).__name__}).") from None
            if reply.status_code >= 500:
                reply.close()
                raise ReplyLost(f"{_origin(url)}: HTTP {reply.status_code}.")
            if not _is_throttled(reply):
                return reply
            reply.close()
            pause(attempt, reply.headers.get("Retry-After", ""))
        raise GraderError(f"{self.url} keeps asking us to slow down. Try again later.")

    def download(self, url: str, size: int, headers: dict[str, str] | None = None) -> bytes:
        """Fetch a file, and check its size so that an error page is not taken for it."""
        with closing(self.get(url, headers=headers, stream=True)) as reply:
            if reply.status_code != 200:
                raise RequestRefused(f"HTTP {reply.status_code}")
            content = bytearray()
            try:
                for chunk in reply.iter_content(2**16):
                    content += chunk
                    if len(content) > size:
                        break
            except requests.RequestException:
                raise ReplyLost("the connection broke") from None
        if len(content) != size:
            raise RequestRefused(f"what came back is not the file of {size:,} bytes")
        return bytes(content)

    def _carries_token(self, request: requests.PreparedRequest) -> bool:
        body = request.body if isinstance(request.body, str | bytes) else ""
        sent = f"{request.url} {request.headers} {body!r}"
        return self.token in sent or quote_plus(self.token) in sent


def site_of(url: str) -> str:
    """Return the address without what follows it on a course's or an assignment's page."""
    url = url.strip() if "://" in url else f"https://{url.strip()}"
    try:
        requests.Request("GET", url).prepare()  # It checks the host and the port.
        parts = urlsplit(url)
    except ValueError:
        raise GraderError(_ADDRESS_ADVICE) from None
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if parts.username or not (parts.scheme == "https" or is_local):
        raise GraderError(_ADDRESS_ADVICE)
    path = parts.path + "/"
    for page in "/api/v1/", "/courses/", "/course/", "/mod/", "/my/", "/webservice/":
        path = path.partition(page)[0]
    return f"{parts.scheme}://{parts.netloc.lower()}{path.rstrip('/')}"


def patiently(request: Callable[[], T]) -> T:
    """Repeat a request that does no harm if it arrives twice."""
    for attempt in range(TRIES - 1):
        try:
            return request()
        except ReplyLost:
            pause(attempt)
    return request()


def pause(attempt: int, retry_after: str = "") -> None:
    asked = int(retry_after) if retry_after.isdecimal() else 0
    time.sleep(min(MAX_PAUSE_SECONDS, max(asked, FIRST_PAUSE_SECONDS * 2**attempt)))


def json_of(reply: requests.Response) -> Any:
    try:
        return msgspec.json.decode(reply.content.removeprefix(b"while(1);"))
    except ValueError:
        raise ReplyLost(
            f"{_origin(reply.url)}: the reply (HTTP {reply.status_code}) is a page, not data. "
            "Is the address right, and the site up?"
        ) from None


def typed(data: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        raise GraderError(f"The LMS's reply is not as documented: {error}.") from None


def _is_throttled(reply: requests.Response) -> bool:
    return reply.status_code == 429 or (
        reply.status_code == 403 and "Rate Limit Exceeded" in reply.text
    )


def _origin(url: str) -> str:
    """Return scheme, host and port, as the library that makes the connection parses them."""
    try:
        parts = parse_url(url)
    except ValueError:
        return "an invalid address"
    usual = {"https": 443, "http": 80}.get(parts.scheme or "")
    port = "" if parts.port in (None, usual) else f":{parts.port}"
    return f"{parts.scheme}://{parts.host}{port}"
