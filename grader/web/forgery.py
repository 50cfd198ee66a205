"""Refusing forms that another site made a signed-in browser send."""

import hmac

from flask import abort, request


def form_token(sign_in_token: str) -> str:
    """Return the value that each form of this sign-in must carry as `form_token`."""
    return hmac.new(sign_in_token.encode(), b"form", "sha256").hexdigest()


def refuse_forged_form(expected_token: str) -> None:
    if request.method not in ("GET", "HEAD") and (
        request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
        or not is_secret(request.form.get("form_token", ""), expected_token)
    ):
        abort(403, "That form is from another site or an earlier sign-in. Reload its page.")


def is_secret(given: str, secret: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(given.encode(), secret.encode())
