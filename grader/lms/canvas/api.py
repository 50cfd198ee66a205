"""An assignment in Canvas, through its REST API."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from grader.lms.accounts import EXCUSED
from grader.lms.canvas.client import Client, Missing
from grader.lms.choosing import Candidate
from grader.lms.http import Connection, Refused, typed
from grader.lms.remote import RemoteAttempt, RemoteFile, Report, Standing
from grader.records.submission import Sender
from grader.reports.words import points

_COMMENT = "Your autograder report is attached. Download it and open it in a browser. [report {}]"
_DIGEST = re.compile(r"\[report (\w+)\]")
_INCLUDE = ["user", "group", "submission_comments"]


class _Assignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False
    anonymize_students: bool = False
    post_manually: bool = False


class _User(Struct):
    name: str | None = None
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


class _Group(Struct):
    id: int | None = None


class _Attachment(Struct):
    id: int
    display_name: str
    size: int = 0
    url: str = ""


class _Comment(Struct):
    comment: str | None = None


class _Attempt(Struct, kw_only=True):
    submitted_at: datetime | None = None
    attachments: list[_Attachment] | None = None


class _Submission(_Attempt, kw_only=True):
    id: int = 0
    user_id: int
    score: float | None = None
    points_deducted: float | None = None
    excused: bool | None = None
    late: bool = True
    user: _User = field(default_factory=_User)
    group: _Group | None = None
    submission_comments: list[_Comment] = []
    submission_history: list[_Attempt] = []


class _Anonymous(Struct):
    id: int
    anonymous_id: str | None = None


class Canvas:
    lms = "canvas"
    takes_excusals = True
    takes_reports = True
    caps_scores = False

    def __init__(
        self, connection: Connection, course: int, choose: Callable[[list[Candidate]], Candidate]
    ) -> None:
        self._client = Client(connection)
        self._course = f"courses/{course}"
        graded = {
            Candidate(title=each.name, id=str(each.id), heading=f"{each.name} ({each.id})"): each
            for each in self._client.pages(f"{self._course}/assignments", _Assignment)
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

    def attempts(self) -> list[RemoteAttempt]:
        include = ["user", "group", "submission_history"]
        return [
            RemoteAttempt(
                self._sender(submission, attempt),
                [RemoteFile(a.display_name, a.url, a.size) for a in attempt.attachments or []],
            )
            for submission in self._client.pages(
                f"{self._path}/submissions", _Submission, include=include
            )
            for attempt in {
                each.submitted_at: each for each in [*submission.submission_history, submission]
            }.values()
            if attempt.submitted_at
        ]

    def download(self, file: RemoteFile) -> bytes:
        if not file.url:
            raise Refused("Canvas gives no address for it")
        return self._client.download(file.url, file.size)

    def standings(self) -> list[Standing]:
        listed = self._client.pages(f"{self._path}/submissions", _Submission, include=_INCLUDE)
        # A list that shifts between pages can name a student twice.
        return list({each.user_id: self._standing(each) for each in listed}.values())

    def refresh(self, standing: Standing) -> Standing:
        path = f"{self._path}/submissions/{standing.user}"
        return self._standing(typed(self._client.call("GET", path, include=_INCLUDE), _Submission))

    def post(self, standing: Standing, entry: str, report: Report | None, *, ours: bool) -> None:
        path = f"{self._path}/submissions/{standing.user}"
        change: dict[str, Any] = {}
        if entry != standing.entry:
            change["submission"] = {"excuse": True} if entry == EXCUSED else {"posted_grade": entry}
            change["prefer_points_over_scheme"] = True
        if report:
            file = self._client.upload(f"{path}/comments/files", "report.html", report.html)
            change["comment"] = {"text_comment": _COMMENT.format(report.digest), "file_ids": [file]}
        self._client.call("PUT", path, **change)

    def _sender(self, submission: _Submission, attempt: _Attempt) -> Sender:
        user = submission.user
        lms = {"lms": self.lms, "user": str(submission.user_id)}
        if submission.group and submission.group.id:
            lms["group"] = str(submission.group.id)
        if self._assignment.anonymize_students:
            alias = self._aliases.get(submission.id)
            return Sender(f"anon_{alias or submission.id}", None, attempt.submitted_at, lms)
        return Sender(lms["user"], user.name, attempt.submitted_at, lms)

    def _standing(self, submission: _Submission) -> Standing:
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
        return Standing(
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
        listed = self._client.pages(f"{self._path}/submissions", _Anonymous, anonymize_user_id=True)
        return {each.id: each.anonymous_id for each in listed}

    @cached_property
    def _has_late_policy(self) -> bool:
        try:
            reply = self._client.call("GET", f"{self._course}/late_policy")
        except Refused as refusal:  # One that we may not read is taken to be on.
            return not isinstance(refusal, Missing)
        return bool(reply.get("late_policy", reply).get("late_submission_deduction_enabled"))
