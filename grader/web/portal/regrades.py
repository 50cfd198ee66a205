"""Asking for one exercise to be looked at again."""

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from grader.gradebook.regrade_requests import RegradeRequest, RegradeRequests
from grader.records.grade import ItemScore
from grader.web.portal import limits
from grader.web.portal.access import open_to, visitor
from grader.web.portal.standing import Standing, standing_on
from grader.web.request_book import book

pages = Blueprint("regrades", __name__)


def requests_of(standing: Standing) -> list[RegradeRequest]:
    """A TA's answer may tell whether a guess was right, so none is shown before the release."""
    if not standing.outline.answers_released:
        return []
    return RegradeRequests(book(), standing.name).made_by(standing.ids)


def open_to_regrade(standing: Standing, requests: list[RegradeRequest]) -> list[ItemScore]:
    """Return the marked items with no request waiting, and with requests to spare."""
    if not (standing.report and standing.report.answers_released):
        return []
    asked, waiting = [r.item for r in requests], {r.item for r in requests if r.answer is None}
    return [
        each
        for each in standing.report.grade.items
        if not (each.pending or each.item.name in waiting)
        and asked.count(each.item.name) < limits.REGRADE_REQUESTS
    ]


@pages.post("/a/<assignment>/regrade")
@open_to("students")
def ask(assignment: str) -> Response:
    name = request.form.get("item", "")
    reason = request.form.get("reason", "").replace("\r\n", "\n").strip()
    with book().database.transaction():
        standing = standing_on(assignment)
        if not (standing.report and standing.report.answers_released):
            abort(403, "You can ask for a regrade once the marks are released.")
        if not 0 < len(reason) <= limits.LONGEST_REASON:
            abort(400, f"Say what was missed, in at most {limits.LONGEST_REASON:,} characters.")
        items = {each.item.name: each for each in open_to_regrade(standing, requests_of(standing))}
        if name not in items:
            abort(
                409,
                "Choose a marked exercise that has no request waiting. "
                f"Each can be asked about {limits.REGRADE_REQUESTS} times.",
            )
        RegradeRequests(book(), assignment).ask(visitor().student, name, reason, items[name].score)
    number = standing.report.grade.attempt
    return redirect(
        url_for("attempts.page", assignment=assignment, number=number, _anchor="regrades"), 303
    )
