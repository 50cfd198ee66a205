"""One student's page."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple

from flask import Blueprint, abort, flash, g, render_template, request, send_file
from werkzeug import Response

from grader.gradebook.edits import Cleared, Comment, LineNote, Override, Subject
from grader.records.grade import Grade, LineComment
from grader.records.submission import Cell, Work
from grader.reports.words import counted
from grader.web.review import editing
from grader.web.review.marking import item_named
from grader.web.review.overview import in_order
from grader.web.review.site import book, room

pages = Blueprint("student", __name__, url_prefix="/a/<assignment>")

LONGEST_SHOWN = 150_000  # Characters on one page. The rest is a download away.


class Piece(NamedTuple):
    number: int
    place: str
    cell: Cell
    shown: str  # The start of its source.


@pages.get("/students/<student>")
def page(student: str) -> str:
    grade, grading = _grade(student), room().grading
    history = [grading.as_if_counted(student, n + 1) for n in range(grade.attempts)]
    number = request.args.get("attempt", grade.attempt, type=int)
    shown = history[number - 1] if number != grade.attempt and 0 < number <= len(history) else grade
    work = book().work(shown.work) if shown.work else Work()
    result = book().result(g.assignment, shown.work) if shown.work and shown.items else None
    queue = in_order(
        [each for each in room().grades.values() if each.needs_review or each is grade]
    )
    return render_template(
        "student.html",
        grade=grade,
        shown=shown,
        attempt=grading.counted(shown),
        history=history,
        work=work,
        pieces=_pieces(work),
        result=result,
        outcomes={outcome.name: outcome for outcome in result.outcomes} if result else {},
        flags=grading.flags(grade),
        following=queue[(queue.index(grade) + 1) % len(queue)],
        line_address=_line_address,
        line_edits={
            edit.subject.target: edit
            for edit in room().decisions.standing(student)
            if edit.subject.topic == "line"
        },
    )


@pages.get("/students/<student>/file")
def download(student: str) -> Response:
    key, place = request.args.get("work", ""), request.args.get("place", "")
    work = _work(student, key)
    files = {piece.place: piece.cell.source.encode() for piece in _pieces(work)} | work.files
    if place not in files:
        abort(404, "The work has no such file.")
    name = "".join(filter(str.isprintable, PurePosixPath(place).name))
    return send_file(BytesIO(files[place]), "application/octet-stream", True, name or "file")


@pages.post("/students/<student>/override")
def override(student: str) -> Response:
    out_of, decision = _grade(student).max_score, None
    if "remove" not in request.form:
        decision = Override(
            score=editing.number("score", 0, out_of),
            out_of=out_of,
            reason=editing.text("reason", needed="An override needs a reason."),
            work=editing.text("work") or None,
            waives_lateness="waive" in request.form,
        )
    editing.record(Subject("override", student), decision, decision.reason if decision else "")
    return editing.go_back()


@pages.post("/students/<student>/comment")
def comment(student: str) -> Response:
    text = editing.text("comment")
    editing.record(Subject("comment", _grade(student).student), Comment(text) if text else None)
    return editing.go_back()


@pages.post("/students/<student>/line")
def comment_on_line(student: str) -> Response:
    key, place, text = editing.text("work"), request.form["place"], editing.text("comment")
    cells = {piece.place: piece.cell for piece in _pieces(_work(student, key))}
    lines = cells[place].source.split("\n") if place in cells else []
    line = int(editing.number("line", 1, len(lines)))
    note = LineNote(LineComment(place, line, lines[line - 1].rstrip(), text), key) if text else None
    editing.record(Subject("line", student, "", _line_address(key, place, line)), note)
    return editing.go_back()


@pages.post("/students/<student>/items/<name>")
def mark_alone(student: str, name: str) -> Response:
    editing.record_mark(Subject("exception", _grade(student).student, name), item_named(name))
    return editing.go_back()


@pages.post("/clear")
def clear() -> Response:
    """Clear one flag for one student or many. Each flag is its own subject, so none conflict."""
    flag, why = request.form["flag"], editing.text("reason") or "Looked at it; the score stands."
    seen = list(zip(request.form.getlist("student"), request.form.getlist("work"), strict=False))
    log = book().edits(g.assignment)
    with book().database.transaction():
        for student, work in seen:
            subject = Subject("cleared", _grade(student).student, "", flag)
            last = max((edit.id for edit in log.history(subject)), default=0)
            log.add(subject, Cleared(flag, work), who=g.who, why=why, seen=last)
    flash(f"Cleared for {counted(len(seen), 'student')}.")
    return editing.go_back()


def _grade(student: str) -> Grade:
    return room().grades.get(student) or abort(404, "There is no such student.")


def _work(student: str, key: str) -> Work:
    if all(attempt.work != key for attempt in room().grading.history(student)):
        abort(404, "The student has no such attempt.")
    return book().work(key)


def _line_address(work: str, place: str, line: int) -> str:
    return f"{work}:{place}:{line}"


def _pieces(work: Work) -> list[Piece]:
    cells = [
        (f"cell {number}" if work.is_notebook else work.main, cell)
        for number, cell in enumerate(work.cells, 1)
    ]
    for name, content in work.files.items():
        if name.endswith((".py", ".md")):
            source = content.decode(errors="replace")
            cells.append((name, Cell("code" if name.endswith(".py") else "markdown", source)))
    pieces, left = [], LONGEST_SHOWN
    for number, (place, cell) in enumerate(cells, 1):
        pieces.append(Piece(number, place, cell, cell.source[: max(left, 0)]))
        left -= len(cell.source)
    return pieces
