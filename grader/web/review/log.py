"""The log of changes, from which each can be undone."""

from flask import Blueprint, abort, flash, g, render_template, request
from werkzeug import Response

from grader.gradebook.edits import Conflict
from grader.web.review import editing
from grader.web.review.overview import PAGE_SIZE
from grader.web.review.site import book, room

pages = Blueprint("log", __name__, url_prefix="/a/<assignment>/log")


@pages.get("")
def page() -> str:
    edits = (
        book()
        .edits(g.assignment)
        .newest(
            PAGE_SIZE + 1,
            before=min(abs(request.args.get("before", 0, type=int)), room().decisions.last_id + 1),
            who=request.args.get("who", ""),
            student=request.args.get("student", ""),
        )
    )
    return render_template("log.html", edits=edits[:PAGE_SIZE], more=len(edits) > PAGE_SIZE)


@pages.post("/<int(max=1000000000):number>/undo")
def undo(number: int) -> Response:
    log = book().edits(g.assignment)
    edit = log.get(number) or abort(404, "There is no such change.")
    editing.record(edit.subject, log.before(edit), f"Undid change {number} by {edit.who}.")
    flash(f"Change {number} is undone.")
    return editing.go_back()


def show_conflict(conflict: Conflict) -> tuple[str, int]:
    """Put the two decisions side by side. The form can be sent again, now knowingly."""
    fields = [(k, v) for k, v in request.form.items(multi=True) if k != "seen"]
    page = render_template(
        "conflict.html", theirs=conflict.theirs, fields=fields, back=editing.own_page("back")
    )
    return page, 409
