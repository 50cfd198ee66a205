"""Sending an attempt from the browser, and reading its receipt and report."""

from io import BytesIO
from pathlib import PurePosixPath

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from grader.gradebook.uploads import files_of, receipt_numbered
from grader.reports.sections import sections_of
from grader.web.headers import isolate
from grader.web.portal.access import open_to
from grader.web.portal.assignments import assignment_page
from grader.web.portal.errors import wants_json
from grader.web.portal.receiving import receive, zipped
from grader.web.portal.regrades import open_to_regrade, requests_of
from grader.web.portal.standing import standing_on
from grader.web.request_book import book

pages = Blueprint("attempts", __name__)


@pages.post("/a/<assignment>/attempts")
@open_to("students", upload=True)
def submit(assignment: str) -> Response | dict[str, str] | tuple[str, int]:
    try:
        address = url_for(".by_receipt", number=receive(assignment).id)
    except HTTPException as refusal:
        if wants_json() or refusal.code not in (400, 422):
            raise
        return assignment_page(assignment, refusal.description or ""), refusal.code
    return {"url": address} if wants_json() else redirect(address, 303)


@pages.get("/receipts/<number>")
@open_to("students")
def by_receipt(number: str) -> Response:
    receipt = receipt_numbered(book(), number)
    if not (receipt and (position := standing_on(receipt.assignment).number_of(receipt))):
        abort(404, "You have no such attempt.")
    return redirect(url_for(".page", assignment=receipt.assignment, number=position), 303)


@pages.get("/a/<assignment>/attempts/<int:number>")
@open_to("students")
def page(assignment: str, number: int) -> Response | str:
    """With `?after=STAGE`, the reply is empty for as long as the attempt is at that stage."""
    with book().database.transaction(write=False):
        standing = standing_on(assignment)
        attempt = standing.attempt(number)
        if request.args.get("after") == attempt.stage:
            return Response(status=204)
        requests = requests_of(standing)
    return render_template(
        "attempt.html",
        layout="base.html",
        standing=standing,
        attempt=attempt,
        report=attempt.report,
        grade=attempt.report.grade,
        sections=sections_of(attempt.report.grade),
        staff=False,
        requests=requests,
        open_to_regrade=open_to_regrade(standing, requests),
    )


@pages.get("/a/<assignment>/attempts/<int:number>/upload")
@open_to("students")
def upload(assignment: str, number: int) -> Response:
    receipt = standing_on(assignment).attempt(number).receipt
    files = files_of(book(), receipt or abort(404, "This attempt did not come by the portal."))
    name, content = PurePosixPath(files[0].path).name, files[0].content
    if files[1:]:
        name, content = f"{assignment}-attempt-{number}.zip", zipped(files)
    return isolate(send_file(BytesIO(content), "application/octet-stream", True, name))
