"""The pages that show what is left to do."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from flask import Blueprint, g, render_template, request

from grader.gradebook.regrade_requests import RegradeRequests
from grader.records.grade import Grade
from grader.web.paging import ListPage
from grader.web.request_book import book
from grader.web.review.classroom import Classroom
from grader.web.review.names import called, in_order, resolve
from grader.web.review.site import room, site

pages = Blueprint("overview", __name__)

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_LATIN_LETTER = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})\b")

FILTERS: dict[str, tuple[str, Callable[[Grade], object]]] = {
    "": ("All", lambda grade: True),
    "review": ("Needs a look", lambda grade: grade.needs_review),
    "pending": ("To mark", lambda grade: grade.pending),
    "late": ("Late", lambda grade: grade.late),
    "overridden": ("Overridden", lambda grade: grade.override),
    "absent": ("Not submitted", lambda grade: grade.state == "absent"),
    "excused": ("Excused", lambda grade: grade.excused),
}


class Headcount(NamedTuple):
    submitted: int
    absent: int
    to_look_at: int
    to_mark: int
    finished: int


def headcount(classroom: Classroom) -> Headcount:
    grades = [grade for grade in classroom.grades.values() if grade.state != "absent"]
    to_look_at = {grade.student for grade in grades if grade.needs_review}
    to_mark = {grade.student for grade in grades if grade.pending}
    absent, finished = len(classroom.grades) - len(grades), len(grades) - len(to_look_at | to_mark)
    return Headcount(len(grades), absent, len(to_look_at), len(to_mark), finished)


@pages.get("/")
def assignments() -> str:
    rooms = [site().classrooms.current(book(), name) for name in book().assignments()]
    asked = {r.outline.name: RegradeRequests(book(), r.outline.name).unanswered() for r in rooms}
    rows = [(each.outline, headcount(each)) for each in rooms]
    return render_template("assignments.html", rows=rows, asked=asked)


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
        standing=headcount(room()),
        reasons=ListPage(sorted(by_reason.items(), key=lambda entry: -len(entry[1]))),
        progress=[room().progress(item) for item in room().outline.items],
        by_ta=sorted(by_ta.items()),
        stranded=room().stranded_marks(),
        warnings=room().grading.warnings(),
    )


@pages.get("/a/<assignment>/students")
def students() -> str:
    words = _folded(request.args.get("q", "")).split()
    if reason := request.args.get("reason"):
        reasons = {each for grade in room().grades.values() for each in grade.reasons}
        reason = resolve(reason, reasons) or reason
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
        page=ListPage(found),
        filters=FILTERS,
        counts=counts,
        reason=reason,
        clearable=clearable,
    )


def _mentions(grade: Grade, words: list[str]) -> bool:
    mistakes = [each.outcome.mistake for each in grade.items if each.outcome.mistake]
    ids, flags = room().ids_of(grade.student), _folded(" ".join(grade.reasons))
    if g.hide_names:  # A flag may quote a file that bears the student's name.
        names = _folded(" ".join([*ids, grade.sender.name or ""]).replace(",", " ")).split()
        for name in filter(lambda each: len(each) > 2, names):
            flags = flags.replace(name, " ")
    shown_ids = () if g.hide_names else (*ids, *grade.sender.lms.values())
    text = _folded(" ".join([called(grade), *shown_ids, *mistakes])) + f" {flags}"
    return all(word in text for word in words)


def _folded(text: str) -> str:
    """Return the text as it is typed in a hurry: with no case, accents, strokes or apostrophes."""
    return "".join(map(_plain, unicodedata.normalize("NFKD", text.casefold())))


@cache
def _plain(character: str) -> str:
    if unicodedata.combining(character) or character in _APOSTROPHES:
        return ""
    latin = _LATIN_LETTER.match(unicodedata.name(character, ""))  # Ł and ø do not decompose.
    return latin[1].lower() if latin else character
