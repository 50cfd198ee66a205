"""The list of assignments, and each one's page, handout and template."""

from datetime import timedelta
from tempfile import TemporaryFile
from zipfile import ZipFile

from flask import Blueprint, abort, g, render_template, send_file
from werkzeug import Response

from grader.gradebook import sessions
from grader.gradebook.offers import offers
from grader.gradebook.queue import JobQueue
from grader.policy.visibility import slip_days_left
from grader.web.headers import isolate
from grader.web.paging import ListPage
from grader.web.portal import materials
from grader.web.portal.access import open_to, visitor
from grader.web.portal.standing import Standing, standing_on
from grader.web.request_book import book

ATTEMPTS_A_PAGE = 10
KEY_LASTS = timedelta(days=30)

pages = Blueprint("assignments", __name__)


@pages.get("/")
def home() -> str:
    with book().database.transaction(write=False):
        standings = [Standing(name, offer) for name, offer in offers(book()).items()]
        standings.sort(key=_nearest_first)
        waiting = JobQueue(book()).lengths() if visitor().is_staff else {}
        slip_days = None if visitor().is_staff else slip_days_left(book(), visitor().student)
        return render_template(
            "home.html", standings=standings, waiting=waiting, slip_days=slip_days
        )


@pages.get("/a/<assignment>/")
def page(assignment: str) -> str:
    return assignment_page(assignment)


def assignment_page(assignment: str, problem: str = "") -> str:
    """`problem` is why the upload that was just sent was refused."""
    with book().database.transaction(write=False):
        standing = standing_on(assignment)
        page = ListPage(range(standing.attempts, 0, -1), ATTEMPTS_A_PAGE)
        return render_template(
            "assignment.html",
            standing=standing,
            attempts=standing.shown(page.rows),
            page=page,
            template=materials.template_folder(assignment).is_dir(),
            notebooks=materials.notebooks(assignment, standing.offer),
            problem=problem,
        )


@pages.get("/a/<assignment>/handout")
def handout(assignment: str) -> str:
    standing = standing_on(assignment)
    file = materials.handout_file(assignment) or abort(404, "This assignment has no handout.")
    return render_template("handout.html", standing=standing, handout=materials.handout_html(file))


@pages.get("/a/<assignment>/template.zip")
def template(assignment: str) -> Response:
    standing_on(assignment)
    paths = materials.template_files(assignment) or abort(404, "There is no template yet.")
    content = TemporaryFile()  # noqa: SIM115 - it may hold a data set, and the response closes it
    with ZipFile(content, "w", strict_timestamps=False) as archive:
        for name, path in paths.items():
            archive.write(path, f"{assignment}/{name}")
    content.seek(0)
    return send_file(content, as_attachment=True, download_name=f"{assignment}.zip")


# Beside the handout, so that its relative links and pictures work.
@pages.get("/a/<assignment>/<path:name>")
def template_file(assignment: str, name: str) -> Response:
    standing_on(assignment)
    path = materials.template_files(assignment).get(name) or abort(404, "There is no such page.")
    return isolate(send_file(path, as_attachment=True))


@pages.post("/a/<assignment>/key")
@open_to("students")
def new_key(assignment: str) -> str:
    """Show a submission key once. It takes the place of any earlier one."""
    standing = standing_on(assignment)
    with book().database.transaction():
        sessions.end_all(book(), visitor().student, "api")
        token = sessions.begin(book(), visitor(), "api", KEY_LASTS)
    notebooks = materials.notebooks(assignment, standing.offer)
    return render_template(
        "key.html", standing=standing, token=token, days=KEY_LASTS.days, notebooks=notebooks
    )


def _nearest_first(standing: Standing) -> tuple[bool, bool, float]:
    end = standing.due or standing.closes
    distance = abs((end - g.now).total_seconds()) if end else float("inf")
    return not standing.has_opened, standing.is_overdue, distance
