"""Connecting to the LMSs that have an API."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from grader.course.config import LmsSettings
from grader.errors import GraderError
from grader.lms.api import AssignmentApi
from grader.lms.canvas.api import CanvasApi
from grader.lms.choosing import GradedActivity, choose
from grader.lms.http import LmsConnection, site_of
from grader.lms.moodle.api import MoodleApi

APIS: dict[str, type[AssignmentApi]] = {"canvas": CanvasApi, "moodle": MoodleApi}


@contextmanager
def connected(
    lms: str, settings: LmsSettings, assignment: str, title: str
) -> Iterator[AssignmentApi]:
    """Find the LMS's assignment that stands for ours."""
    if not settings.url or not settings.course:
        raise GraderError(
            f"Say where the course is in {lms.title()}: give --url and --lms-course, or add to "
            "config.yaml\n  lms:\n    url: https://lms.example.edu\n    course: 1234"
        )
    variable = f"{lms.upper()}_TOKEN"
    token = os.environ.get(variable, "").strip()
    if not token or not (token.isascii() and token.isprintable()):
        raise GraderError(f"Put your {lms.title()} access token, and nothing else, in ${variable}.")
    site = site_of(settings.url)

    def pick(candidates: list[GradedActivity]) -> GradedActivity:
        where = f"{site}, course {settings.course}"
        wanted = settings.assignments.get(assignment)
        return choose(candidates, wanted, assignment, title, where=where, option="--lms-assignment")

    with LmsConnection(site, token) as connection:
        yield APIS[lms](connection, settings.course, pick)
