"""Turning a submitted form into an entry of the log."""

import math

from flask import abort, g, redirect, request, url_for
from werkzeug import Response

from grader.gradebook.edits import Decision, Mark, Subject
from grader.policy.marks import BY_HAND
from grader.records.outline import Item
from grader.web.review.site import book, room
from grader.web.review.wording import describe

LONGEST_TEXT = 5_000


def text(field: str, *, needed: str = "") -> str:
    """Return what was typed. `needed` is the complaint if it may not be left empty."""
    value = request.form.get(field, "").replace("\r\n", "\n").strip()
    if len(value) > LONGEST_TEXT:
        abort(400, f"The {field} is longer than the limit of {LONGEST_TEXT} characters.")
    if needed and not value:
        abort(400, needed)
    return value


def number(field: str, lowest: float, highest: float) -> float:
    try:
        value = float(text(field).replace(",", "."))
    except ValueError:
        value = math.nan
    if not lowest <= value <= highest:
        abort(400, f"The {field} should be a number from {lowest:g} to {highest:g}.")
    return round(value, 2)


def record(subject: Subject, decision: Decision, why: str = "") -> None:
    """Log the decision, unless someone has changed its subject since the form was shown."""
    seen = request.form.get("seen", 0, type=int)
    if decision is None and not seen:
        return
    g.attempted = decision
    why = why or describe(room(), subject, decision)
    book().edits(g.assignment).add(subject, decision, who=g.who, why=why, seen=seen)


def record_mark(subject: Subject, item: Item) -> None:
    if "remove" in request.form:
        record(subject, None)
        return
    ticked = request.form.getlist("rubric")
    mark = Mark(
        rubric=tuple(entry.id for entry in item.rubric if entry.id in ticked),
        points=number("points", -item.points, item.points) if text("points") else 0.0,
        comment=text("comment"),
        group=text("group", needed="The form names no answer. Reload its page."),
    )
    if item.rubric and not (ticked or text("points")):
        abort(400, 'Tick what applies, or "None of these".')
    if item.kind in BY_HAND and not (item.rubric or text("points")):
        abort(400, "Give the points, even if they are 0.")
    if mark.points and not item.rubric and not mark.comment:
        abort(400, "Say in the comment why the points change.")
    record(subject, mark, mark.comment)


def own_page(field: str) -> str:
    """Return the address in a form's field, if it is one of ours."""
    address = request.form.get(field, "")
    home = url_for("overview.assignments")
    is_ours = address.isprintable() and address.startswith((f"{home}a/", f"{home}team"))
    return address if is_ours else home


def go_back() -> Response:
    return redirect(own_page("back"), 303)
