"""The headers that keep a page from loading, running or leaking anything that is not ours."""

from collections.abc import Sequence

from werkzeug import Response

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protect(
    response: Response, framers: Sequence[str] = (), also: str = "", form_target: str = "'self'"
) -> Response:
    """`framers` are the origins that may frame the page, and `also` is more of its policy."""
    ancestors = " ".join(framers) or "'none'"
    policy = filter(
        None, [_POLICY, f"form-action {form_target}", f"frame-ancestors {ancestors}", also]
    )
    response.headers.add("Content-Security-Policy", "; ".join(policy))
    response.headers.remove("Cache-Control")  # Flask sets its own for files.
    response.headers.extend(_HEADERS)
    return response


def isolate(response: Response) -> Response:
    """Keep a file that we were sent from running scripts, should a browser take it for a page."""
    response.headers.add("Content-Security-Policy", "sandbox")
    return response
