"""One student's page."""

from io import BytesIO
from pathlib import PurePosixPath

from flask import Blueprint, abort, flash, g, render_template, request, send_file
from werkzeug import Response

from grader.gradebook.edits import Cleared, Comment, LineNote, Override, Subject
from grader.records.grade import Grade, LineComment
from grader.reports.words import counted
from grader.web.headers import isolate
from grader.web.request_book import book
from grader.web.review import forms
from grader.web.review.addresses import go_back
from grader.web.review.editing import Change, record
from grader.web.review.marking import item_named
from grader.web.review.names import grade_named, in_order, resolve
from grader.web.review.site import room
from grader.web.review.work import ShownWork, safe_type

pages = Blueprint("student", __name__, url_prefix="/a/<assignment>")


@pages.get("/students/<student>")
def page(student: str) -> str:
    grade, grading = grade_named(student), room().grading
    history = _attempts(grade)
    number = request.args.get("attempt", grade.attempt, type=int)
    shown = history[number - 1] if number != grade.attempt and 0 < number <= len(history) else grade
    work = ShownWork(shown)
    result = book().result(g.assignment, shown.work) if shown.work and shown.items else None
    result = work.mask(result)
    others = (e for e in room().grades.values() if e.needs_review and e.student != grade.student)
    queue = in_order([grade, *others])
    return render_template(
        "student.html",
        grade=grade,
        shown=shown,
        attempt=grading.counted(shown),
        history=history,
        work=work,
        pieces=work.pieces(),
        result=result,
        outcomes={outcome.name: outcome for outcome in result.outcomes} if result else {},
        flags=grading.flags(grade),
        following=queue[(queue.index(grade) + 1) % len(queue)],
        line_address=_line_address,
        line_edits={
            edit.subject.target: edit
            for edit in room().decisions.standing(grade.student)
            if edit.subject.topic == "line"
        },
    )


@pages.get("/students/<student>/file")
def file(student: str) -> Response:
    """Send a PDF or a picture for the browser to show, and anything else as a download."""
    work = _work(grade_named(student), request.args.get("work", ""))
    files = {place: cell.source.encode() for place, cell in work.cells().items()} | work.work.files
    place = resolve(request.args.get("place"), files) or abort(404, "The work has no such file.")
    name = "".join(filter(str.isprintable, PurePosixPath(work.title_of(place)).name)) or "file"
    kind = safe_type(files[place])
    content = BytesIO(files[place])
    return isolate(send_file(content, kind or "application/octet-stream", not kind, name))


@pages.post("/students/<student>/override")
def override(student: str) -> Response:
    grade, decision = grade_named(student), None
    if "remove" not in request.form:
        decision = Override(
            score=forms.number(forms.text("score"), "score", 0, grade.max_score),
            out_of=grade.max_score,
            reason=forms.text("reason", needed="An override needs a reason."),
            work=forms.text("work") or None,
            waives_lateness="waive" in request.form,
        )
    record(
        Change(Subject("override", grade.student), decision, decision.reason if decision else "")
    )
    return go_back()


@pages.post("/students/<student>/comment")
def comment(student: str) -> Response:
    subject, text = Subject("comment", grade_named(student).student), forms.text("comment")
    record(Change(subject, Comment(text) if text else None))
    return go_back()


@pages.post("/students/<student>/line")
def comment_on_line(student: str) -> Response:
    grade, key, text = grade_named(student), forms.text("work"), forms.text("comment")
    cells = _work(grade, key).cells()
    place = resolve(request.form["place"], cells) or abort(404, "The work has no such file.")
    lines = cells[place].source.split("\n")
    line = int(forms.number(forms.text("line"), "line", 1, len(lines)))
    note = LineNote(LineComment(place, line, lines[line - 1].rstrip(), text), key) if text else None
    record(Change(Subject("line", grade.student, "", _line_address(key, place, line)), note))
    return go_back()


@pages.post("/students/<student>/items/<name>")
def mark_alone(student: str, name: str) -> Response:
    subject = Subject("exception", grade_named(student).student, name)
    mark = forms.mark(item_named(name))
    record(Change(subject, mark, mark.comment if mark else ""))
    return go_back()


@pages.post("/clear")
def clear() -> Response:
    """Clear one flag for one student or many."""
    why, changes = forms.text("reason") or "Looked at it; the score stands.", []
    students, works = request.form.getlist("student"), request.form.getlist("work")
    for grade, work in zip(map(grade_named, students), works, strict=False):
        # Someone else may have cleared it meanwhile. This TA's reason is logged all the same.
        edits = room().decisions.standing(grade.student)
        cleared = [edit.subject.target for edit in edits if edit.subject.topic == "cleared"]
        if flag := resolve(request.form["flag"], [*grade.reasons, *cleared]):
            changes.append(
                Change(Subject("cleared", grade.student, "", flag), Cleared(flag, work), why)
            )
    if not changes:
        abort(404, "The work no longer has that flag.")
    record(*changes)
    flash(f"Cleared for {counted(len(changes), 'student')}.")
    return go_back()


def _attempts(grade: Grade) -> list[Grade]:
    return [room().grading.as_if_counted(grade.student, n + 1) for n in range(grade.attempts)]


def _work(grade: Grade, key: str) -> ShownWork:
    found = next((each for each in _attempts(grade) if each.work == key), None)
    return ShownWork(found or abort(404, "The student has no such attempt."))


def _line_address(work: str, place: str, line: int) -> str:
    return f"{work}:{place}:{line}"
