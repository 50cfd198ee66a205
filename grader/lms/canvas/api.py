"""An assignment in Canvas, through its REST API."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from grader.lms.accounts import EXCUSED
from grader.lms.api import AccountState, ListedAttempt, ListedFile, ReportFile
from grader.lms.canvas.client import CanvasClient, NotFound
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection, RequestRefused, typed
from grader.records.submission import Sender
from grader.reports.words import points

_COMMENT = "Your autograder report is attached. Download it and open it in a browser. [report {}]"
_DIGEST = re.compile(r"\[report (\w+)\]")
_INCLUDE = ["user", "group", "submission_comments"]


class CanvasAssignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False
    anonymize_students: bool = False
    post_manually: bool = False


class CanvasUser(Struct):
    name: str | None = None
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


class CanvasGroup(Struct):
    id: int | None = None


class CanvasAttachment(Struct):
    id: int
    display_name: str
    size: int = 0
    url: str = ""


class CanvasComment(Struct):
    comment: str | None = None


class CanvasAttempt(Struct, kw_only=True):
    submitted_at: datetime | None = None
    attachments: list[CanvasAttachment] | None = None


class CanvasSubmission(CanvasAttempt, kw_only=True):
    id: int = 0
    user_id: int
    score: float | None = None
    points_deducted: float | None = None
    excused: bool | None = None
    late: bool = True
    user: CanvasUser = field(default_factory=CanvasUser)
    group: CanvasGroup | None = None
    submission_comments: list[CanvasComment] = []
    submission_history: list[CanvasAttempt] = []


class CanvasAnonymous(Struct):
    id: int
    anonymous_id: str | None = None


class CanvasApi:
    lms = "canvas"
    takes_excusals = True
    takes_reports = True
    caps_scores = False

    def __init__(
        self,
        connection: LmsConnection,
        course: int,
        choose: Callable[[list[GradedActivity]], GradedActivity],
    ) -> None:
        self._client = CanvasClient(connection)
        self._course = f"courses/{course}"
        graded = {
            GradedActivity(
                title=each.name, id=str(each.id), heading=f"{each.name} ({each.id})"
            ): each
            for each in self._client.pages(f"{self._course}/assignments", CanvasAssignment)
            if each.points_possible and each.grading_type not in ("pass_fail", "not_graded")
        }
        self._assignment = chosen = graded[choose(list(graded))]
        self._path = f"{self._course}/assignments/{chosen.id}"
        self.title = chosen.name
        self.address = f"{connection.url}/{self._path}"
        self.maximum = chosen.points_possible or 0.0
        self.shares_grades = bool(
            chosen.group_category_id and not chosen.grade_group_students_individually
        )
        self.notes = [
            "Students see nothing until you post the grades in Canvas."
            if chosen.post_manually
            else "Students see each grade as soon as it is pushed."
        ]

    def attempts(self) -> list[ListedAttempt]:
        include = ["user", "group", "submission_history"]
        return [
            ListedAttempt(
                self._sender(submission, attempt),
                [ListedFile(a.display_name, a.url, a.size) for a in attempt.attachments or []],
            )
            for submission in self._client.pages(
                f"{self._path}/submissions", CanvasSubmission, include=include
            )
            for attempt in {
                each.submitted_at: each for each in [*submission.submission_history, submission]
            }.values()
            if attempt.submitted_at
        ]

    def download(self, file: ListedFile) -> bytes:
        if not file.url:
            raise RequestRefused("Canvas gives no address for it")
        return self._client.download(file.url, file.size)

    def states(self) -> list[AccountState]:
        listed = self._client.pages(f"{self._path}/submissions", CanvasSubmission, include=_INCLUDE)
        # A list that shifts between pages can name a student twice.
        return list({each.user_id: self._state(each) for each in listed}.values())

    def refresh(self, state: AccountState) -> AccountState:
        path = f"{self._path}/submissions/{state.user}"
        return self._state(
            typed(self._client.call("GET", path, include=_INCLUDE), CanvasSubmission)
        )

    def post(
        self, state: AccountState, entry: str, report: ReportFile | None, *, ours: bool
    ) -> None:
        path = f"{self._path}/submissions/{state.user}"
        change: dict[str, Any] = {}
        if entry != state.entry:
            change["submission"] = {"excuse": True} if entry == EXCUSED else {"posted_grade": entry}
            change["prefer_points_over_scheme"] = True
        if report:
            file = self._client.upload(f"{path}/comments/files", "report.html", report.html)
            change["comment"] = {"text_comment": _COMMENT.format(report.digest), "file_ids": [file]}
        self._client.call("PUT", path, **change)

    def _sender(self, submission: CanvasSubmission, attempt: CanvasAttempt) -> Sender:
        user = submission.user
        lms = {"lms": self.lms, "user": str(submission.user_id)}
        if submission.group and submission.group.id:
            lms["group"] = str(submission.group.id)
        if self._assignment.anonymize_students:
            alias = self._aliases.get(submission.id)
            return Sender(f"anon_{alias or submission.id}", None, attempt.submitted_at, lms)
        return Sender(lms["user"], user.name, attempt.submitted_at, lms)

    def _state(self, submission: CanvasSubmission) -> AccountState:
        user, alias = submission.user, self._aliases.get(submission.id)
        ids = {"user": str(submission.user_id), "anonymous": alias, "email": user.email}
        ids |= {"login": user.login_id, "sis": user.sis_user_id}
        files = [("attachment", str(each.id)) for each in submission.attachments or []]
        entry = EXCUSED if submission.excused else ""
        if submission.score is not None and not entry:
            entry = points(submission.score + (submission.points_deducted or 0))
        group = submission.group.id if submission.group and self.shares_grades else None
        comments = " ".join(each.comment or "" for each in submission.submission_comments)
        anonymous = self._assignment.anonymize_students
        return AccountState(
            user=str(submission.user_id),
            label=f"anon_{alias or submission.id}" if anonymous else f"{user.name} ({ids['user']})",
            ids=[*((kind, value) for kind, value in ids.items() if value), *files],
            entry=entry,
            group=str(group or ""),
            submitted_at=submission.submitted_at,
            deducts_lateness=submission.late and self._has_late_policy,
            report=next(reversed(_DIGEST.findall(comments)), ""),
        )

    @cached_property
    def _aliases(self) -> dict[int, str | None]:
        if not self._assignment.anonymize_students:
            return {}
        listed = self._client.pages(
            f"{self._path}/submissions", CanvasAnonymous, anonymize_user_id=True
        )
        return {each.id: each.anonymous_id for each in listed}

    @cached_property
    def _has_late_policy(self) -> bool:
        try:
            reply = self._client.call("GET", f"{self._course}/late_policy")
        except RequestRefused as refusal:  # One that we may not read is taken to be on.
            return not isinstance(refusal, NotFound)
        return bool(reply.get("late_policy", reply).get("late_submission_deduction_enabled"))
