"""The names and attributes of our cookies."""

import hashlib
from pathlib import Path

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface


def cookie_name(out: Path, purpose: str) -> str:
    """Browsers share cookies between ports, so each gradebook has names of its own."""
    return f"grader-{purpose}-{hashlib.sha256(bytes(out)).hexdigest()[:8]}"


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
