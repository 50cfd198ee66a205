"""The pages that show what is left to do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from flask import Blueprint, g, render_template, request
from werkzeug import Response

from grader.records.grade import Grade
from grader.web.review.access import remember
from grader.web.review.classroom import Classroom
from grader.web.review.editing import go_back
from grader.web.review.site import book, room, site
from grader.web.review.wording import called

pages = Blueprint("overview", __name__)

T = TypeVar("T")
PAGE_SIZE = 100
FILTERS: dict[str, tuple[str, Callable[[Grade], object]]] = {
    "": ("All", lambda grade: True),
    "review": ("Needs a look", lambda grade: grade.needs_review),
    "pending": ("To mark", lambda grade: grade.pending),
    "late": ("Late", lambda grade: grade.late),
    "overridden": ("Overridden", lambda grade: grade.override),
    "absent": ("Not submitted", lambda grade: grade.state == "absent"),
    "excused": ("Excused", lambda grade: grade.excused),
}


class Page(Generic[T]):
    """The part of a long list that the address asks for."""

    def __init__(self, everything: Sequence[T]) -> None:
        self.total = len(everything)
        self.last = max(1, -(-self.total // PAGE_SIZE))
        self.number = min(max(request.args.get("page", 1, type=int), 1), self.last)
        self.skipped = (self.number - 1) * PAGE_SIZE
        self.rows = everything[self.skipped : self.skipped + PAGE_SIZE]


class Headcount(NamedTuple):
    submitted: int
    absent: int
    to_look_at: int
    to_mark: int
    finished: int


def standing(classroom: Classroom) -> Headcount:
    grades = [grade for grade in classroom.grades.values() if grade.state != "absent"]
    to_look_at = {grade.student for grade in grades if grade.needs_review}
    to_mark = {grade.student for grade in grades if grade.pending}
    absent, finished = len(classroom.grades) - len(grades), len(grades) - len(to_look_at | to_mark)
    return Headcount(len(grades), absent, len(to_look_at), len(to_mark), finished)


def in_order(grades: list[Grade]) -> list[Grade]:
    """Sort by what the page calls each student, so that the order gives no hidden name away."""
    return sorted(grades, key=lambda grade: (called(grade).casefold(), grade.student))


@pages.get("/")
def assignments() -> str:
    rooms = [site().classrooms.current(book(), name) for name in book().assignments()]
    return render_template("assignments.html", rows=[(r.outline, standing(r)) for r in rooms])


@pages.get("/a/<assignment>/")
def queue() -> str:
    by_reason = defaultdict(list)
    for grade in in_order([grade for grade in room().grades.values() if grade.needs_review]):
        for reason in grade.reasons:
            by_reason[reason].append(grade)
    by_ta: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for edit in room().decisions.standing():
        is_mark = edit.subject.topic in ("group", "exception")
        by_ta[edit.who][edit.subject.item if is_mark else ""] += 1
    return render_template(
        "queue.html",
        standing=standing(room()),
        reasons=Page(sorted(by_reason.items(), key=lambda entry: -len(entry[1]))),
        progress=[room().progress(item) for item in room().outline.items],
        by_ta=sorted(by_ta.items()),
        warnings=room().grading.warnings(),
    )


@pages.get("/a/<assignment>/students")
def students() -> str:
    words, reason = request.args.get("q", "").casefold().split(), request.args.get("reason")
    found = [
        grade
        for grade in room().grades.values()
        if (not reason or reason in grade.reasons) and (not words or _mentions(grade, words))
    ]
    counts = {key: sum(1 for each in found if test(each)) for key, (_, test) in FILTERS.items()}
    _, wanted = FILTERS.get(request.args.get("show", ""), FILTERS[""])
    found = in_order([grade for grade in found if wanted(grade)])
    if request.args.get("sort") == "score":
        found.sort(key=lambda grade: -1 if grade.score is None else grade.score)
    clearable = any(reason in room().grading.flags(grade) for grade in found[:1])
    return render_template(
        "students.html",
        page=Page(found),
        filters=FILTERS,
        counts=counts,
        reason=reason,
        clearable=clearable,
    )


@pages.post("/names")
def toggle_names() -> Response:
    return remember(go_back(), "names", "" if g.hide_names else "hidden")


def _mentions(grade: Grade, words: list[str]) -> bool:
    mistakes = [each.outcome.mistake for each in grade.items if each.outcome.mistake]
    about = [called(grade), "" if g.hide_names else grade.student, *grade.reasons, *mistakes]
    text = " ".join(about).casefold()
    return all(word in text for word in words)
