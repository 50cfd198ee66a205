"""What the requests to one server share."""

import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from flask import abort, current_app, g
from werkzeug import Response

from grader.gradebook.edits import Subject
from grader.gradebook.tokens import new_token
from grader.similarity.pairs import Similarity
from grader.web.request_book import book
from grader.web.review.classroom import Classroom, Classrooms
from grader.web.review.course_watch import CourseWatch

LOOKING_SECONDS = 120


class Presence:
    """The group that each TA last opened, so that two are not sent to the same one."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, Subject, float]] = {}

    def arrive(self, who: str, group: Subject) -> None:
        self._seen[who] = g.assignment, group, time.monotonic()

    def others(self, who: str) -> dict[Subject, str]:
        since = time.monotonic() - LOOKING_SECONDS
        return {
            group: name
            for name, (assignment, group, at) in list(self._seen.items())
            if name != who and assignment == g.assignment and at > since
        }


class Reviewer(NamedTuple):
    name: str
    is_owner: bool  # Only an owner makes and revokes links.
    token: str  # Of this sign-in.


class Host(Protocol):
    """An application that review is mounted in, and that signs its staff in."""

    def reviewer(self) -> Reviewer | None: ...

    def sign_out(self, response: Response) -> Response: ...

    def framers(self) -> list[str]:
        """Return the origins that may show the pages in a frame."""


@dataclass
class Site:
    out: Path
    owner: str  # Who started the server. Their link lasts as long as it runs.
    address: str  # As a TA's browser reaches it, with no final slash.
    owner_token: str = field(default_factory=new_token)
    classrooms: Classrooms = field(default_factory=Classrooms)
    course: CourseWatch = field(default_factory=CourseWatch)
    presence: Presence = field(default_factory=Presence)
    # By assignment: the revision compared, and the pairs found.
    comparisons: dict[str, tuple[int | None, Future[Similarity]]] = field(default_factory=dict)
    # New links that are not shown yet, by who made them and then by whom they are for.
    links_to_show: dict[str, dict[str, str]] = field(default_factory=dict)
    publishing_problem: str | None = None
    host: Host | None = None


def sign_in_link(address: str, token: str) -> str:
    return f"{address}/sign-in/{token}"


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def room() -> Classroom:
    """Return the classroom of the assignment in this request's address."""
    return g.get("room") or fresh_room()


def fresh_room() -> Classroom:
    """Return that classroom with every edit so far, this request's own included."""
    if g.assignment not in book().assignments():
        abort(404, "There is no such assignment.")
    # Forms send this back. It is read first, so the page shows at least the edits up to it.
    g.seen = book().edits(g.assignment).last_id()
    found = g.room = site().classrooms.current(book(), g.assignment)
    return found
