"""The names and attributes of our cookies."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from werkzeug import Response


def cookie_name(out: Path, purpose: str) -> str:
    """Browsers share cookies between ports, so each gradebook has names of its own."""
    return f"grader-{purpose}-{hashlib.sha256(bytes(out)).hexdigest()[:8]}"


def set_cookie(
    response: Response,
    name: str,
    value: str,
    address: str,
    *,
    framed: bool,
    seconds: int | None = None,
) -> Response:
    """Set a cookie for the pages under `address`. An empty value deletes it.

    A `framed` one comes back inside another site's page, even with third-party cookies blocked.
    """
    parts = urlsplit(address)
    response.set_cookie(
        name,
        value,
        max_age=seconds if value else 0,
        path=parts.path or "/",
        httponly=True,
        secure=framed or parts.scheme == "https",
        samesite="None" if framed else "Lax",
        partitioned=framed,
    )
    return response


def in_frame() -> bool:
    """Say whether this page is inside an LMS's. Only a partitioned cookie comes back there."""
    return request.headers.get("Sec-Fetch-Dest") == "iframe"


class FrameAwareSession(SecureCookieSessionInterface):
    """Flask's cookie for passing messages, made to work in a frame too."""

    def get_cookie_partitioned(self, app: Flask) -> bool:
        return in_frame()

    def get_cookie_secure(self, app: Flask) -> bool:
        return in_frame() or super().get_cookie_secure(app)

    def get_cookie_samesite(self, app: Flask) -> str:
        return "None" if in_frame() else "Lax"
