"""Building the site's addresses, and following only its own."""

from typing import Any
from urllib.parse import quote, urlencode

from flask import current_app, g, redirect, request, url_for
from werkzeug import Response

from grader.web.review.names import PERSONAL_PARAMETERS, handle


def take_assignment(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.assignment = values.pop("assignment", None) if values else None


def complete(endpoint: str, values: dict[str, Any]) -> None:
    """Give every address its assignment, and handles in place of ids while names are hidden."""
    if current_app.url_map.is_endpoint_expecting(endpoint, "assignment"):
        values.setdefault("assignment", g.assignment)
    values.update(_with_handles(values))


def keep_ids_out() -> Response | None:
    """Send a TA who has hidden names from an address with an id to the same page without it."""
    path, query = request.view_args or {}, request.args.to_dict()
    if request.method != "GET" or (path, query) == (_with_handles(path), _with_handles(query)):
        return None
    return redirect(url_for(request.endpoint or "", **path) + _query(query), 303)


def here(**changes: object) -> str:
    """Return this page's address, with some of its query changed. None removes a key."""
    return quote(request.script_root + request.path) + _query(request.args.to_dict() | changes)


def way_back() -> str:
    """Return the page that sent this request's form, if it is one of ours, or else the first."""
    address = request.form.get("back", "")
    home = url_for("overview.assignments")
    is_ours = address.isprintable() and address.startswith((f"{home}a/", f"{home}team"))
    return address if is_ours else home


def go_back() -> Response:
    return redirect(way_back(), 303)


def _query(values: dict[str, Any]) -> str:
    query = urlencode({key: value for key, value in _with_handles(values).items() if value})
    return f"?{query}" if query else ""


def _with_handles(values: dict[str, Any]) -> dict[str, Any]:
    return values | {key: handle(values[key]) for key in PERSONAL_PARAMETERS if values.get(key)}
