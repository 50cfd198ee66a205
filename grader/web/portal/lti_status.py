"""The staff's page on what has reached the LMS."""

from flask import Blueprint, render_template

from grader.gradebook.lti import LtiRecords
from grader.lms.lti.progress import progress_of
from grader.web.portal.access import open_to
from grader.web.request_book import book

pages = Blueprint("lti_status", __name__)


def framers() -> list[str]:
    """Return the origins that may show our pages in a frame."""
    courses = LtiRecords(book()).courses(connected=True).values()
    return sorted({each.origin for each in courses})


@pages.app_template_global()
def has_lms() -> bool:
    return bool(LtiRecords(book()).courses(connected=True))


@pages.get("/lti/")
@open_to("staff")
def page() -> str:
    records = LtiRecords(book())
    with book().database.transaction(write=False):
        courses = records.courses(connected=True).values()
        columns = [progress_of(book(), each) for each in records.columns()]
    return render_template("lti_status.html", courses=courses, columns=columns)
