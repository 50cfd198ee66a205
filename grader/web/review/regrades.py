"""Students' regrade requests, as TAs see and answer them."""

from flask import Blueprint, abort, flash, g
from werkzeug import Response

from grader.gradebook.regrade_requests import RegradeRequest, RegradeRequests
from grader.records.grade import Grade
from grader.web.request_book import book
from grader.web.review import forms
from grader.web.review.addresses import go_back
from grader.web.review.site import room

pages = Blueprint("regrades", __name__, url_prefix="/a/<assignment>")


def unanswered() -> list[tuple[RegradeRequest, Grade]]:
    known_as, grades = room().grading.people.known_as, room().grades
    waiting = RegradeRequests(book(), g.assignment).unanswered()
    return [(each, grade) for each in waiting if (grade := grades.get(known_as(each.student)))]


def requests_by(grade: Grade) -> list[RegradeRequest]:
    """Return those of the student's whole team, as the portal shows them."""
    team = room().grading.people.teammates(grade.student)
    ids = [each for member in team for each in room().ids_of(member)]
    return RegradeRequests(book(), g.assignment).made_by(ids)


@pages.post("/regrades/<int(max=999999999):number>")
def answer(number: int) -> Response:
    text = forms.text("answer", needed="Write the answer that the student will read.")
    if not RegradeRequests(book(), g.assignment).answer(number, text, g.who):
        abort(409, "That request is no longer open. Someone may have just answered it.")
    flash("The student can now read your answer.")
    return go_back()
