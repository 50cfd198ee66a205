"""The log of changes, from which each can be undone."""

from flask import Blueprint, abort, flash, g, render_template, request
from werkzeug import Response

from grader.gradebook.edits import Conflict, Edit, RubricValue
from grader.web.paging import ListPage
from grader.web.review.addresses import go_back
from grader.web.review.editing import Change, record
from grader.web.review.names import grade_named
from grader.web.review.site import room

pages = Blueprint("log", __name__, url_prefix="/a/<assignment>/log")


@pages.get("")
def page() -> str:
    decisions, who = room().decisions, request.args.get("who")
    edits = [edit for edit in reversed(decisions.log) if not who or edit.who == who]
    grade = grade_named(request.args["student"]) if request.args.get("student") else None
    if grade:
        shared = {*room().group_subjects(grade.student), *room().rubric_subjects(grade.student)}
        people = room().grading.people
        team = people.teammates(grade.student)
        edits = [
            e for e in edits if e.subject in shared or people.known_as(e.subject.student) in team
        ]
    return render_template(
        "log.html",
        page=ListPage(edits),
        only=grade,
        undone={edit.undoes for edit in decisions.log},
        can_undo=_can_undo,
    )


@pages.post("/<int:number>/undo")
def undo(number: int) -> Response:
    """Restore what stood before an edit. Undoing an undo redoes."""
    edit = next((each for each in room().decisions.log if each.id == number), None)
    if edit is None:
        abort(404, "There is no such change.")
    if _restores_outdated_value(edit):
        abort(400, "`questions.yaml` has changed that rubric item since. Set its value anew.")
    why = f"Undid change {number} by {edit.who}."
    record(Change(edit.subject, room().decisions.before(edit), why, undoes=number))
    flash(f"Change {number} is undone.")
    return go_back()


def show_conflict(conflict: Conflict) -> tuple[str, int]:
    """Put the decisions side by side. The form can be sent again, now knowingly."""
    page = render_template(
        "conflict.html",
        theirs=conflict.theirs,
        yours=g.attempted,
        fields=[(k, v) for k, v in request.form.items(multi=True) if k != "seen"],
    )
    return page, 409


def _can_undo(edit: Edit) -> bool:
    decisions = room().decisions
    is_last = edit in (decisions.in_force(edit.subject), decisions.newest(edit.subject))
    return is_last and not _restores_outdated_value(edit)


def _restores_outdated_value(edit: Edit) -> bool:
    restored = room().decisions.before(edit)
    return isinstance(restored, RubricValue) and not any(
        (item.name, entry.id, entry.points)
        == (edit.subject.item, edit.subject.target, restored.instead_of)
        for item in room().outline.items
        for entry in item.rubric
    )
