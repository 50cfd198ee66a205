"""Reading what a TA typed into a form."""

import hashlib
import re

from flask import abort, flash, g, request
from werkzeug import Response

from grader.gradebook.edits import Mark
from grader.policy.marks import BY_HAND
from grader.records.outline import Item
from grader.web.review.site import site

LONGEST_TEXT = 5_000
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)")
_PERHAPS_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def text(field: str, *, needed: str = "") -> str:
    """Return what was typed. `needed` is the complaint if it may not be left empty."""
    value = request.form.get(field, "").replace("\r\n", "\n").strip()
    if len(value) > LONGEST_TEXT:
        abort(400, f"The {field} is longer than the limit of {LONGEST_TEXT} characters.")
    if needed and not value:
        abort(400, needed)
    return value


def number(typed: str, what: str, lowest: float, highest: float) -> float:
    """Read a number with a decimal point or a decimal comma."""
    typed = typed.strip().replace("\N{MINUS SIGN}", "-")
    if _PERHAPS_THOUSANDS.fullmatch(typed):
        abort(400, f"The comma in {typed} may mark decimals or thousands. Write it without one.")
    value = float(typed.replace(",", ".")) if _NUMBER.fullmatch(typed) else None
    if value is None or not lowest <= value <= highest:
        abort(400, f"The {what} should be a number from {lowest:g} to {highest:g}.")
    return round(value, 2)


def mark(item: Item) -> Mark | None:
    """Return the mark in the form, or None if the TA chose to remove it."""
    if "remove" in request.form:
        return None
    ticked, points = request.form.getlist("rubric"), text("points")
    given = Mark(
        rubric=tuple(entry.id for entry in item.rubric if entry.id in ticked),
        points=number(points, "points", -item.points, item.points) if points else 0.0,
        comment=text("comment"),
        group=text("group", needed="The form names no answer. Reload its page."),
        out_of=item.points,
    )
    if set(ticked) - {"", *given.rubric}:
        abort(400, "A rubric item that you ticked no longer exists.")
    if item.rubric and (not (ticked or points) or ("" in ticked and given.rubric)):
        abort(400, 'Tick what applies, or "None of these" alone.')
    if item.kind in BY_HAND and not (item.rubric or points):
        abort(400, "Give the points, even if they are 0.")
    if given.points and not item.rubric and not given.comment:
        abort(400, "Say in the comment why the points change.")
    return given


def draft_key(about: tuple[str, ...] = ()) -> str:
    """Return the name under which the browser keeps this TA's unsaved text for one form.

    With no form named, return what all of their names in this assignment start with.
    """
    parts = (site().out, g.who, g.assignment), about
    return "".join(hashlib.sha256(repr(part).encode()).hexdigest()[:12] for part in parts if part)


def confirm_saved(response: Response) -> Response:
    """Have the next page tell the browser that it can drop a draft. Only success redirects."""
    if request.method == "POST" and response.status_code == 303 and "draft" in request.form:
        flash(request.form["draft"][:24], "saved")
    return response
